// Boxes along the axes.
#pragma once

#include <karmic/physics/math.h>

static inline kp_aabb kp_aabb_union(kp_aabb a, kp_aabb b) {
    return (kp_aabb){kp_vmin(a.min, b.min), kp_vmax(a.max, b.max)};
}

static inline kp_aabb kp_aabb_grow(kp_aabb box, float margin) {
    kp_vec3 all = {margin, margin, margin};
    return (kp_aabb){kp_sub(box.min, all), kp_add(box.max, all)};
}

// All that the box covers as it travels.
static inline kp_aabb kp_aabb_sweep(kp_aabb box, kp_vec3 travel) {
    return kp_aabb_union(box, (kp_aabb){kp_add(box.min, travel), kp_add(box.max, travel)});
}

static inline bool kp_aabb_overlap(kp_aabb a, kp_aabb b) {
    return (a.min.x <= b.max.x) & (b.min.x <= a.max.x) & (a.min.y <= b.max.y) &
           (b.min.y <= a.max.y) & (a.min.z <= b.max.z) & (b.min.z <= a.max.z);
}

static inline bool kp_aabb_contains(kp_aabb outer, kp_aabb inner) {
    return (outer.min.x <= inner.min.x) & (inner.max.x <= outer.max.x) &
           (outer.min.y <= inner.min.y) & (inner.max.y <= outer.max.y) &
           (outer.min.z <= inner.min.z) & (inner.max.z <= outer.max.z);
}

static inline kp_vec3 kp_aabb_center(kp_aabb box) {
    return kp_scale(kp_add(box.min, box.max), 0.5f);
}

static inline kp_vec3 kp_aabb_half_extents(kp_aabb box) {
    return kp_scale(kp_sub(box.max, box.min), 0.5f);
}

static inline float kp_aabb_half_area(kp_aabb box) {
    kp_vec3 size = kp_sub(box.max, box.min);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}
