#include "joint/angles.h"

kp_quat kp_swing_of(kp_quat rotation) {
    kp_quat q = rotation;
    float size = sqrtf(q.w * q.w + q.x * q.x);
    if (size < 1e-6f) {
        return (kp_quat){0, q.y, q.z, 0};
    }
    return (kp_quat){0, (q.w * q.y - q.x * q.z) / size, (q.w * q.z + q.x * q.y) / size, size};
}

float kp_twist_of(kp_quat rotation) {
    return 2 * kp_atan2(rotation.x, rotation.w);
}

static double whole_turns_in(double angle) {
    const double turn = 6.283185307179586;
    return fabs(angle) < turn / 2 ? 0 : turn * floor(angle / turn + 0.5);
}

double kp_wrap_angle(double angle) {
    return angle - whole_turns_in(angle);
}

void kp_count_turns(kp_row_writer *writer, int which, kp_coordinate *angle) {
    double expected =
        writer->joint->turns[which] + kp_dot(angle->jacobian.angular[1], writer->turned);
    angle->value += whole_turns_in(expected - angle->value);
    writer->turns[which] = angle->value;
    writer->tracks[which] = true;
}

static kp_vec3 x_axis_of(kp_quat rotation) {
    return kp_mat3_from_quat(rotation).x;
}

kp_coordinate kp_measure_twist(kp_row_writer *writer) {
    kp_quat relative = kp_relative_rotation(&writer->view);
    kp_vec3 halfway = kp_add(x_axis_of(relative), kp_unit_axis(0));
    float scale = 1 / kp_max(halfway.x, 0.01f);
    kp_coordinate twist = kp_angle_about(writer, kp_v3(1, halfway.y * scale, halfway.z * scale),
                                         kp_twist_of(relative));
    kp_count_turns(writer, 0, &twist);
    return twist;
}

void kp_measure_turn(const kp_row_writer *writer, kp_quat target, kp_coordinate parts[3]) {
    kp_vec3 turn =
        kp_quat_to_turn(kp_quat_mul(kp_relative_rotation(&writer->view), kp_conjugate(target)));
    for (int axis = 0; axis < 3; axis++) {
        parts[axis] = kp_angle_about(writer, kp_unit_axis(axis), kp_component(turn, axis));
    }
}

void kp_write_no_turn(kp_row_writer *writer) {
    kp_coordinate parts[3];
    kp_measure_turn(writer, kp_quat_identity(), parts);
    for (int axis = 0; axis < 3; axis++) {
        kp_write_lock(writer, &parts[axis], 0);
    }
}

void kp_write_alignment(kp_row_writer *writer, int axis) {
    kp_quat q = kp_relative_rotation(&writer->view);
    const float parts[5] = {q.x, q.y, q.z, q.x, q.y};
    kp_vec3 swing =
        kp_quat_to_turn(kp_swing_of((kp_quat){parts[axis], parts[axis + 1], parts[axis + 2], q.w}));
    for (int i = 1; i < 3; i++) {
        kp_coordinate part =
            kp_angle_about(writer, kp_unit_axis((axis + i) % 3), kp_component(swing, i));
        kp_write_lock(writer, &part, 0);
    }
}

static void write_cone(kp_row_writer *writer, const kp_swing_range *range) {
    kp_quat swing = kp_swing_of(kp_relative_rotation(&writer->view));
    float sine = sqrtf(swing.y * swing.y + swing.z * swing.z), angle = 2 * kp_atan2(sine, swing.w);
    float half_y = kp_max(range->half_angles[0], KP_NARROWEST_CONE),
          half_z = kp_max(range->half_angles[1], KP_NARROWEST_CONE);
    kp_vec3 axis = sine > 1e-7f ? kp_v3(0, swing.y / sine, swing.z / sine)
                                : kp_unit_axis(half_y < half_z ? 1 : 2);
    // The ellipse's normal, as its parts along the swing and round the cone.
    kp_vec3 slope = {0, axis.y / (half_y * half_y), axis.z / (half_z * half_z)};
    kp_vec3 normal = kp_normalize(slope);
    float outward = kp_dot(normal, axis), around = normal.z * axis.y - normal.y * axis.z;
    float stretch = sine > 1e-4f ? angle / kp_max(2 * sine * swing.w, 0.02f) : 1;
    kp_vec3 gradient =
        kp_add_scaled(kp_scale(axis, outward), kp_cross(x_axis_of(swing), axis), around * stretch);
    float room = (1 / sqrtf(kp_dot(slope, axis)) - angle) * outward;
    kp_coordinate inside = kp_angle_about(writer, kp_neg(gradient), room);
    float bounciness =
        range->bounciness[0] * normal.y * normal.y + range->bounciness[1] * normal.z * normal.z;
    kp_write_stop(writer, &inside, 0, range->spring, bounciness);
}

kp_coordinate kp_measure_level_swing(kp_row_writer *writer, int axis) {
    kp_vec3 b = x_axis_of(kp_relative_rotation(&writer->view));
    kp_vec3 toward = kp_cross(kp_unit_axis(axis), kp_unit_axis(0));
    kp_coordinate swing =
        kp_angle_about(writer, kp_unit_axis(axis), kp_atan2(kp_dot(b, toward), b.x));
    kp_count_turns(writer, 1, &swing);
    return swing;
}

// The swing about Y or Z as a latitude, which the other swing does not change.
static kp_coordinate measure_latitude(const kp_row_writer *writer, int axis) {
    kp_vec3 b = x_axis_of(kp_relative_rotation(&writer->view));
    kp_vec3 toward = kp_cross(kp_unit_axis(axis), kp_unit_axis(0));
    kp_vec3 across = kp_cross(b, toward);
    float cosine = kp_length(across);
    return kp_angle_about(writer,
                          cosine > 1e-6f ? kp_scale(across, 1 / cosine) : kp_unit_axis(axis),
                          kp_atan2(kp_dot(b, toward), cosine));
}

void kp_write_swing(kp_row_writer *writer, kp_swing_range range) {
    kp_motion *motions = range.motions;
    for (int i = 0; i < 2; i++) {
        if (motions[i] == KP_MOTION_LIMITED && range.half_angles[i] == 0 &&
            range.spring.stiffness == 0) {
            motions[i] = KP_MOTION_LOCKED;
        }
    }
    if (motions[0] == KP_MOTION_LOCKED && motions[1] == KP_MOTION_LOCKED) {
        kp_write_alignment(writer, 0);
        return;
    }
    if (motions[0] == KP_MOTION_LIMITED && motions[1] == KP_MOTION_LIMITED) {
        write_cone(writer, &range);
        return;
    }
    for (int i = 0; i < 2; i++) {
        if (motions[i] == KP_MOTION_FREE) {
            continue;
        }
        kp_coordinate swing = motions[!i] == KP_MOTION_LOCKED
                                  ? kp_measure_level_swing(writer, i + 1)
                                  : measure_latitude(writer, i + 1);
        kp_limit limit = {true, -range.half_angles[i], range.half_angles[i], range.spring,
                          range.bounciness[i]};
        kp_write_limit(writer, &swing,
                       motions[i] == KP_MOTION_LOCKED ? &(kp_limit){.enabled = true} : &limit);
    }
}
