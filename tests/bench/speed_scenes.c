// Thousands of bodies, to be timed. Their figures only show that the time was honestly won.
#include "benchmark.h"

#include <string.h>

#define SPEED_STEPS 300

void add_pyramid(scene *s, float x, float z) {
    for (int row = 0; row < 20; row++) {
        for (int i = 0; i < 20 - row; i++) {
            kp_vec3 at = {x + 1.05f * ((float)i - (float)(19 - row) / 2), (float)row + 0.5f, z};
            add_body(s, box_shape(1, 1, 1), kp_pose_at(at), 0);
        }
    }
}

static void build_pyramids(scene *s, int size) {
    (void)size;
    s->steps = SPEED_STEPS;
    add_ground(s);
    for (int pyramid = 0; pyramid < 20; pyramid++) {
        add_pyramid(s, 0, 3 * ((float)pyramid - 9.5f));
    }
}

static void build_pile(scene *s, int size) {
    (void)size;
    s->steps = SPEED_STEPS;
    s->bounds = (kp_aabb){{-7, -1, -7}, {7, 100, 7}};
    add_ground(s);
    for (int side = -7; side <= 7; side += 14) {
        add_static_body(s, box_shape(1, 32, 15), kp_v3((float)side, 16, 0));
        add_static_body(s, box_shape(15, 32, 1), kp_v3(0, 16, (float)side));
    }
    const scene_shape shapes[] = {sphere_shape(0.3f),
                                  box_shape(0.5f, 0.5f, 0.5f),
                                  {.kind = SHAPE_CAPSULE, .radius = 0.18f, .half_length = 0.2f},
                                  {.kind = SHAPE_ICOSAHEDRON, .radius = 0.35f}};
    for (int i = 0; i < 4000; i++) {
        int x = i % 12, z = i / 12 % 12, y = i / 144;
        kp_pose pose;
        pose.position.x = (float)x - 5.5f + 0.05f * next_signed(s);
        pose.position.y = (float)y + 1;
        pose.position.z = (float)z - 5.5f + 0.05f * next_signed(s);
        pose.rotation = next_rotation(s);
        add_body(s, shapes[(x + y + z) % 4], pose, 0);
    }
}

static void add_terrain(scene *s) {
    const int cells = 64, across = cells + 1;
    add_mesh(s, across * across, 2 * cells * cells);
    uint32_t *next = s->triangles;
    for (int row = 0; row < across; row++) {
        for (int column = 0; column < across; column++) {
            float x = (float)column - 32, z = (float)row - 32;
            uint32_t here = row * across + column, below = here + across;
            s->vertices[here] = kp_v3(x, 0.5f * kp_sin(x / 2) * kp_cos(z / 2), z);
            if (row < cells && column < cells) {
                uint32_t cell[6] = {here, below, here + 1, here + 1, below, below + 1};
                memcpy(next, cell, sizeof cell);
                next += 6;
            }
        }
    }
}

// A part with no cone is a hinge: an elbow or a knee.
typedef struct part {
    kp_vec3 from, to;
    float radius;
    kp_vec3 anchor, axis;
    float cone, twist; // degrees
} part;

static int add_part(scene *s, kp_pose doll, int parent, part p) {
    int body = add_capsule(s, kp_to_world(doll, p.from), kp_to_world(doll, p.to), p.radius, 0);
    if (parent != WORLD) {
        bool cone = p.cone > 0;
        scene_joint *joint =
            add_joint(s, cone ? JOINT_CONE : JOINT_HINGE, parent, body, kp_to_world(doll, p.anchor),
                      kp_rotate(doll.rotation, p.axis));
        joint->cone = p.cone * DEGREE;
        joint->low = (cone ? -p.twist : -5) * DEGREE;
        joint->high = (cone ? p.twist : 130) * DEGREE;
    }
    return body;
}

