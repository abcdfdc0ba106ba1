// Vectors and rotations in SIMD lanes. Each rounds as its namesake in math.h does.
#pragma once

#include "lanes/wide.h"

typedef struct wide3 {
    wide x, y, z;
} wide3;

typedef struct wide_quat {
    wide x, y, z, w;
} wide_quat;

// Columns, as in kp_mat3.
typedef struct wide_axes {
    wide3 x, y, z;
} wide_axes;

typedef struct wide_motion {
    wide3 linear, angular;
} wide_motion;

typedef struct wide_symmetric {
    wide xx, xy, xz, yy, yz, zz;
} wide_symmetric;

WIDE_INLINE wide3 wide3_at(const wide *columns) {
    return (wide3){columns[0], columns[1], columns[2]};
}

WIDE_INLINE wide3 wide3_add(wide3 a, wide3 b) {
    return (wide3){a.x + b.x, a.y + b.y, a.z + b.z};
}

WIDE_INLINE wide3 wide3_sub(wide3 a, wide3 b) {
    return (wide3){a.x - b.x, a.y - b.y, a.z - b.z};
}

WIDE_INLINE wide3 wide3_scale(wide3 v, wide s) {
    return (wide3){v.x * s, v.y * s, v.z * s};
}

WIDE_INLINE wide3 wide3_add_scaled(wide3 a, wide3 b, wide s) {
    return wide3_add(a, wide3_scale(b, s));
}

WIDE_INLINE wide3 wide3_sub_scaled(wide3 a, wide3 b, wide s) {
    return wide3_sub(a, wide3_scale(b, s));
}

