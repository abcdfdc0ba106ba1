// Speed scenes in which every body is joined to all its neighbours: cloth and a welded wall.
#include "benchmark.h"

#define CLOTH_HEIGHT 3.0f // metres, as are the next two
#define KNOT_SPACING 0.1f
#define CRATE_SIZE 0.6f
#define CLOTHS 6
// Newtons: about twice the weight on the lowest weld. Jolt's welds give so much that a ball
// breaks none of 10,000.
#define WELD_STRENGTH 3000.0f

static const kp_vec3 x_axis = {1, 0, 0};

static void add_thread(scene *s, int first, int second, float stiffness) {
    scene_joint *thread =
        add_joint(s, JOINT_SPRING, first, second, s->bodies[first].pose.position, x_axis);
    thread->child_anchor = s->bodies[second].pose.position;
    thread->spring = (kp_spring){stiffness, 0.1f};
}

// Laid out as a KCloth tied all round, with its default springs, drag and spacing.
static void add_cloth(scene *s, kp_vec3 middle, int across) {
    int first = s->body_count, last = across - 1;
    for (int i = 0; i < across * across; i++) {
        int row = i / across, column = i % across;
        kp_vec3 at = kp_add(middle, grid_place(i, across, (float)last / 2, KNOT_SPACING, 0));
        int knot = add_body(s, sphere_shape(0.45f * KNOT_SPACING), kp_pose_at(at), 0.02f);
        // A knot that rolled would have no friction.
        float inertia = 1e4f * s->bodies[knot].mass;
        s->bodies[knot].inertia = kp_v3(inertia, inertia, inertia);
        s->bodies[knot].drag = 1.5f;
        if (row == 0 || row == last || column == 0 || column == last) {
            add_joint(s, JOINT_BALL, WORLD, knot, at, x_axis);
        }
    }
    for (int i = 0; i < across * across; i++) {
        int row = i / across, column = i % across, knot = first + i, odd = (row + column) % 2;
        if (column < last) {
            add_thread(s, knot, knot + 1, 300);
        }
        if (row < last) {
            add_thread(s, knot, knot + across, 300);
        }
        if (column < last && row < last) {
            add_thread(s, knot + odd, knot + across + 1 - odd, 50);
        }
    }
}

// Six cloths of 16 to 32 knots a side, each under a crate of 10 kg. The crates come last.
static void build_cloth(scene *s, int size) {
    (void)size;
    static const int sides[CLOTHS] = {16, 16, 16, 16, 24, 32};
    s->steps = 180;
    add_ground(s);
    for (int i = 0; i < CLOTHS; i++) {
        add_cloth(s, grid_place(i, 3, 1, 5, CLOTH_HEIGHT), sides[i]);
    }
    for (int i = 0; i < CLOTHS; i++) {
        kp_pose pose = {grid_place(i, 3, 1, 5, CLOTH_HEIGHT + CRATE_SIZE),
                        kp_quat_from_axis_angle(kp_v3(0, 1, 0), next_signed(s))};
        add_body(s, box_shape(CRATE_SIZE, CRATE_SIZE, CRATE_SIZE), pose, 10);
    }
}

static void report_cloth(const observations *seen, figures *list) {
    double held = 0, sag = 0;
    for (int i = seen->scene->body_count - CLOTHS; i < seen->scene->body_count; i++) {
        float underside = seen->bodies[i].pose.position.y - CRATE_SIZE / 2;
        held += underside > CRATE_SIZE;
        sag += CLOTH_HEIGHT - underside;
    }
    report_sanity(seen, list);
    add_figure(list, "crates_held", held);
    add_figure(list, "sag_mm", sag / CLOTHS * 1e3);
}

static void add_weld(scene *s, int parent, int child) {
    add_joint(s, JOINT_WELD, parent, child, s->bodies[child].pose.position, x_axis)->break_force =
        WELD_STRENGTH;
}

// 250 blocks of 10 kg in courses of 15, and a ball of 300 kg on its way.
static void add_wall(scene *s, kp_vec3 corner, float ball_speed) {
    const int across = 15;
    for (int i = 0; i < 250; i++) {
        int course = i / across, column = i % across;
        kp_vec3 at = kp_add(corner, kp_v3(0.5f * (float)column, 0.25f + 0.5f * (float)course, 0));
        int block = add_body(s, box_shape(0.5f, 0.5f, 0.5f), kp_pose_at(at), 10);
        if (column > 0) {
            add_weld(s, block - 1, block);
        }
        if (course > 0) {
            add_weld(s, block - across, block);
        }
    }
    int ball =
        add_body(s, sphere_shape(0.4f), kp_pose_at(kp_add(corner, kp_v3(3.75f, 1.5f, -3))), 300);
    s->bodies[ball].velocity.z = ball_speed;
}

// Four walls, hit at 10 to 13 m/s.
static void build_wall(scene *s, int size) {
    (void)size;
    s->steps = 180;
    add_ground(s);
    for (int i = 0; i < 4; i++) {
        add_wall(s, kp_v3(20 * (float)(i - 2), 0, 0), 10 + (float)i);
    }
}

static void report_wall(const observations *seen, figures *list) {
    report_sanity(seen, list);
    add_figure(list, "welds_broken", seen->joints.broken);
    // The first ball arrives after 0.18 s, so much less means that a wall broke by itself.
    add_figure(list, "first_break_s", seen->joints.whole_seconds);
}

const benchmark lattice_benchmarks[] = {
    {"cloth", "speed", {0}, build_cloth, report_cloth},
    {"wall", "speed", {0}, build_wall, report_wall},
    {0},
};
