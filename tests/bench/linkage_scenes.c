// A speed scene of closed loops that motors turn. Each linkage is flat and all on parallel pins,
// as a designer would build it, so some of its rows say the same thing twice.
#include "benchmark.h"

#define WALKERS 16
#define WALKER_LEGS 8
#define WALKER_BODIES (2 + 6 * WALKER_LEGS)

static const kp_vec3 x_axis = {1, 0, 0}, z_axis = {0, 0, 1};

// The point in the XY plane at these distances from two others, to the left of the way from `a` to
// `b` for a side of 1, and to the right for -1.
static kp_vec3 meeting(kp_vec3 a, float from_a, kp_vec3 b, float from_b, float side) {
    float apart = kp_distance(a, b);
    kp_vec3 way = kp_normalize(kp_sub(b, a));
    float along = (from_a * from_a - from_b * from_b + apart * apart) / (2 * apart);
    float aside = side * sqrtf(from_a * from_a - along * along);
    return kp_add_scaled(kp_add_scaled(a, way, along), kp_cross(z_axis, way), aside);
}

static kp_vec3 crank_pin(kp_vec3 axle, float length, float angle) {
    return kp_add_scaled(axle, kp_v3(kp_cos(angle), kp_sin(angle), 0), length);
}

// Its weight is in its bearings. A thin rod's inertia would let an iterative solver's legs buckle.
static int add_bar(scene *s, kp_vec3 from, kp_vec3 to, float mass) {
    int bar = add_capsule(s, from, to, 0.05f, mass);
    float inertia = mass * kp_length_squared(kp_sub(to, from)) / 4;
    s->bodies[bar].inertia = kp_v3(inertia, inertia, inertia);
    return bar;
}

static scene_joint *add_pin(scene *s, int parent, int child, kp_vec3 at) {
    return add_joint(s, JOINT_HINGE, parent, child, at, z_axis);
}

static void add_motor(scene *s, int parent, int crank, kp_vec3 axle) {
    scene_joint *motor = add_pin(s, parent, crank, axle);
    motor->speed = 3 + 2 * next_unit(s);
    motor->max_force = 500;
}

static void add_four_bar(scene *s, kp_vec3 axle) {
    kp_vec3 pin = crank_pin(axle, 0.3f, KP_PI * next_signed(s)), pivot = kp_add(axle, x_axis);
    kp_vec3 elbow = meeting(pin, 0.9f + 0.2f * next_unit(s), pivot, 0.8f, 1);
    int crank = add_bar(s, axle, pin, 2), coupler = add_bar(s, pin, elbow, 2);
    int rocker = add_bar(s, pivot, elbow, 2 + 8 * next_unit(s));
    add_motor(s, WORLD, crank, axle);
    add_pin(s, crank, coupler, pin);
    add_pin(s, coupler, rocker, elbow);
    add_pin(s, WORLD, rocker, pivot);
}

static void add_slider_crank(scene *s, kp_vec3 axle) {
    kp_vec3 pin = crank_pin(axle, 0.3f, KP_PI * next_signed(s));
    float length = 0.8f + 0.4f * next_unit(s), rise = pin.y - axle.y;
    kp_vec3 wrist = {pin.x + sqrtf(length * length - rise * rise), axle.y, axle.z};
    int crank = add_bar(s, axle, pin, 2), rod = add_bar(s, pin, wrist, 2);
    int piston = add_body(s, box_shape(0.3f, 0.2f, 0.2f), kp_pose_at(wrist), 2 + 8 * next_unit(s));
    add_motor(s, WORLD, crank, axle);
    add_pin(s, crank, rod, pin);
    add_pin(s, rod, piston, wrist);
    add_joint(s, JOINT_SLIDER, WORLD, piston, wrist, x_axis)->friction = 20;
}

// Theo Jansen's leg, with his lengths as centimetres: six links in three loops. One bar stands for
// each of its two triangles. `end` is 1 or -1, the way along X in which it reaches.
static void add_leg(scene *s, int trunk, int shaft, kp_vec3 axle, float angle, float end) {
    kp_vec3 pin = crank_pin(axle, 0.15f, angle), hip = kp_add(axle, kp_v3(0.38f * end, -0.078f, 0));
    kp_vec3 top = meeting(pin, 0.5f, hip, 0.415f, end),
            knee = meeting(pin, 0.619f, hip, 0.393f, -end);
    kp_vec3 outer = meeting(top, 0.558f, hip, 0.401f, end);
    kp_vec3 heel = meeting(outer, 0.394f, knee, 0.367f, end);
    kp_vec3 toe = meeting(heel, 0.657f, knee, 0.49f, end);
    int upper_rod = add_bar(s, pin, top, 1), lower_rod = add_bar(s, pin, knee, 1);
    int rocker = add_bar(s, top, outer, 2), thigh = add_bar(s, hip, knee, 1);
    int tendon = add_bar(s, outer, heel, 1), foot = add_bar(s, heel, toe, 2);
    add_pin(s, shaft, upper_rod, pin);
    add_pin(s, shaft, lower_rod, pin);
    add_pin(s, trunk, rocker, hip);
    add_pin(s, trunk, thigh, hip);
    add_pin(s, rocker, tendon, outer);
    add_pin(s, thigh, foot, knee);
    add_pin(s, upper_rod, rocker, top);
    add_pin(s, lower_rod, thigh, knee);
    add_pin(s, tendon, foot, heel);
}

// The outer legs are half a turn behind the inner ones, so that four feet are always down.
static void add_walker(scene *s, kp_vec3 axle) {
    int trunk = add_body(s, box_shape(1, 0.2f, 1.2f), kp_pose_at(axle), 10);
    int shaft = add_body(s, box_shape(0.4f, 0.4f, 1.2f), kp_pose_at(axle), 10);
    add_motor(s, trunk, shaft, axle);
    for (int leg = 0; leg < WALKER_LEGS; leg++) {
        bool outer = leg & 4;
        kp_vec3 at = kp_add_scaled(axle, z_axis, (outer ? 0.6f : 0.4f) * (leg & 2 ? 1.0f : -1.0f));
        add_leg(s, trunk, shaft, at, outer ? KP_PI : 0, leg & 1 ? 1 : -1);
    }
}

// 16 walkers, 100 four-bars and 100 slider-cranks.
static void build_linkages(scene *s, int size) {
    (void)size;
    s->steps = 240;
    add_ground(s);
    for (int i = 0; i < WALKERS; i++) {
        add_walker(s, kp_v3(-20, 0.93f, 3 * (float)i));
    }
    for (int i = 0; i < 200; i++) {
        (i % 2 ? add_slider_crank : add_four_bar)(s, grid_place(i, 15, 0, 3, 1));
    }
    // Links in one plane pass through each other.
    for (int i = 1; i < s->body_count; i++) {
        s->bodies[i].hits_only_static = true;
    }
}

static void report_linkages(const observations *seen, figures *list) {
    double walked = 0;
    for (int i = 0; i < WALKERS; i++) {
        int trunk = 1 + i * WALKER_BODIES;
        walked +=
            fabsf(seen->bodies[trunk].pose.position.x - seen->scene->bodies[trunk].pose.position.x);
    }
    report_motors(seen, list);
    add_figure(list, "walked_m", walked / WALKERS);
}

const benchmark linkage_benchmarks[] = {
    {"linkages", "speed", {0}, build_linkages, report_linkages},
    {0},
};
