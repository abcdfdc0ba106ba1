// Making ragdoll assets: from a list of limbs, from a skinned mesh, and the built-in one.
#pragma once

#include "asset/skeletal/ka.h"

#include <karmic/engine/mesh_types.h>

// What a limb is, which decides its joint.
typedef enum ke_role {
    KE_ROLE_OTHER,
    KE_ROLE_SPINE,
    KE_ROLE_HEAD,
    KE_ROLE_UPPER_ARM,
    KE_ROLE_FOREARM,
    KE_ROLE_HAND,
    KE_ROLE_THIGH,
    KE_ROLE_CALF,
    KE_ROLE_FOOT,
    KE_ROLE_DETAIL, // a finger, a toe or a helper, which is never a part
} ke_role;

// In UU, in the figure's frame.
typedef struct ke_limb {
    const char *name;
    int parent; // an earlier limb, or -1
    ke_role role;
    kp_pose bone;       // the joint is at its origin
    ke_primitive shape; // a box or a capsule
    float mass;
} ke_limb;

ke_role ke_role_of(const char *bone_name);
// A file of one asset. Knees and elbows are hinges only if `forward`, the way it faces, is not
// zero.
ke_ka_file *ke_ka_from_limbs(const char *id, const ke_limb *limbs, int count, kp_vec3 forward);
ke_ka_file *ke_make_mannequin(void);
// The mesh must have a skeleton.
ke_ka_file *ke_fit_ragdoll(const char *id, const ke_mesh *mesh);
