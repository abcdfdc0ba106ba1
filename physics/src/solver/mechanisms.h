// Groups constraints into mechanisms, and splits each into its core, trees and anchors. See plan.h.
// What a mechanism gets depends on its own constraints alone.
#pragma once

#include "solver/solver.h"

bool kp_find_mechanisms(kp_solver *solver);
