// Scenes that are run at many close sizes, to find a size at which a body suddenly costs more.
#include "benchmark.h"

#define SWEEP_STEPS 90    // long enough for what is dropped to land and lie
#define SWEEP_BODIES 1200 // so that a step is far longer than its fixed costs

// Cubes of the size's mass on cubes of 1 kg.
static void build_stacked_mass(scene *s, int mass) {
    s->steps = SWEEP_STEPS;
    add_ground(s);
    for (int i = 0; i < SWEEP_BODIES / 2; i++) {
        add_column(s, grid_place(i, 25, 12, 2, 0), 1, 1);
        add_column(s, grid_place(i, 25, 12, 2, 1), 1, (float)mass);
    }
}

// Balls of the size's mass on chains of eleven links of 1 kg, which swing from level.
static void build_hung_mass(scene *s, int mass) {
    const int links = 11;
    s->steps = SWEEP_STEPS;
    for (int chain = 0; chain < SWEEP_BODIES / (links + 1); chain++) {
        kp_vec3 tip = grid_place(chain, 10, 4.5f, 8, 10), along = {1, 0, 0};
        int previous = WORLD;
        for (int i = 0; i <= links; i++) {
            kp_vec3 next = kp_add_scaled(tip, along, 0.25f);
            int body = i < links ? add_capsule(s, tip, next, 0.05f, 1)
                                 : add_body(s, sphere_shape(0.25f), kp_pose_at(next), (float)mass);
            add_joint(s, JOINT_BALL, previous, body, tip, along);
            previous = body;
            tip = next;
        }
    }
}

static void build_stack_height(scene *s, int cubes) {
    s->steps = SWEEP_STEPS;
    add_ground(s);
    for (int column = 0; column * cubes < SWEEP_BODIES; column++) {
        add_column(s, grid_place(column, 35, 17, 2, 0), cubes, 20);
    }
}

// All fall alike, so that the count is the only thing that changes.
static void build_ragdoll_count(scene *s, int count) {
    s->steps = SWEEP_STEPS;
    add_ground(s);
    kp_quat rotation = next_rotation(s);
    for (int i = 0; i < count; i++) {
        add_ragdoll(s, (kp_pose){grid_place(i, 23, 11, 3, 1.2f), rotation});
    }
}

static void build_robot_count(scene *s, int count) {
    s->steps = SWEEP_STEPS;
    add_ground(s);
    for (int i = 0; i < count; i++) {
        add_robot(s, grid_place(i, 23, 11, 3, 1.2f));
    }
}

static void report_cost(const observations *seen, figures *list) {
    int moving = 0;
    for (int i = 0; i < seen->scene->body_count; i++) {
        moving += seen->scene->bodies[i].mass > 0;
    }
    add_figure(list, "bodies", moving);
    add_figure(list, "steps", seen->scene->steps);
    add_figure(list, "us_per_body", figure(list, "thread_ms") * 1e3 / moving);
}

#define MASSES                                                                                     \
    { 1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10000 }
#define HEIGHTS                                                                                    \
    { 1, 2, 3, 4, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 60 }
// Closest where SIMD lanes fill up.
#define COUNTS                                                                                     \
    { 1, 2, 3, 4, 5, 6, 8, 9, 12, 16, 17, 24, 32, 64, 125, 250, 500 }

const benchmark sweep_benchmarks[] = {
    {"stacked-mass", "sweep", MASSES, build_stacked_mass, report_cost},
    {"hung-mass", "sweep", MASSES, build_hung_mass, report_cost},
    {"stack-height", "sweep", HEIGHTS, build_stack_height, report_cost},
    {"ragdoll-count", "sweep", COUNTS, build_ragdoll_count, report_cost},
    {"robot-count", "sweep", COUNTS, build_robot_count, report_cost},
    {0},
};
