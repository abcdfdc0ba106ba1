// KP_ASSERT states an invariant, which no input can break. It is checked unless NDEBUG is defined,
// so in the debug, sanitizer and fuzz builds.
#pragma once

#ifdef NDEBUG
#define KP_ASSERT(condition) ((void)sizeof(!(condition)))
#else
#include <assert.h>
#define KP_ASSERT(condition) assert(condition)
#endif

// A validator returns the first rule that a structure breaks, or NULL. These are its statements.
#define KP_RULE(condition, rule)                                                                   \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            return rule;                                                                           \
        }                                                                                          \
    } while (0)
#define KP_RULES(validation)                                                                       \
    do {                                                                                           \
        const char *broken_rule = (validation);                                                    \
        KP_RULE(!broken_rule, broken_rule);                                                        \
    } while (0)
