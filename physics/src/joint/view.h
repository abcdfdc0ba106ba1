// A joint's two frames as they stand, for what is asked of a joint between steps.
#pragma once

#include <karmic/physics/math.h>

// In the world's axes.
typedef struct kp_joint_view {
    kp_quat rotations[2];
    kp_vec3 arms[2]; // from each centre of mass to its frame's origin
    kp_vec3 origin_a, apart;
} kp_joint_view;

static inline kp_quat kp_relative_rotation(const kp_joint_view *view) {
    return kp_quat_mul(kp_conjugate(view->rotations[0]), view->rotations[1]);
}

static inline kp_vec3 kp_unit_axis(int axis) {
    return kp_v3((float)(axis == 0), (float)(axis == 1), (float)(axis == 2));
}

static inline float kp_component(kp_vec3 v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

// The shortest rotation that takes X where this one does.
kp_quat kp_swing_of(kp_quat rotation);
// From minus to plus half a turn.
float kp_twist_of(kp_quat rotation);
