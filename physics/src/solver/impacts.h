// Bounces and hit events, after the substeps have stopped the bodies at the surface.
#pragma once

#include "solver/solver.h"

// A blow runs along a row of balls one pair at a time. Solved together they would all recoil, so
// bouncy points that share a body are met one by one at the start of each substep.
bool kp_list_shock_carriers(kp_solver *solver);
void kp_pass_shocks(kp_solver *solver);

void kp_resolve_impacts(kp_solver *solver);
