// A joint of the figure: from its constraint, and to its record in the asset.
#include "ragdoll/figure.h"

#include <karmic/engine/constraint.h>

#define SAME_LIMIT 3e-4f

static kp_quat twisted(kp_quat frame, float angle) {
    return kp_quat_mul(frame, kp_quat_from_turn(kp_v3(angle, 0, 0)));
}

static kp_vec3 x_of(kp_quat frame) {
    return kp_rotate(frame, kp_v3(1, 0, 0));
}

float ed_zero_joint(kp_joint_def *def) {
    if (def->type == KP_JOINT_BALL) {
        def->frame_a.rotation = def->frame_b.rotation;
        return 0;
    }
    kp_quat turn = kp_quat_mul(kp_conjugate(def->frame_a.rotation), def->frame_b.rotation);
    float angle = 2 * kp_atan2(turn.w < 0 ? -turn.x : turn.x, fabsf(turn.w));
    // A cone's ellipse stays as it is on the parent, and a hinge's arc starts from the limb.
    kp_limit *limit = def->type == KP_JOINT_HINGE ? &def->hinge.limit : &def->cone.twist;
    if (def->type == KP_JOINT_HINGE) {
        def->frame_a.rotation = twisted(def->frame_a.rotation, angle);
    } else {
        def->frame_b.rotation = twisted(def->frame_b.rotation, -angle);
    }
    limit->low -= angle;
    limit->high -= angle;
    return angle;
}

bool ed_frames_coincide(const kp_joint_def *def) {
    kp_quat turn = kp_quat_mul(kp_conjugate(def->frame_a.rotation), def->frame_b.rotation);
    return kp_distance(def->frame_a.position, def->frame_b.position) < ED_SAME_LENGTH / 4 &&
           2 * kp_length(kp_v3(turn.x, turn.y, turn.z)) < ED_SAME_ANGLE / 4;
}

ke_ka_joint *ed_stored_joint(const ed_figure *figure, const ed_ragdoll_joint *joint) {
    const ke_ka_asset *asset = figure->source->assets.items;
    for (int i = 0; i < asset->joints.count; i++) {
        ke_ka_joint *stored = &asset->joints.items[i];
        if (ke_same_text(stored->parts[0], figure->parts.items[joint->parts[0]].bone) &&
            ke_same_text(stored->parts[1], figure->parts.items[joint->parts[1]].bone)) {
            return stored;
        }
    }
    return NULL;
}

// The direction that the cone confines: as the asset had it, or else toward the limb's shapes.
static kp_vec3 limb_axis(const ed_figure *figure, const ed_ragdoll_joint *joint) {
    const ed_part *limb = &figure->parts.items[joint->parts[0]];
    const ke_ka_joint *stored = ed_stored_joint(figure, joint);
    if (stored && strcmp(stored->type, "skeletal") == 0) {
        return kp_rotate(limb->frame.rotation, kp_normalize(stored->primary_axes[0]));
    }
    kp_vec3 toward = {0};
    for (int i = 0; i < limb->shapes.count; i++) {
        kp_vec3 center = limb->shapes.items[i].primitive.pose.position;
        toward = kp_add(toward, kp_sub(center, joint->def.frame_b.position));
    }
    return kp_normalize(toward);
}

// The constraint stands for the cone, so turning it leans the cone and leaves the limb alone.
static void aim_at_limb(const ed_figure *figure, ed_ragdoll_joint *joint) {
    kp_vec3 from = x_of(joint->def.frame_a.rotation), to = limb_axis(figure, joint);
    kp_vec3 normal = kp_cross(from, to);
    float angle = kp_atan2(kp_length(normal), kp_dot(from, to));
    kp_vec3 axis = kp_length(normal) > 1e-6f ? kp_normalize(normal) : kp_perpendicular(from);
    if (!ke_is_zero(to)) {
        joint->def.frame_b.rotation =
            kp_quat_mul(kp_quat_from_axis_angle(axis, angle), joint->def.frame_a.rotation);
    }
}

static float swing_of(kp_motion motion, kp_stop stop) {
    return motion == KP_MOTION_LOCKED ? 0
           : motion == KP_MOTION_FREE ? KE_WIDEST_CONE
                                      : kp_min(stop.limit, KE_WIDEST_CONE);
}

