// The direct solver's part in a step. Each stage runs over all the mechanisms.
#pragma once

#include "solver/solver.h"

typedef enum kp_mechanism_stage {
    KP_MECHANISM_LOAD,
    // Lends the bodies the last substep's impulses, so that coloured contacts see the joints' load.
    KP_MECHANISM_WARM_START,
    KP_MECHANISM_SOLVE, // and move
    KP_MECHANISM_STORE,
} kp_mechanism_stage;

void kp_run_mechanisms(kp_solver *solver, kp_mechanism_stage stage);

// Moves the whole mechanism that a body is part of. False, and does nothing, if there is none or
// it is joined to something that cannot move with it.
bool kp_shift_mechanism(kp_solver *solver, int slot, kp_vec3 move);
