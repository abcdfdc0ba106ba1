// Vectors and rotations in SIMD lanes. Each rounds as its namesake in math.h does.
#pragma once

#include "solver/wide.h"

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
    return kp_v3(LANE(v->x, lane), LANE(v->y, lane), LANE(v->z, lane));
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
