// Solves for velocities with every impulse inside its bounds. Rows that would pass a bound are
// fixed at it and leave the factor; fixed rows that then push the wrong way come back.
#pragma once

#include "solver/workspace.h"

// Leaves the system factored for the rows that ended up held.
void kp_solve_bounded(kp_workspace *w, const kp_system *system, bool factored);
