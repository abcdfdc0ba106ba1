// Placing a six-axis joint as Unity does, aiming its drive, and its projection.
#include "world/body.h"
#include "world/joint.h"

kp_six_axis_placement kp_default_six_axis_placement(void) {
    return (kp_six_axis_placement){
        .axis = {1, 0, 0},
        .secondary_axis = {0, 1, 0},
        .auto_connected_anchor = true,
        .mass_scale = 1,
        .connected_mass_scale = 1,
    };
}

kp_result kp_check_six_axis_placement(const kp_six_axis_placement *placement, kp_refusal *why) {
    bool good =
        kp_require_pointer(why, placement, "placement") &&
        kp_require_bounded(why, placement->anchor, "anchor", KP_MAX_EXTENT) &&
        kp_require_bounded(why, placement->connected_anchor, "connected_anchor", KP_MAX_EXTENT) &&
        kp_require_bounded(why, placement->axis, "axis", KP_HUGE) &&
        kp_require_bounded(why, placement->secondary_axis, "secondary_axis", KP_HUGE);
    return good ? KP_OK : KP_ERROR_VALUE;
}

kp_result kp_place_six_axis(const kp_world *world, kp_joint_def *def,
                            const kp_six_axis_placement *placement) {
    if (!def || def->type != KP_JOINT_SIX_AXIS ||
        kp_check_six_axis_placement(placement, NULL) != KP_OK) {
        return KP_ERROR_VALUE;
    }
    kp_pose owner, connected;
    if (KP_IS_NULL(placement->owner) || !kp_pose_of_end(world, placement->owner, &owner) ||
        !kp_pose_of_end(world, placement->connected, &connected)) {
        return KP_ERROR_ID;
    }
    kp_pose on_owner = {placement->anchor,
                        kp_quat_from_axes(placement->axis, placement->secondary_axis)};
    if (placement->world_space) {
        on_owner.rotation = kp_quat_mul(kp_conjugate(owner.rotation), on_owner.rotation);
    }
    kp_pose on_connected = kp_pose_relative(connected, kp_pose_mul(owner, on_owner));
    if (!placement->auto_connected_anchor) {
        on_connected.position = placement->connected_anchor;
    }
    bool swap = placement->swap_bodies;
    def->body_a = swap ? placement->connected : placement->owner;
    def->body_b = swap ? placement->owner : placement->connected;
    def->frame_a = swap ? on_connected : on_owner;
    def->frame_b = swap ? on_owner : on_connected;
    def->mass_scale_a = swap ? placement->connected_mass_scale : placement->mass_scale;
    def->mass_scale_b = swap ? placement->mass_scale : placement->connected_mass_scale;
    def->six_axis.owner_is_a = !swap;
    return KP_OK;
}

kp_result kp_drive_to_rotation(kp_world *world, kp_joint_id joint, kp_body_id body,
                               kp_quat rotation) {
    kp_joint_def def;
    kp_result result = kp_get_joint_def(world, joint, &def);
    if (result != KP_OK || !kp_find_body(world, body)) {
        return KP_ERROR_ID;
    }
    bool is_b = KP_SAME_ID(body, def.body_b);
    kp_refusal *why = kp_refusal_of(world);
    if (!kp_require(why, def.type == KP_JOINT_SIX_AXIS, "joint", "a six-axis joint") ||
        !kp_require_rotation(why, rotation, "rotation") ||
        !kp_require(why, is_b || KP_SAME_ID(body, def.body_a), "body", "one of the joint's two")) {
        return KP_ERROR_VALUE;
    }
    kp_joint_view view = kp_view_joint(world, &def);
    view.rotations[is_b] = kp_quat_mul(rotation, (is_b ? def.frame_b : def.frame_a).rotation);
    return kp_set_angular_target(world, joint, kp_quat_normalize(kp_relative_rotation(&view)),
                                 def.six_axis.target_spin);
}

// What is left of an error once it is cut down to a tolerance.
static float share_kept(float error, float tolerance) {
    return error > tolerance ? tolerance / error : 1;
}

static kp_quat projected_rotation(const kp_six_axis_def *six, kp_quat relative) {
    kp_quat swing = kp_swing_of(relative);
    kp_vec3 swung = kp_quat_to_turn(swing);
    float twist = kp_twist_of(relative);
    kp_vec3 angles = {twist, swung.y, swung.z}, free_angles = {0, 0, 0};
    int locked = 3;
    for (int axis = 0; axis < 3; axis++) {
        if (six->angular_motion[axis] != KP_MOTION_LOCKED) {
            free_angles = kp_add(free_angles, kp_mul(angles, kp_unit_axis(axis)));
            locked--;
        }
    }
    kp_quat allowed = kp_quat_mul(kp_quat_from_turn(kp_v3(0, free_angles.y, free_angles.z)),
                                  kp_quat_from_turn(kp_v3(free_angles.x, 0, 0)));
    kp_vec3 error = kp_quat_to_turn(kp_quat_mul(relative, kp_conjugate(allowed)));
    float kept = share_kept(kp_length(error), six->projection_angle);
    return locked < 2 || kept == 1 ? relative
                                   : kp_quat_mul(kp_quat_from_turn(kp_scale(error, kept)), allowed);
}

bool kp_project_six_axis(const kp_six_axis_def *six, kp_pose *b_in_a) {
    kp_vec3 error = {0, 0, 0};
    for (int axis = 0; axis < 3; axis++) {
        if (six->linear_motion[axis] == KP_MOTION_LOCKED) {
            error = kp_add(error, kp_mul(b_in_a->position, kp_unit_axis(axis)));
        }
    }
    float kept = share_kept(kp_length(error), six->projection_distance);
    kp_quat before = b_in_a->rotation, after = projected_rotation(six, before);
    *b_in_a = (kp_pose){kp_add_scaled(b_in_a->position, error, kept - 1), after};
    return kept < 1 || before.x != after.x || before.y != after.y || before.z != after.z;
}