WIDE_INLINE wide wide3_dot(wide3 a, wide3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

WIDE_INLINE wide3 wide3_cross(wide3 a, wide3 b) {
    return (wide3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

WIDE_INLINE wide3 wide3_transform(const wide_symmetric *m, wide3 v) {
    return (wide3){m->xx * v.x + m->xy * v.y + m->xz * v.z, m->xy * v.x + m->yy * v.y + m->yz * v.z,
                   m->xz * v.x + m->yz * v.y + m->zz * v.z};
}

WIDE_INLINE wide3 wide3_clamp_length(wide3 v, wide most) {
    wide length = wide_sqrt(wide3_dot(v, v));
    return wide3_scale(v, wide_min(most / wide_max(length, wide_all(1e-30f)), wide_all(1)));
}

// 0 where there is nothing to invert, as in an empty lane.
WIDE_INLINE wide wide_inverse(wide value) {
    return wide_if_above(value, wide_all(0), wide_all(1) / wide_max(value, wide_all(1e-30f)),
                         wide_all(0));
}

WIDE_INLINE wide3 wide3_zero(void) {
    return (wide3){wide_all(0), wide_all(0), wide_all(0)};
}

WIDE_INLINE wide3 wide3_mul(wide3 a, wide3 b) {
    return (wide3){a.x * b.x, a.y * b.y, a.z * b.z};
}

WIDE_INLINE wide3 wide3_abs(wide3 v) {
    return (wide3){wide_abs(v.x), wide_abs(v.y), wide_abs(v.z)};
}

WIDE_INLINE wide3 wide3_max(wide3 a, wide3 b) {
    return (wide3){wide_max(a.x, b.x), wide_max(a.y, b.y), wide_max(a.z, b.z)};
}

WIDE_INLINE wide wide3_largest(wide3 v) {
    return wide_max(wide_max(v.x, v.y), v.z);
}

WIDE_INLINE wide wide3_length(wide3 v) {
    return wide_sqrt(wide3_dot(v, v));
}

WIDE_INLINE wide3 wide3_select(wide_mask mask, wide3 then, wide3 otherwise) {
    return (wide3){wide_select(mask, then.x, otherwise.x), wide_select(mask, then.y, otherwise.y),
                   wide_select(mask, then.z, otherwise.z)};
}

WIDE_INLINE kp_vec3 wide3_lane(const wide3 *v, int lane) {
    // Adding zero turns -0 into 0: which of them a lane ends with depends on its neighbours.
    return kp_v3((float)LANE(v->x, lane) + 0.0f, (float)LANE(v->y, lane) + 0.0f,
                 (float)LANE(v->z, lane) + 0.0f);
}

WIDE_INLINE wide wide_clamp(wide value, float low, float high) {
    return wide_min(wide_max(value, wide_all(low)), wide_all(high));
}

WIDE_INLINE wide_motion wide_motion_add(wide_motion a, wide_motion b) {
    return (wide_motion){wide3_add(a.linear, b.linear), wide3_add(a.angular, b.angular)};
}

WIDE_INLINE wide_motion wide_motion_sub(wide_motion a, wide_motion b) {
    return (wide_motion){wide3_sub(a.linear, b.linear), wide3_sub(a.angular, b.angular)};
}

WIDE_INLINE wide_motion wide_motion_scale(wide_motion m, wide s) {
    return (wide_motion){wide3_scale(m.linear, s), wide3_scale(m.angular, s)};
}

WIDE_INLINE wide wide_motion_dot(wide_motion a, wide_motion b) {
    return wide3_dot(a.linear, b.linear) + wide3_dot(a.angular, b.angular);
}

WIDE_INLINE wide_motion wide_motion_select(wide_mask mask, wide_motion then,
                                           wide_motion otherwise) {
    return (wide_motion){wide3_select(mask, then.linear, otherwise.linear),
                         wide3_select(mask, then.angular, otherwise.angular)};
}

WIDE_INLINE wide_motion wide_motion_zero(void) {
    return (wide_motion){wide3_zero(), wide3_zero()};
}

WIDE_INLINE wide_quat wide_quat_at(const wide *columns) {
    return (wide_quat){columns[0], columns[1], columns[2], columns[3]};
}

WIDE_INLINE wide_quat wide_quat_select(wide_mask mask, wide_quat then, wide_quat otherwise) {
    return (wide_quat){
        wide_select(mask, then.x, otherwise.x), wide_select(mask, then.y, otherwise.y),
        wide_select(mask, then.z, otherwise.z), wide_select(mask, then.w, otherwise.w)};
}

WIDE_INLINE wide_quat wide_conjugate(wide_quat q) {
    return (wide_quat){-q.x, -q.y, -q.z, q.w};
}

WIDE_INLINE wide_quat wide_quat_mul(wide_quat a, wide_quat b) {
    return (wide_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                       a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
                       a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x,
                       a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

WIDE_INLINE wide3 wide3_rotate(wide_quat q, wide3 v) {
    wide3 axis = {q.x, q.y, q.z}, t = wide3_cross(axis, wide3_add(v, v));
    return wide3_add(wide3_add_scaled(v, t, q.w), wide3_cross(axis, t));
}

WIDE_INLINE wide_axes wide_axes_of(wide_quat q) {
    wide x2 = q.x + q.x, y2 = q.y + q.y, z2 = q.z + q.z;
    wide xx = q.x * x2, yy = q.y * y2, zz = q.z * z2, xy = q.x * y2, xz = q.x * z2, yz = q.y * z2;
    wide wx = q.w * x2, wy = q.w * y2, wz = q.w * z2;
    return (wide_axes){{1.0f - (yy + zz), xy + wz, xz - wy},
                       {xy - wz, 1.0f - (xx + zz), yz + wx},
                       {xz + wy, yz - wx, 1.0f - (xx + yy)}};
}

WIDE_INLINE wide3 wide3_along(const wide_axes *axes, wide3 v) {
    return (wide3){wide3_dot(axes->x, v), wide3_dot(axes->y, v), wide3_dot(axes->z, v)};
}

WIDE_INLINE wide3 wide3_from(const wide_axes *axes, wide3 v) {
    return wide3_add_scaled(wide3_add_scaled(wide3_scale(axes->x, v.x), axes->y, v.y), axes->z,
                            v.z);
}

WIDE_INLINE wide3 wide3_neg(wide3 v) {
    return (wide3){-v.x, -v.y, -v.z};
}

WIDE_INLINE wide3 wide3_only(wide_mask mask, wide3 v) {
    return (wide3){wide_only(mask, v.x), wide_only(mask, v.y), wide_only(mask, v.z)};
}

WIDE_INLINE wide3 wide3_unit(int axis) {
    return (wide3){wide_all(axis == 0), wide_all(axis == 1), wide_all(axis == 2)};
}

WIDE_INLINE wide wide3_part(wide3 v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

// `fallback` where it is shorter than `least`.
WIDE_INLINE wide3 wide3_direction(wide3 v, wide length, float least, wide3 fallback) {
    return wide3_select(length > least, wide3_scale(v, 1.0f / wide_max(length, wide_all(least))),
                        fallback);
}

WIDE_INLINE wide wide_between(wide value, wide low, wide high) {
    return wide_min(wide_max(value, low), high);
}

WIDE_INLINE wide_motion wide_motion_at(const wide *columns) {
    return (wide_motion){wide3_at(columns), wide3_at(columns + 3)};
}

WIDE_INLINE wide_motion wide_motion_add_scaled(wide_motion a, wide_motion b, wide s) {
    return wide_motion_add(a, wide_motion_scale(b, s));
}

WIDE_INLINE wide_motion wide_motion_only(wide_mask mask, wide_motion m) {
    return (wide_motion){wide3_only(mask, m.linear), wide3_only(mask, m.angular)};
}

WIDE_INLINE wide3 wide_point_velocity(wide_motion motion, wide3 arm) {
    return wide3_add(motion.linear, wide3_cross(motion.angular, arm));
}

WIDE_INLINE wide wide_atan2(wide y, wide x) {
    wide small = wide_min(wide_abs(x), wide_abs(y)), large = wide_max(wide_abs(x), wide_abs(y));
    // Past tan(pi / 8) the series is slow, so measure from the diagonal there.
    wide_mask from_diagonal = small > 0.41421356f * large;
    wide t = (small - wide_only(from_diagonal, large)) /
             wide_max(large + wide_only(from_diagonal, small), wide_all(1e-30f));
    wide t2 = t * t, t4 = t2 * t2;
    wide even = 1.0f + t4 * (1.0f / 5 + t4 * (1.0f / 9 + t4 * (1.0f / 13)));
    wide odd = 1.0f / 3 + t4 * (1.0f / 7 + t4 * (1.0f / 11 + t4 * (1.0f / 15)));
    wide angle = t * (even - t2 * odd) + wide_only(from_diagonal, wide_all(KP_PI / 4));
    angle = wide_select(wide_abs(y) > wide_abs(x), KP_PI / 2 - angle, angle);
    angle = wide_select(x < 0.0f, KP_PI - angle, angle);
    return wide_select(y < 0.0f, -angle, angle);
}

// The multiple of a whole turn that is nearest to the angle.
WIDE_INLINE wide wide_whole_turns(wide angle) {
    // Adding this leaves no room for a fraction.
    const real rounder = sizeof(real) == sizeof(float) ? (real)0x1.8p23 : (real)0x1.8p52;
    return ((angle * (0.5f / KP_PI) + rounder) - rounder) * (2 * KP_PI);
}

// The axis times the angle, the shorter way round.
WIDE_INLINE wide3 wide_quat_to_turn(wide_quat q) {
    wide3 axis = {q.x, q.y, q.z};
    wide sine = wide3_length(axis);
    wide scale = wide_if_above(
        sine, wide_all(1e-6f),
        2.0f * wide_atan2(sine, wide_abs(q.w)) / wide_max(sine, wide_all(1e-6f)), wide_all(2));
    return wide3_scale(axis, wide_select(q.w < 0.0f, -scale, scale));
}
