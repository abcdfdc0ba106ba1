#include "asset/skeletal/anatomy.h"

#include "asset/skeletal/ka_schema.h"

#include <karmic/engine/units.h>

#define METRES (1 / KE_UU_PER_METRE)
#define FULL_BEND 2.4f // of a knee or an elbow

// Half angles fore and aft, to the sides and of twist, and how far the cone's middle leans forward
// and outward from the limb at rest.
typedef struct joint_range {
    float fore, side, twist, lean_forward, lean_out;
} joint_range;

static const joint_range ranges[] = {
    [KE_ROLE_OTHER] = {0.6f, 0.6f, 0.25f, 0, 0},
    [KE_ROLE_SPINE] = {0.4f, 0.3f, 0.3f, 0.15f, 0},
    [KE_ROLE_HEAD] = {0.65f, 0.5f, 0.8f, 0.05f, 0},
    [KE_ROLE_UPPER_ARM] = {1.6f, 1.3f, 0.8f, 0.6f, 0.9f},
    [KE_ROLE_FOREARM] = {0.9f, 0.9f, 0.25f, 0, 0},
    [KE_ROLE_HAND] = {0.5f, 0.9f, 0.5f, 0, 0},
    [KE_ROLE_THIGH] = {1.1f, 0.6f, 0.5f, 0.75f, 0.2f},
    [KE_ROLE_CALF] = {0.9f, 0.9f, 0.25f, 0, 0},
    [KE_ROLE_FOOT] = {0.5f, 0.3f, 0.2f, 0, 0},
    [KE_ROLE_DETAIL] = {0.3f, 0.3f, 0.1f, 0, 0},
};

static bool has_word(const char *name, const char *word) {
    for (size_t length = strlen(word), left = strlen(name); left >= length; left--, name++) {
        if (ke_span_is((ke_span){name, length}, word)) {
            return true;
        }
    }
    return false;
}

ke_role ke_role_of(const char *bone_name) {
    // The first that fits wins.
    static const struct {
        const char *word;
        ke_role role;
    } words[] = {
        {"armature", KE_ROLE_OTHER}, {"finger", KE_ROLE_DETAIL},     {"thumb", KE_ROLE_DETAIL},
        {"index", KE_ROLE_DETAIL},   {"middle", KE_ROLE_DETAIL},     {"ring", KE_ROLE_DETAIL},
        {"pinky", KE_ROLE_DETAIL},   {"toe", KE_ROLE_DETAIL},        {"twist", KE_ROLE_DETAIL},
        {"roll", KE_ROLE_DETAIL},    {"forearm", KE_ROLE_FOREARM},   {"lowerarm", KE_ROLE_FOREARM},
        {"elbow", KE_ROLE_FOREARM},  {"lower_arm", KE_ROLE_FOREARM}, {"arm", KE_ROLE_UPPER_ARM},
        {"hand", KE_ROLE_HAND},      {"wrist", KE_ROLE_HAND},        {"thigh", KE_ROLE_THIGH},
        {"upleg", KE_ROLE_THIGH},    {"upperleg", KE_ROLE_THIGH},    {"upper_leg", KE_ROLE_THIGH},
        {"calf", KE_ROLE_CALF},      {"shin", KE_ROLE_CALF},         {"knee", KE_ROLE_CALF},
        {"leg", KE_ROLE_CALF},       {"foot", KE_ROLE_FOOT},         {"ankle", KE_ROLE_FOOT},
        {"head", KE_ROLE_HEAD},      {"neck", KE_ROLE_SPINE},        {"spine", KE_ROLE_SPINE},
        {"chest", KE_ROLE_SPINE},
    };
    for (int i = 0; i < KE_COUNT(words); i++) {
        if (has_word(bone_name, words[i].word)) {
            return words[i].role;
        }
    }
    return KE_ROLE_OTHER;
}

static kp_vec3 across(kp_vec3 v, kp_vec3 unit) {
    return kp_add_scaled(v, unit, -kp_dot(v, unit));
}

static kp_vec3 direction_of(const ke_limb *limb) {
    kp_vec3 way = kp_sub(limb->shape.pose.position, limb->bone.position);
    return kp_length_squared(way) > 1e-8f ? kp_normalize(way) : kp_v3(0, 0, 1);
}

static void set_frame(ke_ka_joint *joint, int end, kp_pose part, kp_vec3 anchor, kp_quat rotation) {
    kp_pose frame = kp_pose_relative(part, (kp_pose){anchor, rotation});
    joint->positions[end] = kp_scale(frame.position, METRES);
    joint->primary_axes[end] = kp_rotate(frame.rotation, kp_v3(1, 0, 0));
    joint->orthogonal_axes[end] = kp_rotate(frame.rotation, kp_v3(0, 1, 0));
}

// A positive turn takes the limb toward `bend`. Returns the frame of both ends.
static kp_quat make_hinge(ke_ka_joint *joint, const ke_limb *limb, const ke_limb *parent,
                          kp_vec3 bend) {
    kp_vec3 upper = kp_normalize(kp_sub(limb->bone.position, parent->bone.position));
    kp_vec3 along = direction_of(limb), axis = kp_normalize(kp_cross(upper, bend));
    float bent = kp_atan2(kp_dot(kp_cross(upper, along), axis), kp_dot(upper, along));
    joint->type = "hinge";
    joint->limited = 1;
    joint->low = kp_min(-bent, 0);
    joint->high = kp_max(FULL_BEND - bent, 0);
    return kp_quat_from_axes(axis, along);
}

