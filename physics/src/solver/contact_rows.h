// A manifold as rows, for the direct solver: its points as stops, then its friction.
#pragma once

#include "solver/solver.h"

int kp_contact_row_count(const kp_patch *patch);
// Whichever of its bodies is a tyre, or NULL.
const kp_body *kp_tire_of(const kp_world *world, const kp_solver_manifold *manifold);
// `memory` gets the patch's last impulses.
void kp_load_contact_rows(const kp_solver *solver, const kp_solver_manifold *manifold, kp_row *rows,
                          kp_row_memory *memory, float gaps[KP_MANIFOLD_POINTS]);
// Brings the stops' errors up to date, given those at the start of the step.
void kp_update_contact_rows(const kp_solver *solver, const kp_solver_manifold *manifold,
                            kp_row *rows, const float gaps[KP_MANIFOLD_POINTS]);
// Hands a substep's impulses to the patch.
void kp_store_contact_rows(const kp_solver *solver, const kp_solver_manifold *manifold,
                           const kp_row *rows, const kp_row_memory *memory);
