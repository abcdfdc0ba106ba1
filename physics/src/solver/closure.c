#include "solver/closure.h"

#include "solver/bodies.h"
#include "solver/bonds.h"
#include "solver/energy.h"
#include "solver/equations.h"
#include "solver/factor.h"
#include "solver/tuning.h"

#define CONTACT_OVERLAP 2e-4f

enum {
    SWEEPS = 2
};

static bool is_rigid(const kp_workspace *w, int row) {
    return w->rows[row].kind <= KP_ROW_STOP && !w->redundant[row];
}

static float violation(const kp_row *row, float error) {
    return row->kind == KP_ROW_LOCK ? error : kp_min(error, 0);
}

static float rounding_of(const kp_workspace *w, const kp_row *row) {
    return row->is_angle ? 3 * KP_NOISE : w->mechanism->rounding;
}

// Returns the largest turn that the shift asks for.
static float solve_shift(kp_workspace *w) {
    const kp_mechanism *mechanism = w->mechanism;
    for (int sweep = 0; sweep < (mechanism->system_count > 1 ? SWEEPS : 1); sweep++) {
        for (int i = mechanism->system_count - 1; i >= 0; i--) {
            kp_solve_held(w, &w->systems[i], KP_SHIFT);
            kp_apply_solution(w, &w->systems[i], KP_SHIFT);
        }
    }
    float most = 0;
    for (kp_weighed_body *body = w->bodies; body < w->bodies + mechanism->member_count; body++) {
        kp_motion_row shift = kp_unweigh(body, KP_SHIFT);
        body->push = shift.linear;
        body->twist = shift.angular;
        most = kp_max(kp_length_squared(shift.angular), most);
    }
    return sqrtf(most) * w->solver->substep;
}

static void apply_shift(kp_workspace *w, float scale) {
    float time = scale * w->solver->substep;
    for (int i = 0; i < w->mechanism->member_count; i++) {
        kp_displace_body(w->solver, w->members[i].slot, kp_scale(w->bodies[i].push, time),
                         kp_scale(w->bodies[i].twist, time));
    }
}

static float largest_turn(const kp_workspace *w) {
    float most = 0;
    for (int i = 0; i < w->mechanism->member_count; i++) {
        most = kp_max(most,
                      kp_length_squared(w->solver->velocities.items[w->members[i].slot].angular));
    }
    return sqrtf(most) * w->solver->substep;
}

typedef struct drift {
    float largest; // that is to be taken out
    float left;    // the largest error beyond its tolerance that is not
} drift;

static void aim_at_drift(kp_workspace *w, const kp_bond *bond, drift *found) {
    for (int i = 0, r = bond->first_row; i < bond->row_count; i++, r++) {
        const kp_row *row = &w->rows[r];
        kp_equation *equation = &w->equations[r];
        equation->goal[KP_SHIFT] = 0;
        if (!is_rigid(w, r)) {
            continue;
        }
        float rounding = rounding_of(w, row), kept = violation(row, row->error);
        if (!bond->joint) {
            kept = kp_min(kept + 2 * CONTACT_OVERLAP, 0);
        } else if (equation->held && !kp_is_rebounding(row, &bond->memory[i])) {
            // A small old error goes with the drift, unless it is only the rounding of positions.
            kept = violation(row, equation->start_error);
            kept = fabsf(kept) > rounding && fabsf(kept) < KP_TIGHT ? 0 : kept;
            equation->goal[KP_SHIFT] = (kept - row->error) / w->solver->substep;
            found->largest = kp_max(found->largest, fabsf(kept - row->error));
        }
        found->left =
            kp_max(found->left, fabsf(kept) - (bond->joint ? kp_max(KP_TIGHT, 2 * rounding) : 0));
    }
}

float kp_undo_drift(kp_workspace *w, float kinetic, bool *loose) {
    drift found = {0, 0};
    for (const kp_bond *bond = w->bonds; bond < w->bonds + w->mechanism->bond_count; bond++) {
        aim_at_drift(w, bond, &found);
    }
    *loose = found.left > 0;
    float turn = found.largest < KP_NOISE || found.left > KP_FAR_APART ? 0 : solve_shift(w);
    if (found.largest < KP_NOISE || found.left > KP_FAR_APART || !(turn < KP_MOST_TURN)) {
        *loose |= found.largest >= KP_NOISE;
        for (int i = 0; i < w->mechanism->member_count; i++) {
            w->bodies[i].push = w->bodies[i].twist = kp_v3(0, 0, 0);
        }
        return 0;
    }
    // The factor is of the pose before the move, so the more the bodies turned, the more it misses.
    *loose |= found.largest * (largest_turn(w) + turn) > 4 * KP_TIGHT;
    apply_shift(w, 1);
    float share = kp_affordable_share(w, kinetic);
    for (int i = 0; i < w->mechanism->member_count; i++) {
        kp_change_velocity(w->solver, w->members[i].slot, kp_scale(w->bodies[i].push, share),
                           kp_scale(w->bodies[i].twist, share));
    }
    return share;
}

