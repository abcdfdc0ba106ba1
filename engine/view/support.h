// Small things that the whole view library uses.
#pragma once

#include <karmic/view/window.h>

#include <stddef.h>
#include <stdint.h>

// Fills in the error, if there is one to fill.
__attribute__((format(printf, 2, 3))) void kv_fail(kv_error *error, const char *format, ...);

#define KV_LIST(type)                                                                              \
    struct {                                                                                       \
        type *items;                                                                               \
        int count, capacity;                                                                       \
    }

// `items` is the address of a list's pointer. On failure the list is as it was.
bool kv_reserve(void *items, int *capacity, int wanted, size_t item_size);

#define KV_RESERVE(list, wanted)                                                                   \
    kv_reserve(&(list).items, &(list).capacity, wanted, sizeof *(list).items)
// Appends a value, and is false if memory is short.
#define KV_PUSH(list, ...)                                                                         \
    (KV_RESERVE(list, (list).count + 1) && ((list).items[(list).count++] = (__VA_ARGS__), true))

// Carries a hash on over more bytes. It tells contents apart, and is never stored.
uint64_t kv_hash(uint64_t hash, const void *bytes, size_t size);

// The unit vector square to `along` that is nearest to `across`. Carried from ring to ring, it
// keeps a tube from twisting.
static inline kp_vec3 kv_carry_across(kp_vec3 across, kp_vec3 along) {
    across = kp_add_scaled(across, along, -kp_dot(across, along));
    return kp_length(across) > 0.1f ? kp_normalize(across) : kp_perpendicular(along);
}
