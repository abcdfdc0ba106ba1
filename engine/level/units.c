#include <karmic/engine/units.h>

static kp_quat turn_about(kp_vec3 axis, int32_t angle) {
    // Whole turns go first, since a float would lose the rest among them.
    int32_t within_turn = (int32_t)(((uint32_t)angle + 32768u) & 65535u) - 32768;
    return within_turn ? kp_quat_from_axis_angle(axis, (float)within_turn * KE_RADIANS_PER_RU)
                       : kp_quat_identity();
}

kp_quat ke_rotator_to_quat(ke_rotator rotator) {
    kp_quat yaw = turn_about(kp_v3(0, 0, 1), rotator.yaw);
    kp_quat pitch = turn_about(kp_v3(0, -1, 0), rotator.pitch);
    kp_quat roll = turn_about(kp_v3(-1, 0, 0), rotator.roll);
    return kp_quat_mul(yaw, kp_quat_mul(pitch, roll));
}

static int32_t angle_of(float y, float x) {
    float angle = kp_atan2(y, x) * (1 / KE_RADIANS_PER_RU);
    if (!(fabsf(angle) < 32767.5f)) {
        return KE_RU_PER_TURN / 2;
    }
    return (int32_t)(angle + copysignf(0.5f, angle));
}

ke_rotator ke_quat_to_rotator(kp_quat rotation) {
    kp_mat3 axes = kp_mat3_from_quat(rotation);
    float flat = sqrtf(axes.x.x * axes.x.x + axes.x.y * axes.x.y);
    int32_t pitch = angle_of(axes.x.z, flat);
    if (flat < 3e-5f) {
        // Pointing straight up or down, yaw and roll are the same turn.
        return (ke_rotator){pitch, angle_of(-axes.y.x, axes.y.y), 0};
    }
    // Roll is measured from the yaw found, so that near the poles their errors cancel.
    kp_vec3 unrolled_y = kp_v3(-axes.x.y, axes.x.x, 0);
    return (ke_rotator){pitch, angle_of(axes.x.y, axes.x.x),
                        angle_of(kp_dot(axes.z, unrolled_y), kp_dot(axes.y, unrolled_y))};
}