static float open_by(const kp_workspace *w, const kp_bond *bond, int row) {
    return is_rigid(w, row)
               ? violation(&w->rows[row], w->rows[row].error + (bond->joint ? 0 : CONTACT_OVERLAP))
               : 0;
}

// The sum of the squared errors, or 0 if every one is within tolerance.
static double openness(const kp_workspace *w) {
    double sum = 0;
    bool open = false;
    for (const kp_bond *bond = w->bonds; bond < w->bonds + w->mechanism->bond_count; bond++) {
        for (int r = bond->first_row; r < bond->first_row + bond->row_count; r++) {
            float error = open_by(w, bond, r);
            open |= !(fabsf(error) <= kp_max(KP_TIGHT, 2 * rounding_of(w, &w->rows[r])));
            sum += (double)error * error;
        }
    }
    return open ? sum : 0;
}

// Motors give way. A contact's friction does not, or a light body would be squeezed out sideways
// sooner than a heavy one be moved.
static void aim_at_errors(kp_workspace *w) {
    const kp_solver *solver = w->solver;

    for (const kp_bond *bond = w->bonds; bond < w->bonds + w->mechanism->bond_count; bond++) {
        float most = bond->joint ? KP_MOST_CLOSED
                                 : solver->world->settings.max_push_speed * solver->substep /
                                       KP_CLOSING_PASSES,
              worst = 0;
        for (int r = bond->first_row; r < bond->first_row + bond->row_count; r++) {
            worst = kp_max(worst, fabsf(open_by(w, bond, r)));
        }

        for (int r = bond->first_row; r < bond->first_row + bond->row_count; r++) {
            kp_equation *equation = &w->equations[r];
            float error = open_by(w, bond, r);
            if (is_rigid(w, r)) {
                equation->held |= error != 0;
            } else if (w->rows[r].kind == KP_ROW_MOTOR) {
                equation->held = false;
            }
            equation->goal[KP_SHIFT] = -error * (worst > most ? most / worst : 1) / solver->substep;
            equation->impulse[KP_SHIFT] = 0;
        }
    }
}

static void swap_poses(kp_workspace *w, bool saves) {
    for (int i = 0; i < w->mechanism->member_count; i++) {
        kp_weighed_body *body = &w->bodies[i];
        kp_motion_row *offset = &w->solver->offsets.items[w->members[i].slot];
        kp_quat *rotation = &w->solver->bodies.items[w->members[i].slot].rotation;
        if (saves) {
            body->saved_offset = *offset;
            body->saved_rotation = *rotation;
        } else {
            *offset = body->saved_offset;
            *rotation = body->saved_rotation;
        }
    }
}

// One step of Newton's method, shortened until it helps: joints that cannot all be closed must
// come to rest, not thrash. Returns the openness that it leaves, or 0 if there is no use going on.
static double close_once(kp_workspace *w, double before) {
    aim_at_errors(w);
    kp_turn_axes(w);
    kp_weigh_rows(w);
    for (int i = 0; i < w->mechanism->member_count; i++) {
        memset(w->bodies[i].u[KP_SHIFT], 0, sizeof w->bodies[i].u[KP_SHIFT]);
    }
    for (int i = 0; i < w->mechanism->system_count; i++) {
        kp_factor(w, &w->systems[i]);
    }
    float turn = solve_shift(w), scale = turn > KP_MOST_TURN ? KP_MOST_TURN / turn : 1;
    swap_poses(w, true);
    for (int halving = 0; halving < KP_HALVINGS; halving++) {
        apply_shift(w, scale / (float)(1 << halving));
        kp_write_bonds(w, false);
        double after = openness(w);
        if (after < before) {
            return before > KP_SLOW_OPENNESS || w->mechanism->system_count > 1 ? 0 : after;
        }
        swap_poses(w, false);
    }
    kp_write_bonds(w, false);
    return 0;
}

void kp_tighten(kp_workspace *w) {
    kp_write_bonds(w, false);
    double open = openness(w);
    for (int pass = 0; pass < KP_CLOSING_PASSES && open > 0; pass++) {
        open = close_once(w, open);
    }
}
