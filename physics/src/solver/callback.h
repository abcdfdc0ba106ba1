// The host's substep callback, and what the calls that it makes do to a solve that is under way.
#pragma once

#include "solver/solver.h"

bool kp_prepare_callback(kp_solver *solver);
void kp_run_callback(kp_solver *solver, int substep);
// After the step: wakes the sleepers that the callback pushed.
void kp_wake_roused(kp_solver *solver);

// The body as it is part way through the step.
void kp_read_midstep(const kp_world *world, int index, kp_body_state *state);
// An impulse, or a force for this substep, about the centre of mass.
kp_result kp_push_midstep(kp_world *world, int index, kp_vec3 linear, kp_vec3 angular,
                          bool at_once);
void kp_set_velocity_midstep(kp_world *world, int index, kp_vec3 velocity, kp_vec3 spin);
void kp_wake_midstep(kp_world *world, int index);
