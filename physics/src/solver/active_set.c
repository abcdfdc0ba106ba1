#include "solver/active_set.h"

#include "solver/factor.h"

// Rows come back only in the first rounds, so that the search ends. It starts from the last
// substep's answer, and so seldom takes more than one.
enum {
    RELEASES = 5,
    CAREFUL_ROUNDS = 24
};
// A rate that is off by less than this is right.
#define RATE_TOLERANCE 1e-6

// A bond's rows, and the impulses that the last solve proposes for them.
typedef struct proposal {
    const kp_bond *bond;
    const kp_row *rows;
    kp_equation *equations;
    double impulses[KP_JOINT_ROWS];
} proposal;

static void propose(const kp_workspace *w, const kp_node *node, bool solved, proposal *p) {
    p->bond = &w->bonds[node->bond];
    p->rows = &w->rows[p->bond->first_row];
    p->equations = &w->equations[p->bond->first_row];
    const double *change = &w->unknowns[node->first_unknown * KP_TILE];
    for (int i = 0; i < p->bond->row_count; i++) {
        p->impulses[i] =
            p->equations[i].impulse[KP_VELOCITY] + (solved && p->equations[i].held ? *change++ : 0);
    }
}

// Its bound is on the length of one or more impulses together.
static bool is_round(const kp_row *row) {
    return row->group > 1 || row->kind == KP_ROW_FRICTION;
}

static double radius_of(const proposal *p, int first) {
    if (p->rows[first].kind != KP_ROW_FRICTION) {
        return p->equations[first].high;
    }
    double load = 0;
    for (int i = 0; i < first && p->rows[i].kind == KP_ROW_STOP; i++) {
        load += p->impulses[i] > 0 ? p->impulses[i] : 0;
    }
    return load * p->rows[first].high;
}

static double length_of(const proposal *p, int first) {
    double squared = 0;
    for (int i = first; i < first + p->rows[first].group; i++) {
        squared += p->impulses[i] * p->impulses[i];
    }
    return sqrt(squared);
}

static void fix(kp_workspace *w, proposal *p, int row, double impulse) {
    kp_equation *equation = &p->equations[row];
    kp_add_impulse(w, p->bond, equation, KP_VELOCITY, impulse - equation->impulse[KP_VELOCITY]);
    equation->impulse[KP_VELOCITY] = impulse;
    equation->held = false;
}

static void fix_group(kp_workspace *w, proposal *p, int first, double scale) {
    for (int i = first; i < first + p->rows[first].group; i++) {
        fix(w, p, i, p->impulses[i] * scale);
    }
}

typedef enum fixing {
    PULLING_STOPS,
    ALL_PAST_BOUNDS,
    ALL_BOUNDED
} fixing;

static bool fix_rows(kp_workspace *w, proposal *p, fixing which) {
    bool any = false;
    for (int i = 0; i < p->bond->row_count; i += p->rows[i].group) {
        const kp_equation *equation = &p->equations[i];
        double impulse = p->impulses[i];
        if (!equation->held || p->rows[i].kind == KP_ROW_LOCK ||
            (which == PULLING_STOPS && !(p->rows[i].kind == KP_ROW_STOP && impulse < 0))) {
            continue;
        }
        if (is_round(&p->rows[i])) {
            double radius = radius_of(p, i), length = length_of(p, i);
            if (length > radius || which == ALL_BOUNDED) {
                fix_group(w, p, i, length > radius ? radius / length : 1);
                any = true;
            }
        } else if (impulse < equation->low || impulse > equation->high ||
                   (which == ALL_BOUNDED &&
                    (isfinite(equation->low) || isfinite(equation->high)))) {
            fix(w, p, i,
                impulse < equation->low    ? equation->low
                : impulse > equation->high ? equation->high
                                           : impulse);
            any = true;
        }
    }
    return any;
}

static bool is_bounded(const kp_workspace *w, const kp_node *node) {
    return node->bond != KP_NONE && w->bonds[node->bond].bounded;
}

static bool fix_system(kp_workspace *w, const kp_system *system, fixing which) {
    bool any = false;
    for (int node = system->first_node; node < system->first_node + system->node_count; node++) {
        if (is_bounded(w, &w->nodes[node])) {
            proposal p;
            propose(w, &w->nodes[node], true, &p);
            any |= fix_rows(w, &p, which);
        }
    }
    return any;
}

enum {
    UNCHANGED,
    RESCALED,
    RELEASED
};

// Sliding friction follows the load, which the solve may have changed.
static int review_group(kp_workspace *w, proposal *p, int first) {
    double radius = radius_of(p, first), length = length_of(p, first), along = 0;
    for (int i = first; i < first + p->rows[first].group; i++) {
        along += p->impulses[i] * kp_residual(w, p->bond, &p->equations[i], KP_VELOCITY);
    }
    if (radius > 0 && (length == 0 || along < -RATE_TOLERANCE * length)) {
        for (int i = first; i < first + p->rows[first].group; i++) {
            p->equations[i].held = true;
        }
        return RELEASED;
    }
    if (fabs(radius - length) <= 0.01 * length) {
        return UNCHANGED;
    }
    fix_group(w, p, first, radius / length);
    return RESCALED;
}

static int review_rows(kp_workspace *w, proposal *p) {
    int outcome = UNCHANGED;
    for (int i = 0; i < p->bond->row_count; i += p->rows[i].group) {
        kp_equation *equation = &p->equations[i];
        if (equation->held || p->rows[i].kind == KP_ROW_LOCK || equation->response == 0) {
            continue;
        }
        if (is_round(&p->rows[i])) {
            outcome |= review_group(w, p, i);
            continue;
        }
        double lack = kp_residual(w, p->bond, equation, KP_VELOCITY);
        if (lack > RATE_TOLERANCE ? p->impulses[i] < equation->high
                                  : lack < -RATE_TOLERANCE && p->impulses[i] > equation->low) {
            equation->held = true;
            outcome |= RELEASED;
        }
    }
    return outcome;
}

static int review_system(kp_workspace *w, const kp_system *system) {
    int outcome = UNCHANGED;
    for (int node = system->first_node; node < system->first_node + system->node_count; node++) {
        if (is_bounded(w, &w->nodes[node])) {
            proposal p;
            propose(w, &w->nodes[node], false, &p);
            outcome |= review_rows(w, &p);
        }
    }
    return outcome;
}

void kp_solve_bounded(kp_workspace *w, const kp_system *system, bool factored) {
    for (int round = 0, releases = 0;; round++) {
        if (!factored) {
            kp_factor(w, system);
        }
        kp_solve_held(w, system, KP_VELOCITY);
        // Where held rows contradict each other the proposal is huge, and means little until the
        // stops that it would have pull are let go.
        bool fixed = round < CAREFUL_ROUNDS ? fix_system(w, system, PULLING_STOPS) ||
                                                  fix_system(w, system, ALL_PAST_BOUNDS)
                                            : fix_system(w, system, ALL_BOUNDED);
        factored = !fixed;
        if (fixed) {
            continue;
        }
        kp_apply_solution(w, system, KP_VELOCITY);
        int outcome =
            releases++ < RELEASES && round < CAREFUL_ROUNDS ? review_system(w, system) : UNCHANGED;
        if (outcome == UNCHANGED) {
            return;
        }
        factored = !(outcome & RELEASED);
    }
}
