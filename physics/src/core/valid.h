// Checks on what callers pass in. NaN fails every one.
#pragma once

#include <karmic/physics/base.h>

static inline bool kp_is_within(float value, float low, float high) {
    return value >= low && value <= high;
}

// Far enough below a float's range that products of a few such values stay inside it.
#define KP_HUGE 1.0e18f

static inline bool kp_is_amount(float value) {
    return kp_is_within(value, 0, KP_HUGE);
}

static inline bool kp_is_bounded(kp_vec3 v, float bound) {
    return fabsf(v.x) <= bound && fabsf(v.y) <= bound && fabsf(v.z) <= bound;
}

static inline bool kp_is_rotation(kp_quat q) {
    return kp_is_within(kp_quat_dot(q, q), 0.98f, 1.02f);
}

static inline bool kp_is_pose(kp_pose pose) {
    return kp_is_bounded(pose.position, KP_MAX_EXTENT) && kp_is_rotation(pose.rotation);
}
