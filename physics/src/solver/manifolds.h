// The step's list of manifolds: the patches of awake contacts that have a dynamic body.
#pragma once

#include "solver/solver.h"

bool kp_list_manifolds(kp_solver *solver);
