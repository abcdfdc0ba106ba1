// cmocka, with the headers it needs first and the assertions it lacks.
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

// Fails on NaN too, which cmocka's own float comparison lets through.
static inline void check_between(double value, double low, double high, const char *text,
                                 const char *file, int line) {
    if (!(value >= low && value <= high)) {
        print_error("%s is %.9g, outside %.9g to %.9g\n", text, value, low, high);
        _fail(file, line);
    }
}

#define assert_between(value, low, high) check_between(value, low, high, #value, __FILE__, __LINE__)
#define assert_near(value, want, slack) assert_between(value, (want) - (slack), (want) + (slack))
#define assert_below(value, high) assert_between(value, -INFINITY, high)
#define assert_above(value, low) assert_between(value, low, INFINITY)

// As assert_true, in a form that tells the static analyser that the test ends here.
#define require(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fail_msg("%s is false", #condition);                                                   \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

// Defines a test that takes no fixture.
#define TEST(name) static void name(void **state __attribute__((unused)))

// The next of a seeded series of numbers in [0, 1).
static inline float random_unit(uint32_t *seed) {
    *seed = *seed * 1664525u + 1013904223u;
    return (float)(*seed >> 8) / 16777216.0f;
}

static inline float random_between(uint32_t *seed, float low, float high) {
    return low + (high - low) * random_unit(seed);
}
