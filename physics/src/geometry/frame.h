// A pose with its rotation as a matrix, for moving many points.
#pragma once

#include "core/aabb.h"

typedef struct kp_frame {
    kp_mat3 axes;
    kp_vec3 origin;
} kp_frame;

static inline kp_frame kp_frame_at(kp_vec3 origin) {
    return (kp_frame){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, origin};
}

static inline kp_frame kp_frame_of(kp_pose pose) {
    return (kp_frame){kp_mat3_from_quat(pose.rotation), pose.position};
}

static inline kp_vec3 kp_frame_turn(const kp_frame *frame, kp_vec3 local) {
    return kp_mat3_apply(frame->axes, local);
}

static inline kp_vec3 kp_frame_unturn(const kp_frame *frame, kp_vec3 v) {
    return kp_v3(kp_dot(frame->axes.x, v), kp_dot(frame->axes.y, v), kp_dot(frame->axes.z, v));
}

static inline kp_vec3 kp_frame_place(const kp_frame *frame, kp_vec3 local) {
    return kp_add(kp_frame_turn(frame, local), frame->origin);
}

static inline kp_vec3 kp_frame_unplace(const kp_frame *frame, kp_vec3 point) {
    return kp_frame_unturn(frame, kp_sub(point, frame->origin));
}

static inline kp_frame kp_frame_mul(const kp_frame *parent, const kp_frame *local) {
    return (kp_frame){kp_mat3_mul(parent->axes, local->axes),
                      kp_frame_place(parent, local->origin)};
}

static inline kp_mat3 kp_mat3_abs(kp_mat3 m) {
    return (kp_mat3){kp_vabs(m.x), kp_vabs(m.y), kp_vabs(m.z)};
}

static inline kp_aabb kp_aabb_around(kp_vec3 center, kp_vec3 half) {
    return (kp_aabb){kp_sub(center, half), kp_add(center, half)};
}

static inline kp_aabb kp_aabb_include(kp_aabb box, kp_vec3 point) {
    return (kp_aabb){kp_vmin(box.min, point), kp_vmax(box.max, point)};
}

static inline kp_aabb kp_frame_place_box(const kp_frame *frame, kp_aabb box) {
    return kp_aabb_around(kp_frame_place(frame, kp_aabb_center(box)),
                          kp_mat3_apply(kp_mat3_abs(frame->axes), kp_aabb_half_extents(box)));
}

static inline float kp_largest(kp_vec3 v) {
    return kp_max(kp_max(v.x, v.y), v.z);
}

static inline float kp_smallest(kp_vec3 v) {
    return kp_min(kp_min(v.x, v.y), v.z);
}

// The part of `v` at right angles to a unit vector.
static inline kp_vec3 kp_reject(kp_vec3 v, kp_vec3 unit) {
    return kp_add_scaled(v, unit, -kp_dot(v, unit));
}
