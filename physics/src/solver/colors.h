// Sorts the step's manifolds into colours that SIMD lanes and threads can share.
#pragma once

#include "solver/solver.h"

// The colour of something between two slots, of which 0 stands for what cannot move. That takes a
// late colour, as in Box3D, so that it has the last word and nothing is pushed into the ground.
int kp_take_color(uint64_t *used, int a, int b);
// Loops over the bundles of one colour.
void kp_run_color(kp_solver *solver, int color, int bundles, kp_loop_fn *loop, void *context);

bool kp_color_manifolds(kp_solver *solver);
// Runs a stage over the bundles, colour by colour.
void kp_run_contact_stage(kp_solver *solver, kp_contact_stage stage);