static void add_limbs(scene *s, kp_pose doll, int pelvis, int chest, float side) {
    kp_vec3 shoulder = {.18f * side, .46f, 0}, elbow = {.48f * side, .46f, 0};
    kp_vec3 hand = {.8f * side, .46f, 0};
    int arm =
        add_part(s, doll, chest, (part){shoulder, elbow, .05f, shoulder, {side, 0, 0}, 80, 45});
    add_part(s, doll, arm, (part){elbow, hand, .045f, elbow, {0, -side, 0}, 0, 0});

    kp_vec3 hip = {.1f * side, -.1f, 0}, knee = {.1f * side, -.52f, 0};
    kp_vec3 foot = {.1f * side, -.96f, 0};
    int thigh = add_part(s, doll, pelvis, (part){hip, knee, .075f, hip, {0, -1, 0}, 60, 20});
    add_part(s, doll, thigh, (part){knee, foot, .055f, knee, {1, 0, 0}, 0, 0});
}

void add_ragdoll(scene *s, kp_pose doll) {
    const part hips = {.from = {-.18f, 0, 0}, .to = {.18f, 0, 0}, .radius = .11f};
    const part torso = {{0, .1f, 0}, {0, .55f, 0}, .14f, {0, .1f, 0}, {0, 1, 0}, 30, 20};
    const part head = {{0, .57f, 0}, {0, .83f, 0}, .1f, {0, .56f, 0}, {0, 1, 0}, 40, 45};
    int pelvis = add_part(s, doll, WORLD, hips);
    int chest = add_part(s, doll, pelvis, torso);
    add_part(s, doll, chest, head);
    add_limbs(s, doll, pelvis, chest, -1);
    add_limbs(s, doll, pelvis, chest, 1);
}

static void build_ragdolls(scene *s, int size) {
    (void)size;
    s->steps = SPEED_STEPS;
    add_terrain(s);
    for (int i = 0; i < 256; i++) {
        add_ragdoll(s, (kp_pose){grid_place(i, 16, 7.5f, 3, 2.5f), next_rotation(s)});
    }
}

void add_chain(scene *s, float x, float z) {
    int previous = WORLD;
    for (int i = 0; i < 40; i++) {
        kp_vec3 tip = {x + 0.25f * (float)i, 12, z};
        int link = add_capsule(s, tip, kp_add(tip, kp_v3(0.25f, 0, 0)), 0.05f, 1);
        add_joint(s, JOINT_BALL, previous, link, tip, kp_v3(1, 0, 0));
        previous = link;
    }
}

static void build_chains(scene *s, int size) {
    (void)size;
    s->steps = SPEED_STEPS;
    s->bounds.min.y = -100;
    for (int chain = 0; chain < 100; chain++) {
        add_chain(s, 0, (float)chain - 49.5f);
    }
}

static bool is_within(kp_aabb box, kp_vec3 p) {
    return p.x >= box.min.x && p.y >= box.min.y && p.z >= box.min.z && p.x <= box.max.x &&
           p.y <= box.max.y && p.z <= box.max.z;
}

void report_sanity(const observations *seen, figures *list) {
    const scene *s = seen->scene;
    double height = 0, moving = 0, lost = 0;
    for (int i = 0; i < s->body_count; i++) {
        if (s->bodies[i].mass > 0) {
            kp_vec3 position = seen->bodies[i].pose.position;
            height += position.y;
            lost += !is_within(s->bounds, position);
            moving++;
        }
    }
    add_figure(list, "mean_height_m", height / moving);
    add_figure(list, "bodies_lost", lost);
    if (s->joint_count > 0) {
        add_figure(list, "gap_mm", seen->joints.worst_gap * 1e3);
    }
    add_figure(list, "overlap_p99_mm", seen->final_overlaps.percentile_99 * 1e3);
    add_figure(list, "overlap_worst_mm", seen->final_overlaps.worst * 1e3);
    add_figure(list, "overlap_peak_mm", seen->peak_overlap * 1e3);
}

void report_motors(const observations *seen, figures *list) {
    report_sanity(seen, list);
    add_figure(list, "motor_turns", seen->joints.motor_turns / seen->joints.motors);
    add_figure(list, "asked_turns", seen->joints.asked_turns / seen->joints.motors);
}

const benchmark speed_benchmarks[] = {
    {"pyramids", "speed", {0}, build_pyramids, report_sanity},
    {"pile", "speed", {0}, build_pile, report_sanity},
    {"ragdolls", "speed", {0}, build_ragdolls, report_sanity},
    {"chains", "speed", {0}, build_chains, report_sanity},
    {0},
};
