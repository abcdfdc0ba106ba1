#include "solver/active_set.h"

#include "solver/factor.h"

#include <float.h>

// Rows come back only a few times, so that the search ends. It starts from the last substep's
// answer, and so seldom takes more than one round.
enum {
    YIELD_REVIEWS = 3,
    RELEASES = 8,
    CAREFUL_ROUNDS = 20,
    ROUNDS = 44
};
// A rate that is off by less than this is right, and so is a group's length within this share.
#define RATE_TOLERANCE 1e-6
#define LENGTH_TOLERANCE 0.005

// A bond's rows, and the impulses that the last solve proposes for them.
typedef struct proposal {
    const kp_node *node;
    const kp_bond *bond;
    const kp_row *rows;
    kp_equation *equations;
    double impulses[KP_JOINT_ROWS];
    int unknowns[KP_JOINT_ROWS];
} proposal;

// False for a node with no bounded row.
static bool propose(const kp_workspace *w, int node, bool solved, proposal *p) {
    p->node = &w->nodes[node];
    if (p->node->bond == KP_NONE || !w->bonds[p->node->bond].bounded) {
        return false;
    }
    p->bond = &w->bonds[p->node->bond];
    p->rows = &w->rows[p->bond->first_row];
    p->equations = &w->equations[p->bond->first_row];
    const double *changes = &w->unknowns[p->node->first_unknown * KP_TILE];
    for (int i = 0, unknown = 0; i < p->bond->row_count; unknown += p->equations[i++].held) {
        p->impulses[i] = p->equations[i].impulse[KP_VELOCITY] +
                         (solved && p->equations[i].held ? changes[unknown] : 0);
        p->unknowns[i] = unknown;
    }
    return true;
}

// Its bound is on the length of several impulses together.
static bool is_round(const kp_row *row) {
    return row->group > 1;
}

