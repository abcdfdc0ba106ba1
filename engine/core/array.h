// Growable arrays: KE_ARRAY(type) has items, count and capacity, and starts zeroed. The macros take
// a pointer to one, and evaluate it more than once.
#pragma once

#include "core/memory.h"

#include <karmic/engine/containers.h>
#include <karmic/engine/log.h>

#include <stdint.h>
#include <string.h>

// Returns storage for at least `wanted` items.
void *ke_array_grow(void *items, int *capacity, int wanted, size_t item_size)
    __attribute__((returns_nonnull));
// The same, with the items from *count up to `wanted` zeroed and *count updated.
void *ke_array_set_count(void *items, int *count, int *capacity, int wanted, size_t item_size)
    __attribute__((returns_nonnull));

#define KE_ITEM_SIZE(array) sizeof(__typeof__(*(array)->items))

#define ke_array_reserve(array, wanted)                                                            \
    ((array)->items =                                                                              \
         ke_array_grow((array)->items, &(array)->capacity, (wanted), KE_ITEM_SIZE(array)))

#define ke_array_resize(array, wanted)                                                             \
    ((array)->items = ke_array_set_count((array)->items, &(array)->count, &(array)->capacity,      \
                                         (wanted), KE_ITEM_SIZE(array)))

// The value must not read the array, which may move.
#define ke_array_push(array, ...)                                                                  \
    ((void)ke_array_reserve(array, (array)->count + 1),                                            \
     (void)((array)->items[(array)->count] = (__VA_ARGS__)), (void)(array)->count++)

// Keeps the order of the rest.
#define ke_array_remove(array, index)                                                              \
    ((void)memmove((array)->items + (index), (array)->items + (index) + 1,                         \
                   (size_t)((array)->count - (index)-1) * KE_ITEM_SIZE(array)),                    \
     (void)(array)->count--)

#define ke_array_free(array)                                                                       \
    (free((array)->items), (array)->items = NULL, (void)((array)->count = (array)->capacity = 0))
