// Four floats at once, in whatever registers the target has. The bits are those of scalar code.
#pragma once

#include <karmic/physics/math.h>

#include <stdint.h>

#ifdef __aarch64__
#include <arm_neon.h>
#endif

typedef float kp_quad __attribute__((vector_size(16)));
typedef int32_t kp_quad_mask __attribute__((vector_size(16)));

typedef struct kp_quad3 {
    kp_quad x, y, z;
} kp_quad3;

static inline kp_quad kp_quad_all(float value) {
    return (kp_quad){value, value, value, value};
}

static inline kp_quad kp_quad_select(kp_quad_mask mask, kp_quad yes, kp_quad no) {
    return (kp_quad)((mask & (kp_quad_mask)yes) | (~mask & (kp_quad_mask)no));
}

static inline kp_quad kp_quad_min(kp_quad a, kp_quad b) {
#ifdef __SSE__
    return __builtin_ia32_minps(a, b);
#else
    return kp_quad_select(a < b, a, b);
#endif
}

static inline kp_quad kp_quad_max(kp_quad a, kp_quad b) {
#ifdef __SSE__
    return __builtin_ia32_maxps(a, b);
#else
    return kp_quad_select(a > b, a, b);
#endif
}

// One bit for each lane that is set.
static inline unsigned kp_quad_bits(kp_quad_mask mask) {
#ifdef __SSE__
    return (unsigned)__builtin_ia32_movmskps((kp_quad)mask);
#elif defined(__aarch64__)
    return (unsigned)vaddvq_s32((int32x4_t)(mask & (kp_quad_mask){1, 2, 4, 8}));
#else
    return (unsigned)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#endif
}

// The first lane that holds the greatest value.
static inline int kp_quad_top_lane(kp_quad values) {
    kp_quad top = kp_quad_max(values, __builtin_shufflevector(values, values, 2, 3, 0, 1));
    top = kp_quad_max(top, __builtin_shufflevector(top, top, 1, 0, 3, 2));
    return __builtin_ctz(kp_quad_bits(values == top) | 8);
}

static inline kp_quad kp_quad_dot(const kp_quad3 *vectors, kp_vec3 v) {
    return vectors->x * v.x + vectors->y * v.y + vectors->z * v.z;
}

static inline kp_quad kp_quad_dots(const kp_quad3 *a, const kp_quad3 *b) {
    return a->x * b->x + a->y * b->y + a->z * b->z;
}

// The points as seen from `origin`.
static inline kp_quad3 kp_quad_from(const kp_quad3 *points, kp_vec3 origin) {
    return (kp_quad3){points->x - origin.x, points->y - origin.y, points->z - origin.z};
}

static inline kp_quad3 kp_quad_along(const kp_quad3 *points, kp_vec3 way, kp_quad lengths) {
    return (kp_quad3){points->x + way.x * lengths, points->y + way.y * lengths,
                      points->z + way.z * lengths};
}

static inline kp_quad3 kp_quad_sub(const kp_quad3 *a, const kp_quad3 *b) {
    return (kp_quad3){a->x - b->x, a->y - b->y, a->z - b->z};
}

static inline kp_quad3 kp_quad_cross(const kp_quad3 *a, kp_vec3 b) {
    return (kp_quad3){a->y * b.z - a->z * b.y, a->z * b.x - a->x * b.z, a->x * b.y - a->y * b.x};
}

static inline kp_quad3 kp_quad_lerp(const kp_quad3 *a, const kp_quad3 *b, kp_quad t) {
    return (kp_quad3){a->x + (b->x - a->x) * t, a->y + (b->y - a->y) * t, a->z + (b->z - a->z) * t};
}

static inline kp_vec3 kp_quad_get(const kp_quad3 *vectors, int lane) {
    return kp_v3(vectors->x[lane], vectors->y[lane], vectors->z[lane]);
}

static inline void kp_quad_set(kp_quad3 *vectors, int lane, kp_vec3 v) {
    vectors->x[lane] = v.x;
    vectors->y[lane] = v.y;
    vectors->z[lane] = v.z;
}

static inline int kp_quad_count(int items) {
    return (items + 3) / 4;
}

// A running search for the greatest of many scores, offered four at a time.
typedef struct kp_quad_search {
    kp_quad best;
    kp_quad_mask group;
} kp_quad_search;

static inline kp_quad_search kp_quad_search_start(void) {
    return (kp_quad_search){kp_quad_all(-INFINITY), {0, 0, 0, 0}};
}

static inline void kp_quad_search_offer(kp_quad_search *search, kp_quad scores, int group) {
    kp_quad_mask better = scores > search->best;
    search->best = kp_quad_max(scores, search->best);
    search->group = (better & group) | (~better & search->group);
}

// Lanes past `count` must repeat the last item.
static inline int kp_quad_search_result(const kp_quad_search *search, int count) {
    int lane = kp_quad_top_lane(search->best);
    int index = 4 * search->group[lane] + lane;
    return index < count ? index : count - 1;
}
