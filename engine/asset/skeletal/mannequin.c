// The built-in ragdoll: 90 UU tall and 70 kg, standing on the origin and facing along X.
#include "asset/skeletal/anatomy.h"

typedef struct measure {
    const char *name;
    int parent;
    kp_vec3 joint;
    kp_vec3 from, to; // the ends of a capsule's axis, or with no radius the corners of a box
    float radius, mass;
} measure;

static const measure measures[] = {
    {"Pelvis", -1, {0, 0, 49}, {0, -3, 49}, {0, 3, 49}, 5.5f, 11},
    {"Spine", 0, {0, 0, 54}, {0, -2, 58}, {0, 2, 58}, 5.2f, 9},
    {"Chest", 1, {0, 0, 62}, {0, -3, 69}, {0, 3, 69}, 6, 14},
    {"Head", 2, {0, 0, 76}, {0, 0, 82.5f}, {0, 0, 85}, 5, 5},
    {"LeftUpperArm", 2, {0, -11.8f, 72}, {0, -11.8f, 71}, {0, -11.8f, 59}, 2.5f, 2.2f},
    {"LeftForearm", 4, {0, -11.8f, 57}, {0, -11.8f, 55.5f}, {0, -11.8f, 46}, 2.2f, 1.4f},
    {"LeftHand", 5, {0, -11.8f, 44}, {-2, -12.9f, 35.5f}, {2, -10.7f, 43.5f}, 0, 1},
    {"RightUpperArm", 2, {0, 11.8f, 72}, {0, 11.8f, 71}, {0, 11.8f, 59}, 2.5f, 2.2f},
    {"RightForearm", 7, {0, 11.8f, 57}, {0, 11.8f, 55.5f}, {0, 11.8f, 46}, 2.2f, 1.4f},
    {"RightHand", 8, {0, 11.8f, 44}, {-2, 10.7f, 35.5f}, {2, 12.9f, 43.5f}, 0, 1},
    {"LeftThigh", 0, {0, -4.6f, 46}, {0, -4.6f, 43}, {0, -4.6f, 28}, 3.8f, 6.5f},
    {"LeftCalf", 10, {0, -4.6f, 25}, {0, -4.6f, 23}, {0, -4.6f, 7}, 2.9f, 3.2f},
    {"LeftFoot", 11, {0, -4.6f, 4}, {-3.5f, -7, 0}, {9, -2.2f, 3.6f}, 0, 1.2f},
    {"RightThigh", 0, {0, 4.6f, 46}, {0, 4.6f, 43}, {0, 4.6f, 28}, 3.8f, 6.5f},
    {"RightCalf", 13, {0, 4.6f, 25}, {0, 4.6f, 23}, {0, 4.6f, 7}, 2.9f, 3.2f},
    {"RightFoot", 14, {0, 4.6f, 4}, {-3.5f, 2.2f, 0}, {9, 7, 3.6f}, 0, 1.2f},
};

static ke_primitive shape_of(const measure *m) {
    kp_vec3 half = kp_scale(kp_sub(m->to, m->from), 0.5f);
    ke_primitive shape = {KE_PRIMITIVE_BOX, kp_pose_at(kp_add(m->from, half)), .half_size = half};
    if (m->radius > 0) {
        kp_vec3 x = kp_v3(1, 0, 0);
        shape.kind = KE_PRIMITIVE_CAPSULE;
        shape.pose.rotation = kp_quat_from_axes(x, kp_cross(half, x));
        shape.half_size = kp_v3(m->radius, m->radius, m->radius + kp_length(half));
    }
    return shape;
}

ke_ka_file *ke_make_mannequin(void) {
    ke_limb limbs[KE_COUNT(measures)];
    for (int i = 0; i < KE_COUNT(measures); i++) {
        const measure *m = &measures[i];
        limbs[i] = (ke_limb){m->name,     m->parent, ke_role_of(m->name), kp_pose_at(m->joint),
                             shape_of(m), m->mass};
    }
    return ke_ka_from_limbs("Mannequin", limbs, KE_COUNT(limbs), kp_v3(1, 0, 0));
}
