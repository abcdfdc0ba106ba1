// Numbers in SIMD lanes. Code written over them is a kernel: one source, compiled once for each
// instruction set. Comparing two numbers gives a wide_mask, and masks combine with & and |.
//
// Every width gives the same bits, because only exactly rounded operations are used and no lane
// depends on another. Work that only some lanes need is masked, and is skipped only where it would
// add or subtract zeros. That can change the sign of a zero, so no code may look at that sign.
#pragma once

#include "core/sanitized.h"
#include "lanes/instructions.h"

#include <karmic/physics/math.h>

#include <string.h>

// Each kernel has its own copy of a function, under its own name. Plain code gets one float lane.
#ifndef KP_KERNEL
#define KP_KERNEL scalar
#endif
#define KP_JOIN_NAME(name, kernel) name##_##kernel
#define KP_NAME_IN(name, kernel) KP_JOIN_NAME(name, kernel)
#define KP_KERNEL_NAME(name) KP_NAME_IN(name, KP_KERNEL)

// With a sanitizer's checks in it, code that is laid out flat takes many minutes to compile.
#if defined(KP_SANITIZED) || !defined(__OPTIMIZE__)
#define WIDE_INLINE static inline
#define UNROLLED for
#else
#define WIDE_INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 24") for
#endif

#define FOR_LANES(lane, set)                                                                       \
    for (unsigned left_ = (set), (lane) = 0; left_ && ((lane) = __builtin_ctz(left_), true);       \
         left_ &= left_ - 1)

WIDE_INLINE lane_set lane_bit(int lane, bool set) {
    return (lane_set)((unsigned)set << lane);
}

WIDE_INLINE bool wide_any(wide_mask mask) {
    return lanes_of(mask);
}

WIDE_INLINE wide_mask wide_every(bool set) {
    return mask_of(set ? EVERY_LANE : 0);
}

// For each lane, `value` > `bound` ? `then` : `otherwise`.
WIDE_INLINE wide wide_if_above(wide value, wide bound, wide then, wide otherwise) {
    return wide_select(value > bound, then, otherwise);
}

// `then` in those lanes, and `otherwise` in the rest.
WIDE_INLINE wide wide_in(lane_set lanes, wide then, wide otherwise) {
    return wide_select(mask_of(lanes), then, otherwise);
}

// As it would come back from a table of floats.
WIDE_INLINE wide wide_as_stored(wide value) {
#if defined(KP_WIDE_DOUBLE)
    // Volatile, as gcc 12's vectoriser drops a conversion to float and back.
#if LANES > 1
    typedef float narrow __attribute__((vector_size(LANES * sizeof(float))));
    volatile narrow stored = __builtin_convertvector(value, narrow);
    value = __builtin_convertvector(stored, wide);
#else
    volatile float stored = (float)value;
    value = stored;
#endif
#endif
    return value;
}

// The eight floats that lie `offset` bytes into each lane's record.
WIDE_INLINE void wide_gather_at(const void *const records[LANES], size_t offset, wide columns[8]) {
    const float *rows[LANES];
    UNROLLED(int lane = 0; lane < LANES; lane++) {
        rows[lane] = (const float *)((const char *)records[lane] + offset);
    }
    wide_gather(rows, columns);
}

WIDE_INLINE void wide_scatter_at(void *const records[LANES], size_t offset, wide columns[8]) {
    float *rows[LANES];
    UNROLLED(int lane = 0; lane < LANES; lane++) {
        rows[lane] = (float *)((char *)records[lane] + offset);
    }
    wide_scatter(rows, columns);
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

// Row 0 is never written, so that idle lanes can name it.
WIDE_INLINE void wide_store(void *first, size_t stride, const int numbers[LANES], wide columns[8]) {
    float nowhere[8], *rows[LANES];
    UNROLLED(int lane = 0; lane < LANES; lane++) {
        rows[lane] = numbers[lane] ? (float *)((char *)first + stride * numbers[lane]) : nowhere;
    }
    wide_scatter(rows, columns);
}

// Which of several things each lane takes, as a list of the things that some lane does.
typedef struct lane_choice {
    int count;
    struct lane_pick {
        int which;
        lane_set lanes;
    } picks[LANES];
} lane_choice;

WIDE_INLINE void choose_in_lane(lane_choice *choice, int lane, int which) {
    int at = 0;
    while (at < choice->count && choice->picks[at].which != which) {
        at++;
    }
    if (at == choice->count) {
        choice->picks[choice->count++] = (struct lane_pick){which, 0};
    }
    choice->picks[at].lanes |= lane_bit(lane, true);
}

// The `count` numbers that each lane has chosen, from records that lie `stride` bytes apart. They
// are read in place if the lanes agree. A lane that has chosen nothing gets the first pick's.
WIDE_INLINE const wide *read_chosen(const lane_choice *choice, const void *first, size_t stride,
                                    size_t size, wide *blend) {
    const int count = (int)(size / sizeof(wide));
    const wide *from = (const wide *)((const char *)first + stride * choice->picks[0].which);
    for (int p = 1; p < choice->count; p++) {
        const wide *other = (const wide *)((const char *)first + stride * choice->picks[p].which);
        wide_mask lanes = mask_of(choice->picks[p].lanes);
        UNROLLED(int i = 0; i < count; i++) {
            blend[i] = wide_select(lanes, other[i], from[i]);
        }
        from = blend;
    }
    return from;
}

// `values` must be zero in a lane that has chosen nothing.
WIDE_INLINE void add_to_chosen(const lane_choice *choice, void *first, size_t stride, size_t size,
                               const wide *values) {
    const int count = (int)(size / sizeof(wide));
    if (choice->count == 1) {
        wide *to = (wide *)((char *)first + stride * choice->picks[0].which);
        UNROLLED(int i = 0; i < count; i++) {
            to[i] += values[i];
        }
        return;
    }
    for (int p = 0; p < choice->count; p++) {
        wide *to = (wide *)((char *)first + stride * choice->picks[p].which);
        wide_mask lanes = mask_of(choice->picks[p].lanes);
        UNROLLED(int i = 0; i < count; i++) {
            to[i] += wide_only(lanes, values[i]);
        }
    }
}
