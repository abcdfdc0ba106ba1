// Sorts the step's manifolds into colours that SIMD lanes and threads can share.
#pragma once

#include "solver/solver.h"

bool kp_color_manifolds(kp_solver *solver);
// Runs a stage over the bundles, colour by colour.
void kp_run_contact_stage(kp_solver *solver, kp_contact_stage stage);
