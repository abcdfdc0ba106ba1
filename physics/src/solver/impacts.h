// Bounces and hit events, after the substeps have stopped the bodies at the surface.
#pragma once

#include "solver/solver.h"

void kp_resolve_impacts(kp_solver *solver);