static kp_joint_def cone_of(const kp_six_axis_def *axes) {
    kp_joint_def def = kp_default_joint_def(KP_JOINT_CONE);
    def.cone.swing_y = swing_of(axes->angular_motion[1], axes->swing_y);
    def.cone.swing_z = swing_of(axes->angular_motion[2], axes->swing_z);
    def.cone.twist = (kp_limit){.enabled = axes->angular_motion[0] != KP_MOTION_FREE};
    if (axes->angular_motion[0] == KP_MOTION_LIMITED) {
        // Without bSwapBodies, it measures the parent from the limb.
        def.cone.twist.low = axes->owner_is_a ? -axes->high_twist.limit : axes->low_twist.limit;
        def.cone.twist.high = axes->owner_is_a ? -axes->low_twist.limit : axes->high_twist.limit;
    }
    return def;
}

static bool has_drive(const kp_six_axis_def *axes) {
    const kp_drive drives[] = {axes->twist_drive, axes->swing_drive, axes->slerp_drive};
    bool any = axes->twist_limit_spring.stiffness > 0 || axes->swing_limit_spring.stiffness > 0;
    for (int i = 0; i < KE_COUNT(drives); i++) {
        any |= drives[i].spring > 0 || drives[i].damper > 0;
    }
    return any;
}

// What the constraint asks for and an asset cannot hold, or NULL.
static const char *surplus_of(const kp_joint_def *def) {
    if (def->type == KP_JOINT_SIX_AXIS) {
        for (int i = 0; i < 3; i++) {
            if (def->six_axis.linear_motion[i] != KP_MOTION_LOCKED) {
                return "sliding; set XMotion, YMotion and ZMotion to JM_Locked";
            }
        }
        return has_drive(&def->six_axis)
                   ? "drives or soft limits; use KPoseStrength and KJointLimitStiffness in play"
                   : NULL;
    }
    if ((def->type == KP_JOINT_BALL ? def->ball.friction : def->hinge.friction) > 0) {
        return "friction; use KJointFriction in play";
    }
    bool has_target =
        def->type == KP_JOINT_HINGE && (def->hinge.motor.servo || def->hinge.spring.stiffness > 0);
    return has_target ? "target; use HT_Normal or HT_Motor" : NULL;
}

bool ed_read_joint(const ed_figure *figure, ed_ragdoll_joint *joint, ke_log *log) {
    const ke_actor *actor = joint->actor;
    kp_joint_type type;
    if (!ke_constraint_type(ke_constraint_of(actor), &type) ||
        (type != KP_JOINT_HINGE && type != KP_JOINT_BALL && type != KP_JOINT_SIX_AXIS)) {
        ke_error(log, actor->object.place,
                 "%s cannot be in a ragdoll; use a KHinge, a KBSJoint or a KConfigurableJoint",
                 joint->name);
        return false;
    }
    // A copy is placed as the level's start would place it.
    ke_constraint *copy = (ke_constraint *)ke_object_clone(&actor->object);
    copy->kactor.actor.level = actor->level;
    kp_joint_def def = kp_default_joint_def(type);
    ke_foresee_joint(copy, &def, &(int){0});
    if (surplus_of(&def)) {
        ke_warning(log, actor->object.place, "%s: a ragdoll's joint has no %s", joint->name,
                   surplus_of(&def));
    }
    bool is_cone = def.type == KP_JOINT_SIX_AXIS;
    joint->def = is_cone ? cone_of(&def.six_axis) : def;
    if (def.type == KP_JOINT_HINGE && def.hinge.motor.servo) {
        joint->def.hinge.motor = (kp_motor){0};
    }
    joint->def.frame_b = ke_pose_to_uu(kp_pose_mul(ke_end_pose(copy, 0), ke_end_frame(copy, 0)));
    joint->def.frame_a = ke_pose_to_uu(kp_pose_mul(ke_end_pose(copy, 1), ke_end_frame(copy, 1)));
    if (is_cone && !def.six_axis.owner_is_a && (!copy->frames_given || copy->force_frame_update)) {
        aim_at_limb(figure, joint);
    }
    ke_object_free(&copy->kactor.actor.object);
    ed_zero_joint(&joint->def);
    return true;
}

static bool same_angle(float a, float b) {
    return fabsf(a - b) < SAME_LIMIT;
}

