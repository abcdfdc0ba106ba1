// Making ragdoll assets: from a list of limbs, from a skinned mesh, and the built-in one.
#pragma once

#include "asset/skeletal/ka.h"

#include <karmic/engine/mesh_types.h>

// In UU, in the figure's frame.
typedef struct ke_limb {
    const char *name;
    int parent; // an earlier limb, or -1
    ke_role role;
    kp_pose bone;       // the joint is at its origin
    ke_primitive shape; // a box or a capsule
    float mass;
} ke_limb;

// A file of one asset. Knees and elbows are hinges only if `forward`, the way it faces, is not
// zero.
ke_ka_file *ke_ka_from_limbs(const char *id, const ke_limb *limbs, int count, kp_vec3 forward);
