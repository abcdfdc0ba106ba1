// Weighs what presses on each body, for promotion and for ballast to act on.
#pragma once

#include "solver/solver.h"

// Returns the least gap of its points, and sets the fastest that one closes, or 0.
float kp_measure_approach(const kp_world *world, const kp_solver_manifold *manifold,
                          float *closing);
// Fills in `solver->loads`. False when memory has run out.
bool kp_weigh_loads(kp_solver *solver);
