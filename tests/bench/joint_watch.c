#include "joint_watch.h"

#define SERVO_GAIN 12.0f  // per second: a fifth of the error in each step
#define SWAY_SECONDS 3.0f // there and back, so that a scene sees several changes of pose

static kp_pose frame_now(const scene *s, const body_motion *bodies, const scene_joint *joint,
                         int body) {
    kp_pose local = joint_frame_in(s, joint, body);
    return body == WORLD ? local : kp_pose_mul(bodies[body].pose, local);
}

static kp_quat rotation_of(const scene *s, const body_motion *bodies, const scene_joint *joint) {
    return kp_pose_relative(frame_now(s, bodies, joint, joint->parent),
                            frame_now(s, bodies, joint, joint->child))
        .rotation;
}

static bool sways(const scene_joint *joint) {
    return kp_length_squared(joint->sway) > 0;
}

// A clipped sine, which holds each end for a third of the time.
static kp_vec3 aim_at(const scene_joint *joint, float seconds) {
    float wave = 2 * kp_sin(2 * KP_PI * (seconds / SWAY_SECONDS + joint->sway_phase));
    // A wheel's limits are its suspension's.
    float middle = (joint->low + joint->high) / 2;
    return kp_add_scaled(kp_v3(joint->kind == JOINT_WHEEL ? 0 : middle, 0, 0), joint->sway,
                         kp_clamp(wave, -1, 1));
}

void steer_joints(engine_world *world, const scene *s, const body_motion *bodies, float seconds) {
    for (int i = 0; i < s->joint_count; i++) {
        const scene_joint *joint = &s->joints[i];
        if (joint->kind == JOINT_SERVO) {
            float angle = kp_quat_to_turn(rotation_of(s, bodies, joint)).x;
            engine_set_servo_speed(world, i, SERVO_GAIN * (aim_at(joint, seconds).x - angle));
        } else if (sways(joint)) {
            engine_extras.aim_joint(world, i, aim_at(joint, seconds));
        }
    }
}

void find_broken_joints(engine_world *world, scene *s) {
    for (int i = 0; i < s->joint_count; i++) {
        scene_joint *joint = &s->joints[i];
        if (joint->break_force > 0 && !joint->broken) {
            joint->broken = engine_extras.is_broken(world, i);
        }
    }
}

static float pulley_length(const scene_joint *joint, kp_vec3 on_parent, kp_vec3 on_child) {
    return kp_distance(on_parent, pulley_over(joint->frame.position)) +
           kp_distance(on_child, pulley_over(joint->child_anchor));
}

static float gap_of(const scene_joint *joint, kp_pose on_parent, kp_vec3 on_child) {
    float apart = kp_distance(on_parent.position, on_child);
    float stretch = apart - kp_distance(joint->frame.position, joint->child_anchor);
    switch (joint->kind) {
    case JOINT_SPRING:
    case JOINT_LINEAR_DASHPOT:
    case JOINT_ANGULAR_DASHPOT:
        return 0;
    case JOINT_SLIDER:
    case JOINT_WHEEL: {
        kp_vec3 offset = kp_to_local(on_parent, on_child);
        return hypotf(offset.y, offset.z);
    }
    case JOINT_ROD:
        return fabsf(stretch);
    case JOINT_ROPE:
        return fdimf(stretch, 0);
    case JOINT_PULLEY:
        return fdimf(pulley_length(joint, on_parent.position, on_child),
                     pulley_length(joint, joint->frame.position, joint->child_anchor));
    default:
        return apart;
    }
}

static kp_vec3 turn_between(kp_quat from, kp_quat to) {
    return kp_quat_to_turn(kp_quat_mul(kp_conjugate(from), to));
}

void record_joints(joint_record *record, const scene *s, const body_motion *before,
                   const body_motion *bodies, float seconds) {
    double sum = 0;
    record->broken = record->motors = 0;
    for (int i = 0; i < s->joint_count; i++) {
        const scene_joint *joint = &s->joints[i];
        if (joint->broken) {
            record->broken++;
            continue;
        }
        kp_vec3 on_child = frame_now(s, bodies, joint, joint->child).position;
        double gap = gap_of(joint, frame_now(s, bodies, joint, joint->parent), on_child);
        record->worst_gap = worse(record->worst_gap, gap);
        record->last_final_droop = joint->child_anchor.y - on_child.y;
        sum += gap;

        if (joint->kind == JOINT_HINGE && joint->speed != 0) {
            float turn =
                turn_between(rotation_of(s, before, joint), rotation_of(s, bodies, joint)).x;
            record->motor_turns += (joint->speed > 0 ? turn : -turn) / (2 * KP_PI);
            record->asked_turns += fabsf(joint->speed) * STEP_SECONDS / (2 * KP_PI);
            record->motors++;
        } else if (joint->kind != JOINT_WHEEL && sways(joint)) {
            kp_vec3 aim = aim_at(joint, seconds);
            kp_quat reached = rotation_of(s, bodies, joint);
            record->aim_error += kp_length(turn_between(kp_quat_from_turn(aim), reached));
            record->aim_size += kp_length(aim);
            record->aims++;
        }
    }
    record->whole_seconds += record->broken == 0 ? STEP_SECONDS : 0;
    record->worst_gap_sum = worse(record->worst_gap_sum, sum);
    record->last_worst_droop = worse(record->last_worst_droop, record->last_final_droop);
}
