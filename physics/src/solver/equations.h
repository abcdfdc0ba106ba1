// From a mechanism's bodies and rows to the equations of a substep.
#pragma once

#include "solver/workspace.h"

// Works out the stiffening that the remembered impulses ask for. With `again`, it only ever adds
// to it, and returns whether the masses last taken fall well short.
bool kp_stiffen_bodies(kp_workspace *w, bool again);
// Sets the principal axes for the present poses.
void kp_turn_axes(kp_workspace *w);
// Sets the masses that the solver takes.
void kp_weigh_bodies(kp_workspace *w);
// After a change to its mass or moments.
void kp_take_roots(kp_weighed_body *body);
void kp_weigh_rows(kp_workspace *w);
// Sets the goals and bounds, and applies the remembered impulses.
void kp_pose_equations(kp_workspace *w);

// Notes what the next substep needs to know: bounces due, and the masses that springs move.
void kp_take_notes(kp_workspace *w);

static inline bool kp_is_rebounding(const kp_row *row, const kp_row_memory *memory) {
    return row->kind == KP_ROW_STOP && row->bounciness > 0 && memory->note > 0;
}
