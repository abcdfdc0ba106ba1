// Lends mass to bodies that soft contacts would let be crushed. The method is in ballast.c.
#pragma once

#include "solver/solver.h"

// Between two flat faces a body's inertia grows this many times sooner than its mass, since a
// column tilts long before it sinks.
#define KP_TILT_GAIN 16.0f

// The squeeze, in newtons for each kilogram, that a body at rest bears with no ballast.
static inline float kp_bearable_load(const kp_solver *solver) {
    const float sinking = 1.8f; // millimetres
    return sinking * solver->load_per_millimetre;
}

// Changes the solver's masses and velocities, and nothing of the world's.
void kp_add_ballast(kp_solver *solver);
// Once the step can no longer fail, has the bodies and their contacts remember it.
void kp_keep_ballast(kp_solver *solver);