// Returns the turn from the limb at rest to the middle of its cone.
static kp_quat make_cone(ke_ka_joint *joint, const ke_limb *limb, const ke_limb *parent,
                         kp_vec3 forward) {
    joint_range range = ranges[limb->role];
    joint->type = "skeletal";
    joint->cone_x = range.fore;
    joint->cone_y = range.side;
    joint->twist_type = KE_KA_TWIST_LIMITED;
    joint->twist = range.twist;
    kp_vec3 along = direction_of(limb);
    kp_vec3 out = across(kp_sub(limb->bone.position, parent->bone.position), forward);
    // A limb that is already held out has no need to lean further.
    out = kp_dot(kp_normalize(out), along) > 0.5f ? kp_v3(0, 0, 0) : across(out, along);
    kp_vec3 lean = kp_add_scaled(kp_scale(forward, range.lean_forward), kp_normalize(out),
                                 range.lean_out * kp_length(forward));
    return kp_quat_from_turn(kp_cross(along, lean));
}

static ke_ka_joint make_joint(const ke_limb *limb, const ke_limb *parent, kp_vec3 forward) {
    ke_ka_joint joint = ke_ka_default_joint();
    bool is_knee = limb->role == KE_ROLE_CALF && parent->role == KE_ROLE_THIGH;
    bool is_elbow = limb->role == KE_ROLE_FOREARM && parent->role == KE_ROLE_UPPER_ARM;
    kp_quat own, on_parent;
    if ((is_knee || is_elbow) && kp_length_squared(forward) > 0) {
        own = on_parent = make_hinge(&joint, limb, parent, is_knee ? kp_neg(forward) : forward);
    } else {
        own = kp_quat_from_axes(direction_of(limb), forward);
        on_parent = kp_quat_mul(make_cone(&joint, limb, parent, forward), own);
    }
    set_frame(&joint, 0, limb->bone, limb->bone.position, own);
    set_frame(&joint, 1, parent->bone, limb->bone.position, on_parent);
    return joint;
}

static ke_ka_primitive make_primitive(const char *id, const ke_limb *limb, kp_pose pose) {
    ke_primitive shape = {limb->shape.kind, pose,
                          .half_size = kp_scale(limb->shape.half_size, METRES)};
    return ke_ka_primitive_of(id, &shape);
}

// A capsule counts as half way between a cylinder and an ellipsoid.
static ke_ka_dynamics make_dynamics(const ke_limb *limb, kp_pose pose) {
    kp_vec3 half = kp_scale(limb->shape.half_size, METRES);
    kp_vec3 shares = limb->shape.kind == KE_PRIMITIVE_BOX ? kp_v3(1 / 3.0f, 1 / 3.0f, 1 / 3.0f)
                                                          : kp_v3(0.225f, 0.225f, 0.267f);
    kp_vec3 spread = kp_scale(kp_mul(kp_mul(half, half), shares), limb->mass);
    kp_mat3 axes = kp_mat3_from_quat(pose.rotation);
    kp_mat3 own =
        kp_mat3_diagonal(kp_v3(spread.y + spread.z, spread.x + spread.z, spread.x + spread.y));
    kp_mat3 m = kp_mat3_mul(kp_mat3_mul(axes, own), kp_mat3_transpose(axes));
    return (ke_ka_dynamics){.mass = limb->mass,
                            .density = 1,
                            .center = pose.position,
                            .inertia = {m.x.x, m.x.y, m.x.z, m.y.y, m.y.z, m.z.z},
                            .fast_spin = {0, 1, 0}};
}

static void add_part(ke_ka_asset *asset, const char *id, const char *parent, const ke_limb *limb) {
    kp_pose pose = kp_pose_relative(limb->bone, limb->shape.pose);
    pose.position = kp_scale(pose.position, METRES);
    ke_ka_geometry geometry = {.id = id};
    ke_array_push(&geometry.primitives, make_primitive(id, limb, pose));
    ke_array_push(&asset->geometries, geometry);
    ke_ka_model model = {.id = id, .type = "dynamics_and_geometry", .geometry = id};
    ke_array_push(&model.dynamics, make_dynamics(limb, pose));
    ke_array_push(&asset->models, model);
    ke_ka_part part = {.id = id, .model = id, .parent = parent};
    ke_ka_set_pose(part.tm, (kp_pose){kp_scale(limb->bone.position, METRES), limb->bone.rotation});
    ke_array_push(&asset->parts, part);
}

ke_ka_file *ke_ka_from_limbs(const char *id, const ke_limb *limbs, int count, kp_vec3 forward) {
    ke_ka_file *file = ke_alloc(1, sizeof *file);
    ke_ka_asset asset = {.id = ke_arena_string(&file->strings, id),
                         .scale = METRES,
                         .mass_scale = 1,
                         .length_scale = 1};
    for (int i = 0; i < count; i++) {
        const ke_limb *limb = &limbs[i];
        const char *name = ke_arena_string(&file->strings, limb->name);
        const char *parent = limb->parent >= 0 && i > 0 ? asset.parts.items[limb->parent].id : NULL;
        add_part(&asset, name, parent, limb);
        if (parent) {
            ke_ka_joint joint = make_joint(limb, &limbs[limb->parent], forward);
            joint.id = joint.parts[0] = name;
            joint.parts[1] = parent;
            ke_array_push(&asset.joints, joint);
            ke_array_push(&asset.no_collisions, (ke_ka_pair){{name, parent}});
        }
    }
    file->version = "1.0";
    ke_array_push(&file->assets, asset);
    return file;
}
