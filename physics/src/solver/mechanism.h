// The direct solver's part in a step. Each stage runs over all the mechanisms.
#pragma once

#include "solver/solver.h"

void kp_run_mechanisms(kp_solver *solver, kp_mechanism_stage stage);

// Moves the whole mechanism that a body is part of. False, and does nothing, if there is none or
// it is joined to something that cannot move with it.
bool kp_shift_mechanism(kp_solver *solver, int slot, kp_vec3 move);
