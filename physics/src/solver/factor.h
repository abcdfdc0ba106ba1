// The sparse L D L' factoring of a system's held equations, and solving with it.
#pragma once

#include "solver/workspace.h"

void kp_factor(kp_workspace *w, const kp_system *system);
// Factors, marking as redundant and leaving out each held row that the others already imply.
void kp_factor_independent(kp_workspace *w, const kp_system *system);

// Puts in the unknowns the changes of impulse that meet every held equation.
void kp_solve_held(kp_workspace *w, const kp_system *system, int channel);
void kp_apply_solution(kp_workspace *w, const kp_system *system, int channel);

// The rate that a unit impulse gives an unknown's row, with the rows before it held.
static inline double kp_pivot(const kp_workspace *w, const kp_node *node, int row) {
    return 1 / w->tiles[node->first_tile + (row / KP_TILE) * (node->width + 1)]
                   .m[row % KP_TILE][row % KP_TILE];
}
