// Nets: joints with too many loops to be solved directly, as in cloth or a welded wall. They are
// coloured and iterated as contacts are, a joint to each SIMD lane. See kernel/nets.c.
#pragma once

#include "solver/solver.h"

// Marks their bodies as touched.
bool kp_plan_nets(kp_solver *solver, bool changed);
void kp_unload_idle_welds(kp_solver *solver);
void kp_run_nets(kp_solver *solver, kp_net_stage stage);
