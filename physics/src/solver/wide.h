// Floats in SIMD lanes: eight with KP_WIDE_AVX2, four with KP_WIDE_SSE2 or _NEON, or else one.
// Lanes never mix and only exactly rounded operations are used, so all widths give the same bits.
// Comparing two gives a wide_mask, and masks combine with & and |.
#pragma once

#include "core/sanitized.h"

#include <karmic/physics/math.h>

#include <string.h>

#if defined(KP_WIDE_AVX2)
#include <immintrin.h>

#define LANES 8
typedef float wide __attribute__((vector_size(32)));
#define wide_all(value) ((wide)_mm256_set1_ps(value))
#define wide_min _mm256_min_ps
#define wide_max _mm256_max_ps
#define wide_sqrt _mm256_sqrt_ps
#define wide_abs(value) _mm256_andnot_ps(wide_all(-0.0f), value)
#define wide_not(mask) (~(mask))
typedef int wide_mask __attribute__((vector_size(32)));

static inline wide wide_select(wide_mask mask, wide then, wide otherwise) {
    return _mm256_blendv_ps(otherwise, then, (wide)mask);
}

static inline bool wide_any(wide_mask mask) {
    return _mm256_movemask_ps((wide)mask);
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
typedef float wide __attribute__((vector_size(16)));
#define wide_all(value) ((wide)_mm_set1_ps(value))
#define wide_min _mm_min_ps
#define wide_max _mm_max_ps
#define wide_sqrt _mm_sqrt_ps
#define wide_abs(value) _mm_andnot_ps(wide_all(-0.0f), value)
#define wide_not(mask) (~(mask))
typedef int wide_mask __attribute__((vector_size(16)));

static inline wide wide_select(wide_mask mask, wide then, wide otherwise) {
    return _mm_or_ps(_mm_and_ps((wide)mask, then), _mm_andnot_ps((wide)mask, otherwise));
}

static inline bool wide_any(wide_mask mask) {
    return _mm_movemask_ps((wide)mask);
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
#define wide_abs vabsq_f32
#define wide_not(mask) (~(mask))
typedef int wide_mask __attribute__((vector_size(16)));

static inline wide wide_select(wide_mask mask, wide then, wide otherwise) {
    return vbslq_f32((uint32x4_t)mask, then, otherwise);
}

static inline bool wide_any(wide_mask mask) {
    return vmaxvq_u32((uint32x4_t)mask);
}

// NEON's own minimum and maximum treat NaN and the sign of zero differently from the others'.
static inline wide wide_min(wide a, wide b) {
    return wide_select(a < b, a, b);
}

static inline wide wide_max(wide a, wide b) {
    return wide_select(a > b, a, b);
}

static inline void transpose(wide *m) {
    float32x4x2_t even = vzipq_f32(m[0], m[2]), odd = vzipq_f32(m[1], m[3]);
    m[0] = vzip1q_f32(even.val[0], odd.val[0]);
    m[1] = vzip2q_f32(even.val[0], odd.val[0]);
    m[2] = vzip1q_f32(even.val[1], odd.val[1]);
    m[3] = vzip2q_f32(even.val[1], odd.val[1]);
}

#else
#define LANES 1
typedef float wide;
#define wide_all(value) ((float)(value))
#define wide_min kp_min
#define wide_max kp_max
#define wide_sqrt sqrtf
#define wide_abs fabsf
#define wide_not(mask) (!(mask))
typedef int wide_mask;

static inline wide wide_select(wide_mask mask, wide then, wide otherwise) {
    return mask ? then : otherwise;
}

static inline bool wide_any(wide_mask mask) {
    return mask;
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

// With a sanitizer's checks in it, code that is laid out flat takes many minutes to compile.
#if defined(KP_SANITIZED) || !defined(__OPTIMIZE__)
#define WIDE_INLINE static inline
#define UNROLLED for
#else
#define WIDE_INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 8") for
#endif

// One lane's float.
#define LANE(value, lane) (((float *)&(value))[lane])

// For each lane, `value` > `bound` ? `then` : `otherwise`.
WIDE_INLINE wide wide_if_above(wide value, wide bound, wide then, wide otherwise) {
    return wide_select(value > bound, then, otherwise);
}

WIDE_INLINE wide wide_only(wide_mask mask, wide value) {
    return wide_select(mask, value, wide_all(0));
}

WIDE_INLINE wide_mask wide_every(bool set) {
    return wide_all(set ? 1.0f : 0.0f) > 0.0f;
}

WIDE_INLINE wide_mask wide_has_bit(const int numbers[LANES], int bit) {
    wide_mask lanes;
    memcpy(&lanes, numbers, sizeof lanes);
    return (lanes & bit) != 0;
}

WIDE_INLINE bool wide_has(wide_mask mask, int lane) {
    int lanes[LANES];
    memcpy(lanes, &mask, sizeof lanes);
    return lanes[lane];
}

// The eight floats that lie `offset` bytes into each lane's record.
WIDE_INLINE void wide_gather_at(const void *const records[LANES], size_t offset, wide columns[8]) {
    const float *rows[LANES];
    UNROLLED(int lane = 0; lane < LANES; lane++) {
        rows[lane] = (const float *)((const char *)records[lane] + offset);
    }
    wide_gather(rows, columns);
}

// Both take the rows that lie `stride` bytes apart from `first`, by their numbers.
WIDE_INLINE void wide_load(const void *first, size_t stride, const int numbers[LANES],
                           wide columns[8]) {
    const float *rows[LANES];
    UNROLLED(int lane = 0; lane < LANES; lane++) {
        rows[lane] = (const float *)((const char *)first + stride * numbers[lane]);
    }
    wide_gather(rows, columns);
}

WIDE_INLINE void wide_store(void *first, size_t stride, const int numbers[LANES], wide columns[8]) {
    float *rows[LANES];
    UNROLLED(int lane = 0; lane < LANES; lane++) {
        rows[lane] = (float *)((char *)first + stride * numbers[lane]);
    }
    wide_scatter(rows, columns);
}
