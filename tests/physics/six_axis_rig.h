// One body on a six-axis joint to the world. It starts at the origin, weightless, with every axis
// locked and the bodies swapped. Y is up, as in Unity.
#pragma once

#include "physics/rig.h"

// Motion is compared with its formula at this rate, to 2 % of its range.
#define FINE_RATE 1000
// States of rest hold to these at every rate.
#define REST_LENGTH 0.001
#define REST_ANGLE (0.1 * DEGREE)
#define REST_PERCENT 0.5
#define AT_EVERY_RATE(test)                                                                        \
    CASE(test, "30 Hz", 30), CASE(test, "60 Hz", 60), CASE(test, "240 Hz", 240)

typedef struct axis_rig {
    kp_world *world;
    kp_body_id body;
    kp_joint_id joint;
    kp_joint_def def;
    kp_six_axis_placement placement;
    kp_vec3 force, torque; // act on the body in every step
    int rate;
} axis_rig;

#define SCOPED_RIG __attribute__((cleanup(end_rig))) axis_rig

static inline void end_rig(axis_rig *rig) {
    kp_destroy_world(rig->world);
}

static inline axis_rig new_rig(float mass, float inertia, int rate) {
    axis_rig rig = {.world = weightless_world(),
                    .def = kp_default_joint_def(KP_JOINT_SIX_AXIS),
                    .placement = kp_default_six_axis_placement(),
                    .rate = rate};
    rig.body = rig.placement.owner = add_mass(rig.world, ZERO, mass, inertia);
    rig.placement.swap_bodies = true;
    lock_axes(&rig.def.six_axis);
    return rig;
}

static inline void add_gravity(const axis_rig *rig) {
    set_gravity(rig->world, kp_v3(0, -G, 0));
}

static inline void set_motions(kp_motion motions[3], kp_motion to) {
    motions[0] = motions[1] = motions[2] = to;
}

static inline kp_drive uncapped(float spring, float damper) {
    return (kp_drive){spring, damper, INFINITY};
}

static inline void attach(axis_rig *rig) {
    ok(kp_place_six_axis(rig->world, &rig->def, &rig->placement));
    rig->joint = add_joint(rig->world, &rig->def);
}

// Hands the joint whatever has been changed in rig->def.
static inline void update(const axis_rig *rig) {
    ok(kp_set_joint_def(rig->world, rig->joint, &rig->def));
}

static inline kp_body_state tick(const axis_rig *rig) {
    ok(kp_apply_force(rig->world, rig->body, rig->force, NULL));
    ok(kp_apply_torque(rig->world, rig->body, rig->torque));
    ok(kp_step(rig->world, 1 / (float)rig->rate));
    return body_state(rig->world, rig->body);
}

static inline kp_body_state advance(const axis_rig *rig, float seconds) {
    for (long left = lroundf(seconds * (float)rig->rate); left > 0; left--) {
        tick(rig);
    }
    return body_state(rig->world, rig->body);
}

static inline kp_vec3 turn_after(const axis_rig *rig, float seconds) {
    return kp_quat_to_turn(advance(rig, seconds).pose.rotation);
}

// How many steps the body takes to turn so far about an axis.
static inline int steps_to_turn(const axis_rig *rig, kp_vec3 axis, float angle) {
    int steps = 0;
    while (kp_dot(turn_of(rig->world, rig->body), axis) < angle - 1e-4f) {
        tick(rig);
        require(++steps < 10 * rig->rate);
    }
    return steps;
}
