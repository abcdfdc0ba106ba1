#include "object/rotator.h"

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

typedef float floats __attribute__((vector_size(16)));
typedef int32_t ints __attribute__((vector_size(16)));

static floats choose(ints mask, floats if_set, floats otherwise) {
    return (floats)((mask & (ints)if_set) | (~mask & (ints)otherwise));
}

// The angles of four directions at once, in whole RU.
static inline ints angles_of(floats y, floats x) {
    const floats none = {0}, one = none + 1;
    floats across = (floats)((ints)x & INT32_MAX), up = (floats)((ints)y & INT32_MAX);
    ints steep = up > across;
    floats longer = choose(steep, up, across);
    floats slope = choose(steep, across, up) / choose(longer > 0, longer, one);
    // Abramowitz and Stegun's 4.4.49, which is within 2e-8 of the arctangent from 0 to 1.
    floats s = slope * slope, s2 = s * s, s4 = s2 * s2;
    floats low = (1 - 0.3333314528f * s) + (0.1999355085f - 0.1420889944f * s) * s2;
    floats high = (0.1065626393f - 0.0752896400f * s) + (0.0429096138f - 0.0161657367f * s) * s2;
    floats angle = slope * (low + (high + 0.0028662257f * s4) * s4) * (1 / KE_RADIANS_PER_RU);
    angle = choose(steep, KE_RU_PER_TURN / 4.0f - angle, angle);
    angle = choose(x < 0, KE_RU_PER_TURN / 2.0f - angle, angle);
    // Half a turn is always positive, and stands for NaN too.
    ints in_range = angle < 32767.5f;
    floats rounded = choose(y < 0, -angle - 0.5f, angle + 0.5f);
    return __builtin_convertvector(choose(in_range, rounded, none + KE_RU_PER_TURN / 2.0f), ints);
}

void ke_four_quats_to_rotators(const kp_quat rotations[4], ke_rotator rotators[4]) {
    const kp_quat *q = rotations;
    floats x = {q[0].x, q[1].x, q[2].x, q[3].x}, y = {q[0].y, q[1].y, q[2].y, q[3].y};
    floats z = {q[0].z, q[1].z, q[2].z, q[3].z}, w = {q[0].w, q[1].w, q[2].w, q[3].w};
    // The turned axes.
    floats xx = 1 - 2 * (y * y + z * z), xy = 2 * (x * y + w * z), xz = 2 * (x * z - w * y);
    floats yx = 2 * (x * y - w * z), yy = 1 - 2 * (x * x + z * z);
    floats zx = 2 * (x * z + w * y), zy = 2 * (y * z - w * x);
    floats flat = xx * xx + xy * xy;
    flat = (floats){sqrtf(flat[0]), sqrtf(flat[1]), sqrtf(flat[2]), sqrtf(flat[3])};
    // Pointing straight up or down, yaw and roll are the same turn.
    ints upright = flat < 3e-5f;
    ints pitch = angles_of(xz, flat);
    ints yaw = angles_of(choose(upright, -yx, xy), choose(upright, yy, xx));
    // Roll is measured from the yaw found, so that near the poles their errors cancel.
    ints roll = angles_of(zy * xx - zx * xy, yy * xx - yx * xy) & ~upright;
    for (int i = 0; i < 4; i++) {
        rotators[i] = (ke_rotator){pitch[i], yaw[i], roll[i]};
    }
}

ke_rotator ke_quat_to_rotator(kp_quat rotation) {
    ke_rotator rotators[4];
    ke_four_quats_to_rotators((kp_quat[]){rotation, rotation, rotation, rotation}, rotators);
    return rotators[0];
}
