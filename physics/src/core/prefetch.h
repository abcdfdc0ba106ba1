// Asks for memory that a loop is about to need. Records here are long and far apart, which the
// processor does not foresee.
#pragma once

#include <stddef.h>

static inline __attribute__((always_inline)) void kp_prefetch(const void *start, size_t size) {
#pragma GCC unroll 8
    for (size_t at = 0; at < size - 1; at += 64) {
        __builtin_prefetch((const char *)start + at);
    }
    __builtin_prefetch((const char *)start + size - 1);
}
