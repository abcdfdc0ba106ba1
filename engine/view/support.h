// Small things that the whole view library uses.
#pragma once

#include <karmic/engine/containers.h>
#include <karmic/view/window.h>

#include <stddef.h>
#include <stdint.h>

// Fills in the error, if there is one to fill.
__attribute__((format(printf, 2, 3))) void kv_fail(kv_error *error, const char *format, ...);

// The unit vector square to `along` that is nearest to `across`. Carried from ring to ring, it
// keeps a tube from twisting.
static inline kp_vec3 kv_carry_across(kp_vec3 across, kp_vec3 along) {
    across = kp_add_scaled(across, along, -kp_dot(across, along));
    return kp_length(across) > 0.1f ? kp_normalize(across) : kp_perpendicular(along);
}
