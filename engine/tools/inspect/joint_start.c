// Joints that are broken from the start, and so jerk their bodies into place. They are judged by
// what the solver was given, so any class of constraint is covered.
#include "karma/constraint/constraint.h"
#include "tools/inspect/start_checks.h"

// Less than these is never seen, and a pose kept from a simulation may hold as much.
#define SLACK_METRES (0.5f / KE_UU_PER_METRE)
#define SLACK_RADIANS (KP_PI / 180)

// How far a joint is from each thing that it enforces, in metres and radians.
typedef struct strain {
    float gap, tilt;
    float past_stop, past_angle;
} strain;

static float outside(float value, float low, float high) {
    return kp_max(kp_max(low - value, value - high), 0);
}

static float outside_limit(float value, kp_limit limit) {
    return limit.enabled ? outside(value, limit.low, limit.high) : 0;
}

// Measured toward the middle of the ellipse.
static float outside_cone(float y, float z, float half_y, float half_z) {
    if (half_y <= 0 || half_z <= 0) {
        return kp_max(outside(y, -half_y, half_y), outside(z, -half_z, half_z));
    }
    float share = kp_length(kp_v3(0, y / half_y, z / half_z));
    return share > 1 ? kp_length(kp_v3(0, y, z)) * (1 - 1 / share) : 0;
}

static float across(kp_vec3 v) {
    return kp_length(kp_v3(0, v.y, v.z));
}

static void add_linear_strain(const kp_six_axis_def *def, kp_vec3 offset, strain *result) {
    const float along[] = {offset.x, offset.y, offset.z};
    const float low[] = {def->linear_low.x, def->linear_low.y, def->linear_low.z};
    const float high[] = {def->linear_high.x, def->linear_high.y, def->linear_high.z};
    float limit = def->linear_limit.limit, locked = 0, limited = 0;
    for (int i = 0; i < 3; i++) {
        if (def->linear_motion[i] == KP_MOTION_LOCKED) {
            locked += along[i] * along[i];
        } else if (def->linear_motion[i] == KP_MOTION_LIMITED) {
            limited += along[i] * along[i];
            float past = def->linear_limit_shape == KP_LIMIT_RANGES
                             ? outside(along[i], low[i], high[i])
                             : outside(along[i], -limit, limit);
            result->past_stop = kp_max(result->past_stop, past);
        }
    }
    result->gap = sqrtf(locked);
    if (def->linear_limit_shape == KP_LIMIT_ROUND) {
        result->past_stop = outside(sqrtf(limited), 0, limit);
    }
}

static strain six_axis_strain(const kp_six_axis_def *def, const kp_joint_state *state) {
    strain result = {0};
    add_linear_strain(def, state->offset, &result);
    const float angles[] = {state->angles.x, state->angles.y, state->angles.z};
    float limited[3];
    for (int i = 0; i < 3; i++) {
        if (def->angular_motion[i] == KP_MOTION_LOCKED) {
            result.tilt = kp_max(result.tilt, fabsf(angles[i]));
        }
        limited[i] = def->angular_motion[i] == KP_MOTION_LIMITED ? angles[i] : 0;
    }
    result.past_angle =
        outside_cone(limited[1], limited[2], def->swing_y.limit, def->swing_z.limit);
    if (def->angular_motion[0] == KP_MOTION_LIMITED) {
        result.past_angle = kp_max(result.past_angle,
                                   outside(angles[0], def->low_twist.limit, def->high_twist.limit));
    }
    return result;
}

static strain strain_of(const kp_joint_def *def, const kp_joint_state *state) {
    float gap = kp_length(state->offset), turn = kp_length(state->angles);
    switch (def->type) {
    case KP_JOINT_BALL:
        return (strain){.gap = gap};
    case KP_JOINT_WELD:
        return (strain){.gap = gap, .tilt = turn};
    case KP_JOINT_HINGE:
        return (strain){gap, across(state->angles),
                        .past_angle = outside_limit(state->position, def->hinge.limit)};
    case KP_JOINT_SLIDER:
        return (strain){across(state->offset), turn,
                        .past_stop = outside_limit(state->position, def->slider.limit)};
    case KP_JOINT_CONE:
        return (strain){def->cone.shares_point ? gap : 0,
                        .past_angle = outside_cone(state->angles.y, state->angles.z,
                                                   def->cone.swing_y, def->cone.swing_z)};
    case KP_JOINT_ROPE: // which may be slack
        return (strain){.past_stop = outside(state->position, 0, def->rope.limit.high)};
    case KP_JOINT_WHEEL:
        return (strain){across(state->offset),
                        .past_stop = outside_limit(state->position, def->wheel.suspension.limit)};
    case KP_JOINT_SIX_AXIS:
        return six_axis_strain(&def->six_axis, state);
    default:
        return (strain){0};
    }
}

void ke_check_joint_start(const ke_actor *actor, ke_log *log) {
    const ke_constraint *constraint = ke_constraint_of(actor);
    const kp_world *world = ke_level_world(actor->level);
    kp_joint_def def;
    kp_joint_state state;
    if (!constraint || ke_culprit(actor) != actor ||
        kp_get_joint_def(world, ke_constraint_joint(actor), &def) != KP_OK || !def.enabled ||
        kp_get_joint_state(world, ke_constraint_joint(actor), &state) != KP_OK) {
        return;
    }
    strain found = strain_of(&def, &state);
    const char *name = ke_actor_name(actor), *held = ke_actor_name(constraint->actors[0]);
    const char *cure = constraint->frames_given && !constraint->force_frame_update
                           ? "remove KPos1 and the other frame fields, or set bKForceFrameUpdate"
                           : "move the actor, or the anchors";
    ke_place place = actor->object.place;
    if (found.gap > SLACK_METRES) {
        ke_warning(log, place, "%s starts with its anchors %.1f UU apart and will jerk %s; %s",
                   name, (double)(found.gap * KE_UU_PER_METRE), held, cure);
    } else if (found.tilt > SLACK_RADIANS) {
        ke_warning(log, place, "%s starts with its axes %.0f degrees apart and will jerk %s; %s",
                   name, (double)(found.tilt * 180 / KP_PI), held, cure);
    }
    if (found.past_angle > SLACK_RADIANS) {
        ke_warning(log, place,
                   "%s starts %.0f degrees outside its limits and will jerk %s; widen them to take "
                   "in the pose at the start",
                   name, (double)(found.past_angle * 180 / KP_PI), held);
    } else if (found.past_stop > SLACK_METRES) {
        ke_warning(log, place,
                   "%s starts %.1f UU outside its limits and will jerk %s; widen them to take in "
                   "the pose at the start",
                   name, (double)(found.past_stop * KE_UU_PER_METRE), held);
    }
}
