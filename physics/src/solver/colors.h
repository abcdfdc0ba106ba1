// Lists the step's manifolds, and sorts them into colours that SIMD lanes and threads can share.
#pragma once

#include "solver/solver.h"

bool kp_list_manifolds(kp_solver *solver);
bool kp_color_manifolds(kp_solver *solver);
// Runs a stage over the bundles, colour by colour.
void kp_run_contact_stage(kp_solver *solver, kp_contact_stage stage);