static void store_hinge(ke_ka_joint *stored, const kp_axis *hinge, float rest) {
    kp_axis was = ke_joint_of_asset(stored, 0, 1).hinge;
    float low = hinge->limit.low + rest, high = hinge->limit.high + rest;
    if (hinge->limit.enabled != was.limit.enabled) {
        stored->limited = hinge->limit.enabled;
    }
    if (hinge->limit.enabled &&
        !(same_angle(low, was.limit.low) && same_angle(high, was.limit.high))) {
        stored->low = same_angle(low, was.limit.low) ? was.limit.low : low;
        stored->high = same_angle(high, was.limit.high) ? was.limit.high : high;
    }
    if (hinge->motor.max_force != was.motor.max_force) {
        stored->motorized = hinge->motor.max_force > 0;
        stored->max_force = hinge->motor.max_force > 0 ? hinge->motor.max_force : stored->max_force;
    }
    if (hinge->motor.max_force > 0 && !same_angle(hinge->motor.speed, was.motor.speed)) {
        stored->speed = hinge->motor.speed;
    }
}

static void store_cone(ke_ka_joint *stored, const kp_cone_def *cone) {
    kp_cone_def was = ke_joint_of_asset(stored, 0, 1).cone;
    bool same_x = same_angle(cone->swing_z, was.swing_z);
    bool same_y = same_angle(cone->swing_y, was.swing_y);
    bool closes = stored->cone_type == 0 && !(same_x && same_y);
    stored->cone_type = closes ? 2 : stored->cone_type;
    stored->cone_x = same_x && !closes ? stored->cone_x : cone->swing_z;
    stored->cone_y = same_y && !closes ? stored->cone_y : cone->swing_y;

    float half = (cone->twist.high - cone->twist.low) / 2;
    if (!cone->twist.enabled) {
        stored->twist_type = KE_KA_TWIST_FREE;
    } else if (!was.twist.enabled || !same_angle(half, was.twist.high)) {
        stored->twist_type = half > 0 ? KE_KA_TWIST_LIMITED : KE_KA_TWIST_LOCKED;
        stored->twist = half > 0 ? half : stored->twist;
    }
}

// `frame` is in the part's own, in UU.
static void store_frame(ke_ka_joint *stored, int end, kp_pose frame, float scale) {
    if (!ed_same_point(frame.position, kp_scale(stored->positions[end], scale))) {
        stored->positions[end] = kp_scale(frame.position, 1 / scale);
    }
    kp_quat was = kp_quat_from_axes(stored->primary_axes[end], stored->orthogonal_axes[end]);
    if (strcmp(stored->type, "ballandsocket") != 0 && !ed_same_rotation(was, frame.rotation)) {
        stored->primary_axes[end] = x_of(frame.rotation);
        stored->orthogonal_axes[end] = kp_rotate(frame.rotation, kp_v3(0, 1, 0));
    }
}

void ed_store_joint(const ed_figure *figure, const ed_ragdoll_joint *joint, ke_ka_joint *stored) {
    kp_pose child = figure->parts.items[joint->parts[0]].frame;
    kp_pose parent = figure->parts.items[joint->parts[1]].frame;
    kp_joint_def def = joint->def;
    const char *type = def.type == KP_JOINT_HINGE  ? "hinge"
                       : def.type == KP_JOINT_CONE ? "skeletal"
                                                   : "ballandsocket";
    // The record goes on counting its angle from where it did.
    float rest = 0;
    if (stored->type && strcmp(stored->type, type) == 0) {
        kp_joint_def was = ke_joint_of_asset(stored, 0, figure->scale);
        was.frame_b = kp_pose_mul(child, was.frame_b);
        was.frame_a = kp_pose_mul(parent, was.frame_a);
        rest = ed_zero_joint(&was);
    }
    stored->type = type;
    if (def.type == KP_JOINT_HINGE) {
        def.frame_a.rotation = twisted(def.frame_a.rotation, -rest);
        store_hinge(stored, &def.hinge, rest);
    } else if (def.type == KP_JOINT_CONE) {
        // The format's twist reaches as far each way, so the limb's frame takes up the difference.
        kp_limit twist = def.cone.twist;
        def.frame_b.rotation =
            twisted(def.frame_b.rotation, twist.enabled ? -(twist.low + twist.high) / 2 : rest);
        store_cone(stored, &def.cone);
    }
    store_frame(stored, 0, kp_pose_relative(child, def.frame_b), figure->scale);
    store_frame(stored, 1, kp_pose_relative(parent, def.frame_a), figure->scale);
}
