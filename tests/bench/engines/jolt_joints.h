// A scene's joints as Jolt's constraints.
#pragma once

#include "engine.h"

#include <Jolt/Jolt.h>

#include <Jolt/Physics/Body/Body.h>
#include <Jolt/Physics/Constraints/Constraint.h>

inline JPH::Vec3 to_jolt(kp_vec3 v) {
    return {v.x, v.y, v.z};
}

inline JPH::Quat to_jolt(kp_quat q) {
    return JPH::Quat(q.x, q.y, q.z, q.w).Normalized();
}

JPH::Constraint *create_joint(const scene_joint &joint, JPH::Body &parent, JPH::Body &child);
void aim_constraint(const scene_joint &joint, JPH::Constraint &constraint, kp_vec3 turn);
