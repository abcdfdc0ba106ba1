// One mechanism of about `joints` ball joints, to show how a step's time grows with its size.
// Each starts level and swings down for a second. Nothing collides.
#include "benchmark.h"

static void begin(scene *s) {
    s->steps = 60;
    s->collisions = false;
}

static kp_vec3 position_of(const scene *s, int body) {
    return s->bodies[body].pose.position;
}

static int add_bead(scene *s, kp_vec3 at, float mass) {
    return add_body(s, sphere_shape(0.1f), kp_pose_at(at), mass);
}

static void link_beads(scene *s, int parent, int child) {
    kp_vec3 other = parent == WORLD ? kp_v3(0, 0, 0) : position_of(s, parent);
    add_joint(s, JOINT_BALL, parent, child, kp_lerp(other, position_of(s, child), 0.5f),
              kp_v3(1, 0, 0));
}

static kp_vec3 level_offset(float length, float bearing) {
    return kp_v3(length * kp_cos(bearing), 0, length * kp_sin(bearing));
}

// Coiled, so that even a long one stays where single precision can show its gaps.
static void build_chain(scene *s, int joints) {
    begin(s);
    for (int i = 0; i < joints; i++) {
        float bearing = sqrtf(2 * (float)(i + 1));
        link_beads(s, i - 1, add_bead(s, level_offset(0.25f * bearing, bearing), 1));
    }
}

static void build_tree(scene *s, int joints) {
    begin(s);
    link_beads(s, WORLD, add_bead(s, kp_v3(0.25f, 0, 0), 1));
    for (int i = 1; i < joints; i++) {
        int parent = (i - 1) / 2;
        kp_vec3 at = kp_add(position_of(s, parent), level_offset(0.25f, next_signed(s)));
        link_beads(s, parent, add_bead(s, at, 1));
    }
}

static void build_hub(scene *s, int joints) {
    begin(s);
    int hub = add_body(s, sphere_shape(1), kp_pose_at(kp_v3(2, 0, 0)), 100);
    link_beads(s, WORLD, hub);
    for (int i = 1; i < joints; i++) {
        kp_vec3 offset = level_offset(2, 2 * KP_PI * (float)i / (float)joints);
        link_beads(s, hub, add_bead(s, kp_add(position_of(s, hub), offset), 1));
    }
}

// A square of beads, each joined to its four neighbours, hung by one edge.
static void build_net(scene *s, int joints) {
    begin(s);
    int side = (int)ceilf(sqrtf((float)joints / 2));
    for (int row = 0; row < side; row++) {
        for (int column = 0; column < side; column++) {
            kp_vec3 at = {0.25f * (float)row, 0, 0.25f * (float)column};
            int bead = add_bead(s, at, 1);
            if (row > 0) {
                link_beads(s, bead - side, bead);
            } else {
                add_joint(s, JOINT_BALL, WORLD, bead, kp_v3(-0.125f, 0, at.z), kp_v3(1, 0, 0));
            }
            if (column > 0) {
                link_beads(s, bead - 1, bead);
            }
        }
    }
}

static void report_cost(const observations *seen, figures *list) {
    int joints = seen->scene->joint_count;
    add_figure(list, "joints", joints);
    add_figure(list, "us_per_joint", figure(list, "ms_per_step") * 1e3 / joints);
    add_figure(list, "gap_mm", seen->joints.worst_gap * 1e3);
}

const benchmark scaling_benchmarks[] = {
    {"long-chain", "scaling", {1000, 100, 10000}, build_chain, report_cost},
    {"tree", "scaling", {1000, 100, 10000}, build_tree, report_cost},
    {"hub", "scaling", {1000, 100, 10000}, build_hub, report_cost},
    {"net", "scaling", {1000, 100, 10000}, build_net, report_cost},
    {0},
};