static double radius_of(const proposal *p, int first) {
    return p->equations[first].high;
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

// A group at its bound stays in the factor, as a damper just soft enough to give that much force.
// The force then opposes the slip exactly, and can never add energy.
static void set_yield(proposal *p, int first, double yield) {
    for (int i = first; i < first + p->rows[first].group; i++) {
        // Kept apart, since taking a huge yield out of the sum again could leave it negative.
        kp_equation *equation = &p->equations[i];
        equation->unyielded = equation->yield == 0 ? equation->softness : equation->unyielded;
        equation->softness = equation->unyielded + yield;
        equation->yield = yield;
    }
}

// How far past its bound a held row's proposal is, as a share of that bound: above 0 if it is.
// Past a bound of 0 counts as 1: a stop should not let go over a proposal that some far larger
// excess has made meaningless.
static double excess_of(const proposal *p, int row) {
    const kp_equation *equation = &p->equations[row];
    double impulse = p->impulses[row], bound = impulse > 0 ? equation->high : -equation->low;
    if (is_round(&p->rows[row])) {
        impulse = length_of(p, row);
        bound = radius_of(p, row) * (1 + LENGTH_TOLERANCE);
    }
    if (!(fabs(impulse) > bound)) {
        return 0;
    }
    return bound > 0 ? fabs(impulse) / bound - 1 : 1;
}

static void give_way(kp_workspace *w, proposal *p, int row, bool for_good) {
    const kp_equation *equation = &p->equations[row];
    if (!is_round(&p->rows[row])) {
        double impulse = p->impulses[row];
        fix(w, p, row,
            impulse < equation->low    ? equation->low
            : impulse > equation->high ? equation->high
                                       : impulse);
        return;
    }
    double radius = radius_of(p, row), length = length_of(p, row);
    if (for_good || radius == 0) {
        fix_group(w, p, row, length > radius ? radius / length : 1);
        return;
    }
    // Newton's step for the yield, from the rate that a unit impulse that way gives.
    double pivot = 0;
    for (int i = row; i < row + p->rows[row].group; i++) {
        pivot += kp_pivot(w, p->node, p->unknowns[i]) * p->impulses[i] * p->impulses[i];
    }
    set_yield(p, row, equation->yield + pivot / (length * length) * (length / radius - 1));
}

// Has the held rows whose excess is `least` or more give way, and returns the largest excess there
// is. With NAN it only looks.
static double enforce_bounds(kp_workspace *w, const kp_system *system, double least,
                             bool for_good) {
    double worst = 0;
    proposal p = {0};
    for (int node = system->first_node; node < system->first_node + system->node_count; node++) {
        int count = propose(w, node, true, &p) ? p.bond->row_count : 0;
        for (int i = 0; i < count; i += p.rows[i].group) {
            const kp_equation *equation = &p.equations[i];
            if (!equation->held || !(isfinite(equation->low) || isfinite(equation->high))) {
                continue;
            }
            double excess = excess_of(&p, i);
            worst = excess > worst ? excess : worst;
            if (excess >= least) {
                give_way(w, &p, i, for_good);
            }
        }
    }
    return worst;
}

enum {
    UNCHANGED,
    DROPPED,
    RELEASED
};

static int review_yield(proposal *p, int first) {
    double radius = radius_of(p, first), length = length_of(p, first);
    if (length >= radius * (1 - LENGTH_TOLERANCE)) {
        return UNCHANGED;
    }
    set_yield(p, first, p->equations[first].yield * length / radius);
    return RELEASED;
}

static int review_fixed_group(kp_workspace *w, proposal *p, int first, bool releases) {
    double along = 0;
    for (int i = first; i < first + p->rows[first].group; i++) {
        along += p->impulses[i] * kp_residual(w, p->bond, &p->equations[i], KP_VELOCITY);
    }
    if (along >= -RATE_TOLERANCE * length_of(p, first)) {
        return UNCHANGED;
    }
    if (!releases) {
        fix_group(w, p, first, 0);
        return DROPPED;
    }
    for (int i = first; i < first + p->rows[first].group; i++) {
        p->equations[i].held = true;
    }
    return RELEASED;
}

// Once no more rows may come back, one that pushes the wrong way is dropped, so that it adds no
// energy.
static int review_row(kp_workspace *w, proposal *p, int row, int reviews) {
    // Stops may come back for longer than friction, which is the likelier not to settle.
    bool releases = reviews < (p->rows[row].kind == KP_ROW_STOP ? 2 * RELEASES : RELEASES);
    kp_equation *equation = &p->equations[row];
    if (equation->held) {
        return reviews < YIELD_REVIEWS && equation->yield > 0 ? review_yield(p, row) : UNCHANGED;
    }
    if (p->rows[row].kind == KP_ROW_LOCK || equation->response == 0) {
        return UNCHANGED;
    }
    if (is_round(&p->rows[row])) {
        return review_fixed_group(w, p, row, releases);
    }
    double lack = kp_residual(w, p->bond, equation, KP_VELOCITY), impulse = p->impulses[row];
    bool wrong = lack > RATE_TOLERANCE ? impulse < equation->high
                                       : lack < -RATE_TOLERANCE && impulse > equation->low;
    if (wrong && releases) {
        equation->held = true;
        return RELEASED;
    }
    if (wrong && impulse != 0) {
        fix(w, p, row, 0);
        return DROPPED;
    }
    return UNCHANGED;
}

static int review(kp_workspace *w, const kp_system *system, int reviews) {
    int outcome = UNCHANGED;
    proposal p = {0};
    for (int node = system->first_node; node < system->first_node + system->node_count; node++) {
        int count = propose(w, node, false, &p) ? p.bond->row_count : 0;
        for (int i = 0; i < count; i += p.rows[i].group) {
            outcome |= review_row(w, &p, i, reviews);
        }
    }
    return outcome;
}

// What was slipping is taken to go on, at the rate that the remembered impulses leave.
static void resume_slipping(kp_workspace *w, proposal *p, int first) {
    double radius = radius_of(p, first), length = length_of(p, first), slip = 0;
    if (radius == 0) {
        fix_group(w, p, first, 0);
    }
    if (radius == 0 || length < 0.97 * radius) {
        return;
    }
    for (int i = first; i < first + p->rows[first].group; i++) {
        double lack = kp_residual(w, p->bond, &p->equations[i], KP_VELOCITY);
        slip += lack * lack;
    }
    set_yield(p, first, sqrt(slip) / radius);
}

static void guess(kp_workspace *w, const kp_system *system) {
    proposal p = {0};
    for (int node = system->first_node; node < system->first_node + system->node_count; node++) {
        int count = propose(w, node, false, &p) ? p.bond->row_count : 0;
        for (int i = 0; i < count; i += p.rows[i].group) {
            if (is_round(&p.rows[i])) {
                resume_slipping(w, &p, i);
            }
        }
    }
}

void kp_solve_bounded(kp_workspace *w, const kp_system *system, bool factored) {
    if (!factored) {
        guess(w, system);
    }
    for (int round = 0, reviews = 0;; round++) {
        if (!factored) {
            kp_factor(w, system);
        }
        kp_solve_held(w, system, KP_VELOCITY);
        double worst = enforce_bounds(w, system, NAN, false);
        if (worst > 0) {
            // Where held rows contradict each other the whole proposal is huge, though it is
            // enough for the weakest of them to give way. So the worst go first.
            bool careful = round < CAREFUL_ROUNDS && reviews < RELEASES;
            enforce_bounds(w, system,
                           careful && worst > 1 ? worst / 2
                           : round < ROUNDS     ? DBL_MIN
                                                : 0,
                           !careful);
            factored = false;
            continue;
        }
        kp_apply_solution(w, system, KP_VELOCITY);
        int least = round < CAREFUL_ROUNDS ? 0 : round < ROUNDS ? RELEASES : 2 * RELEASES;
        reviews = reviews > least ? reviews : least;
        int outcome = reviews <= 2 * RELEASES ? review(w, system, reviews) : UNCHANGED;
        if (outcome == UNCHANGED) {
            return;
        }
        reviews++;
        factored = !(outcome & RELEASED);
    }
}
