// The step's list of manifolds: the patches of awake contacts that have a dynamic body.
#pragma once

#include "solver/solver.h"

bool kp_list_manifolds(kp_solver *solver);
// The body whose tyre decides how the manifold grips, or NULL.
const kp_body *kp_tire_of(const kp_world *world, const kp_solver_manifold *manifold);
