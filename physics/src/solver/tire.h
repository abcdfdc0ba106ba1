// How a tyre grips where it touches.
#pragma once

#include "world/state.h"

// Along two tangents, of which the first is the way that it rolls.
typedef struct kp_tread {
    kp_vec3 tangent;
    float grip;      // multiplies the patch's friction
    float shares[2]; // of that grip
    float slips[2];  // the speed of sliding for each newton
} kp_tread;

kp_tread kp_tread_of(const kp_body *wheel, kp_vec3 normal);
