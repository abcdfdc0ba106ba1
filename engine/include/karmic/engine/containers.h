// Growable arrays.
#pragma once

// The field of a KE_DYNAMIC property. `items` comes from malloc.
#define KE_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        int count, capacity;                                                                       \
    }
