// Chooses what the direct solver takes: every joint; the contacts of any light body that a far
// heavier one may press on, which iteration would leave crushed; and those of tall columns.
#pragma once

#include "solver/solver.h"

// Fills in the plan's ties, and marks the chosen manifolds as direct.
bool kp_choose_direct_ties(kp_solver *solver);
// Forgets the impulses of contacts that have just left the direct solver. They held up a load that
// has gone, and iteration could not take them back before they threw the light body.
void kp_unload_demoted(kp_solver *solver);
