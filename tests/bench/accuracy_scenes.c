// Small scenes of joints and fast bodies that are hard to get right.
#include "benchmark.h"

#include <string.h>

static const kp_vec3 x_axis = {1, 0, 0}, z_axis = {0, 0, 1};

// What the bodies would give up in falling from level to straight down from the origin.
static double energy_of_full_drop(const scene *s) {
    double moment = 0;
    for (int i = 0; i < s->body_count; i++) {
        moment += s->bodies[i].mass * s->bodies[i].pose.position.x;
    }
    return s->gravity * moment;
}

static void report_energy(const observations *seen, figures *list) {
    double percent = 100 / energy_of_full_drop(seen->scene);
    add_figure(list, "energy_lost_pct", seen->energy_lost * percent);
    add_figure(list, "energy_gained_pct", seen->energy_gained * percent);
}

static void build_wrecking_ball(scene *s, int mass) {
    s->collisions = false;
    int previous = WORLD;
    for (int i = 0; i < 20; i++) {
        kp_vec3 tip = {0.25f * (float)i, 0, 0};
        int link = add_capsule(s, tip, kp_v3(tip.x + 0.25f, 0, 0), 0.05f, 1);
        add_joint(s, JOINT_BALL, previous, link, tip, x_axis);
        previous = link;
    }
    int ball = add_body(s, sphere_shape(0.5f), kp_pose_at(kp_v3(5.5f, 0, 0)), (float)mass);
    add_joint(s, JOINT_BALL, previous, ball, kp_v3(5, 0, 0), x_axis);
}

static void report_wrecking_ball(const observations *seen, figures *list) {
    add_figure(list, "stretch_pct", seen->joints.worst_gap_sum / 5 * 100);
    add_figure(list, "gap_mm", seen->joints.worst_gap * 1e3);
    report_energy(seen, list);
}

static void build_bridge(scene *s, int size) {
    (void)size;
    kp_vec3 edge = {0, 0, 0}, middle = edge;
    int previous = WORLD;
    for (int i = 0; i < 30; i++) {
        kp_quat slope = kp_quat_from_axis_angle(z_axis, 0.01f * ((float)i - 14.5f));
        kp_vec3 far_edge = kp_add(edge, kp_rotate(slope, kp_v3(0.5f, 0, 0)));
        kp_pose pose = {kp_lerp(edge, far_edge, 0.5f), slope};
        int plank = add_body(s, box_shape(0.5f, 0.1f, 2), pose, 5);
        add_joint(s, JOINT_HINGE, previous, plank, edge, z_axis);
        middle = i == 15 ? edge : middle;
        edge = far_edge;
        previous = plank;
    }
    add_joint(s, JOINT_HINGE, WORLD, previous, edge, z_axis);
    add_body(s, box_shape(1, 1, 1), kp_pose_at(kp_add(middle, kp_v3(0, 0.56f, 0))), 1000);
}

static void report_bridge(const observations *seen, figures *list) {
    int planks = seen->scene->body_count - 1;
    kp_vec3 cube = seen->bodies[planks].pose.position;
    bool held = false;
    for (int i = 0; i < planks; i++) {
        kp_vec3 from_plank = kp_to_local(seen->bodies[i].pose, cube);
        held |= from_plank.y > 0 && kp_length(from_plank) < 1.25f;
    }
    add_figure(list, "gap_mm", seen->joints.worst_gap * 1e3);
    add_figure(list, "cube_held", held);
}

static void build_arm(scene *s, int size) {
    (void)size;
    s->collisions = false;
    int previous = WORLD;
    for (int i = 0; i < 6; i++) {
        kp_pose pose = kp_pose_at(kp_v3((float)i + 0.5f, 0, 0));
        int link = add_body(s, box_shape(1, 0.1f, 0.1f), pose, 5);
        add_joint(s, JOINT_SERVO, previous, link, kp_v3((float)i, 0, 0), z_axis);
        previous = link;
    }
    int load = add_body(s, box_shape(0.5f, 0.5f, 0.5f), kp_pose_at(kp_v3(6.25f, 0, 0)), 200);
    add_joint(s, JOINT_WELD, previous, load, kp_v3(6, 0, 0), x_axis);
}

static void report_arm(const observations *seen, figures *list) {
    add_figure(list, "droop_mm", seen->joints.last_worst_droop * 1e3);
    add_figure(list, "final_droop_mm", seen->joints.last_final_droop * 1e3);
}

static void build_pendulum(scene *s, int size) {
    (void)size;
    int rod = add_capsule(s, kp_v3(0, 0, 0), x_axis, 0.05f, 1);
    add_joint(s, JOINT_BALL, WORLD, rod, kp_v3(0, 0, 0), x_axis);
}

static void build_bullet(scene *s, int size) {
    (void)size;
    s->steps = 60;
    s->gravity = 0;
    s->continuous = true;
    const kp_vec3 corners[] = {{0, -10, -10}, {0, -10, 10}, {0, 10, 10}, {0, 10, -10}};
    const uint32_t triangles[] = {0, 1, 2, 0, 2, 3};
    add_mesh(s, 4, 2);
    memcpy(s->vertices, corners, sizeof corners);
    memcpy(s->triangles, triangles, sizeof triangles);
    for (int i = 0; i < 100; i++) {
        int row = i / 10, column = i % 10;
        kp_vec3 at = {-10 - 4 * next_unit(s), 0.5f * ((float)row - 4.5f),
                      0.5f * ((float)column - 4.5f)};
        int shot = add_body(s, sphere_shape(0.05f), kp_pose_at(at), 0.01f);
        s->bodies[shot].velocity = kp_v3(200, 0, 0);
    }
}

static void report_bullet(const observations *seen, figures *list) {
    int passed = 0;
    for (int i = 1; i < seen->scene->body_count; i++) {
        passed += !(seen->bodies[i].pose.position.x <= 0);
    }
    add_figure(list, "passed", passed);
}

const benchmark accuracy_benchmarks[] = {
    {"wrecking-ball",
     "accuracy",
     {1000, 1, 10, 100, 10000},
     build_wrecking_ball,
     report_wrecking_ball},
    {"bridge", "accuracy", {0}, build_bridge, report_bridge},
    {"arm", "accuracy", {0}, build_arm, report_arm},
    {"pendulum", "accuracy", {0}, build_pendulum, report_energy},
    {"bullet", "accuracy", {0}, build_bullet, report_bullet},
    {0},
};
