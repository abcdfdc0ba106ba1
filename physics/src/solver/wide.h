// Floats in SIMD lanes: eight with KP_WIDE_AVX2, four with KP_WIDE_SSE2 or _NEON, or else one.
// Lanes never mix and only exactly rounded operations are used, so all widths give the same bits.
#pragma once

#include <string.h>

#if defined(KP_WIDE_AVX2)
#include <immintrin.h>

#define LANES 8
typedef __m256 wide;
#define wide_all _mm256_set1_ps
#define wide_min _mm256_min_ps
#define wide_max _mm256_max_ps
#define wide_sqrt _mm256_sqrt_ps

// For each lane, `value` > `bound` ? `then` : `otherwise`.
static inline wide wide_if_above(wide value, wide bound, wide then, wide otherwise) {
    return _mm256_blendv_ps(otherwise, then, _mm256_cmp_ps(value, bound, _CMP_GT_OQ));
}

static inline void transpose_halves(wide *m) {
    wide a = _mm256_unpacklo_ps(m[0], m[1]), b = _mm256_unpackhi_ps(m[0], m[1]);
    wide c = _mm256_unpacklo_ps(m[2], m[3]), d = _mm256_unpackhi_ps(m[2], m[3]);
    m[0] = _mm256_shuffle_ps(a, c, 0x44);
    m[1] = _mm256_shuffle_ps(a, c, 0xEE);
    m[2] = _mm256_shuffle_ps(b, d, 0x44);
    m[3] = _mm256_shuffle_ps(b, d, 0xEE);
}

// Each lane reads, or writes, a row of eight floats.
static inline void wide_gather(const float *const rows[LANES], wide columns[8]) {
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        columns[i] = _mm256_loadu2_m128(rows[i + 4], rows[i]);
        columns[i + 4] = _mm256_loadu2_m128(rows[i + 4] + 4, rows[i] + 4);
    }
    transpose_halves(columns);
    transpose_halves(columns + 4);
}

static inline void wide_scatter(float *const rows[LANES], wide columns[8]) {
    transpose_halves(columns);
    transpose_halves(columns + 4);
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        _mm256_storeu2_m128(rows[i + 4], rows[i], columns[i]);
        _mm256_storeu2_m128(rows[i + 4] + 4, rows[i] + 4, columns[i + 4]);
    }
}

#elif defined(KP_WIDE_SSE2)
#include <emmintrin.h>

#define LANES 4
typedef __m128 wide;
#define wide_all _mm_set1_ps
#define wide_min _mm_min_ps
#define wide_max _mm_max_ps
#define wide_sqrt _mm_sqrt_ps

static inline wide wide_if_above(wide value, wide bound, wide then, wide otherwise) {
    wide mask = _mm_cmpgt_ps(value, bound);
    return _mm_or_ps(_mm_and_ps(mask, then), _mm_andnot_ps(mask, otherwise));
}

static inline void transpose(wide *m) {
    _MM_TRANSPOSE4_PS(m[0], m[1], m[2], m[3]);
}

#elif defined(KP_WIDE_NEON)
#include <arm_neon.h>

#define LANES 4
typedef float32x4_t wide;
#define wide_all vdupq_n_f32
#define wide_sqrt vsqrtq_f32

static inline wide wide_if_above(wide value, wide bound, wide then, wide otherwise) {
    return vbslq_f32(vcgtq_f32(value, bound), then, otherwise);
}

// NEON's own minimum and maximum treat NaN and the sign of zero differently from the others'.
static inline wide wide_min(wide a, wide b) {
    return wide_if_above(b, a, a, b);
}

static inline wide wide_max(wide a, wide b) {
    return wide_if_above(a, b, a, b);
}

static inline void transpose(wide *m) {
    float32x4x2_t even = vzipq_f32(m[0], m[2]), odd = vzipq_f32(m[1], m[3]);
    m[0] = vzip1q_f32(even.val[0], odd.val[0]);
    m[1] = vzip2q_f32(even.val[0], odd.val[0]);
    m[2] = vzip1q_f32(even.val[1], odd.val[1]);
    m[3] = vzip2q_f32(even.val[1], odd.val[1]);
}

#else
#include <karmic/physics/math.h>

#define LANES 1
typedef float wide;
#define wide_all(value) ((float)(value))
#define wide_min kp_min
#define wide_max kp_max
#define wide_sqrt sqrtf

static inline wide wide_if_above(wide value, wide bound, wide then, wide otherwise) {
    return value > bound ? then : otherwise;
}

static inline void wide_gather(const float *const rows[LANES], wide columns[8]) {
    memcpy(columns, rows[0], 8 * sizeof(float));
}

static inline void wide_scatter(float *const rows[LANES], const wide columns[8]) {
    memcpy(rows[0], columns, 8 * sizeof(float));
}
#endif

#if LANES == 4
static inline void wide_gather(const float *const rows[LANES], wide columns[8]) {
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        memcpy(&columns[i], rows[i], sizeof(wide));
        memcpy(&columns[i + 4], rows[i] + 4, sizeof(wide));
    }
    transpose(columns);
    transpose(columns + 4);
}

static inline void wide_scatter(float *const rows[LANES], wide columns[8]) {
    transpose(columns);
    transpose(columns + 4);
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        memcpy(rows[i], &columns[i], sizeof(wide));
        memcpy(rows[i] + 4, &columns[i + 4], sizeof(wide));
    }
}
#endif

#define WIDE_INLINE static inline __attribute__((always_inline))

typedef struct wide3 {
    wide x, y, z;
} wide3;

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

// `rotation` is the four columns of a quaternion.
WIDE_INLINE wide3 wide3_rotate(const wide *rotation, wide3 v) {
    wide3 axis = wide3_at(rotation), t = wide3_cross(axis, wide3_add(v, v));
    return wide3_add(wide3_add_scaled(v, t, rotation[3]), wide3_cross(axis, t));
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
