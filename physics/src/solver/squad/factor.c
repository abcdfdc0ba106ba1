// Factors a tree from its leaves. Each body carries the mobility of all that has been joined to it
// so far, so a joint meets only its two bodies, and the cost is the same however they branch.
#include "solver/squad/squad.h"

// No pivot is taken as less than this share of what it was before the joint's other rows.
#define LEAST_PIVOT 1e-6f

WIDE_INLINE wide entry(const mobility *w, int i, int j) {
    return i < j ? w->m[i][j] : w->m[j][i];
}

WIDE_INLINE int below(int row, int column) {
    return row * (row - 1) / 2 + column;
}

// How a body moves for a unit impulse along each axis at the arm, and a unit twist about each
// angle.
WIDE_INLINE void respond(const mobility *w, wide3 arm, const joint_angles *angles, int rows,
                         wide moves[MOST_ROWS][6]) {
    const wide r[3] = {arm.x, arm.y, arm.z};
    UNROLLED(int k = 0; k < POINT_ROWS; k++) {
        int next = (k + 1) % 3, last = (k + 2) % 3;
        UNROLLED(int i = 0; i < 6; i++) {
            moves[k][i] = entry(w, i, k) +
                          (entry(w, i, 3 + next) * r[last] - entry(w, i, 3 + last) * r[next]);
        }
    }
    UNROLLED(int k = POINT_ROWS; k < rows; k++) {
        wide3 axis = angles->rows[k - POINT_ROWS].axis;
        UNROLLED(int i = 0; i < 6; i++) {
            moves[k][i] = wide3_dot((wide3){entry(w, i, 3), entry(w, i, 4), entry(w, i, 5)}, axis);
        }
    }
}

// The rate that a move gives a row.
WIDE_INLINE wide rate_of(const wide move[6], wide3 arm, const joint_angles *angles, int row) {
    if (row >= POINT_ROWS) {
        return wide3_dot(wide3_at(move + 3), angles->rows[row - POINT_ROWS].axis);
    }
    const wide r[3] = {arm.x, arm.y, arm.z};
    int next = (row + 1) % 3, last = (row + 2) % 3;
    return move[row] + (move[3 + next] * r[last] - move[3 + last] * r[next]);
}

WIDE_INLINE void eliminate(const limb *restrict l, limb_work *restrict work,
                           mobility *restrict parent, int rows) {
    wide own[MOST_ROWS][6], block[MOST_ROWS][MOST_ROWS];
    wide(*moves)[6] = work->parent_moves;
    respond(&work->mobility, l->arms[OWN], l->angles, rows, own);
    respond(parent, l->arms[PARENT], l->angles, rows, moves);
    UNROLLED(int i = 0; i < rows; i++) {
        UNROLLED(int j = 0; j <= i; j++) {
            block[i][j] = rate_of(own[j], l->arms[OWN], l->angles, i) +
                          rate_of(moves[j], l->arms[PARENT], l->angles, i);
        }
    }
    wide scaled[MOST_ROWS][6];
    UNROLLED(int i = 0; i < rows; i++) {
        wide least = block[i][i] * LEAST_PIVOT;
        UNROLLED(int j = 0; j < i; j++) {
            wide share = work->lower[below(i, j)] = block[i][j] * work->inverse_pivots[j];
            UNROLLED(int k = j + 1; k <= i; k++) {
                block[i][k] -= share * block[k][j];
            }
            UNROLLED(int k = 0; k < 6; k++) {
                moves[i][k] -= share * moves[j][k];
            }
        }
        wide inverse = 1.0f / wide_max(block[i][i], least);
        if (i >= POINT_ROWS) {
            inverse = wide_only(work->sides[i - POINT_ROWS] != 0.0f, inverse);
        }
        work->inverse_pivots[i] = inverse;
        UNROLLED(int k = 0; k < 6; k++) {
            scaled[i][k] = moves[i][k] * inverse;
        }
    }
    UNROLLED(int i = 0; i < 6; i++) {
        UNROLLED(int j = i; j < 6; j++) {
            wide held = scaled[0][i] * moves[0][j];
            UNROLLED(int k = 1; k < rows; k++) {
                held += scaled[k][i] * moves[k][j];
            }
            parent->m[i][j] -= held;
        }
    }
}

static void free_mobility(const limb *l, mobility *w) {
    UNROLLED(int i = 0; i < 3; i++) {
        UNROLLED(int j = i; j < 6; j++) {
            w->m[i][j] = i == j ? l->inverse_mass : wide_all(0);
        }
    }
    w->m[3][3] = l->inverse_inertia.xx;
    w->m[3][4] = l->inverse_inertia.xy;
    w->m[3][5] = l->inverse_inertia.xz;
    w->m[4][4] = l->inverse_inertia.yy;
    w->m[4][5] = l->inverse_inertia.yz;
    w->m[5][5] = l->inverse_inertia.zz;
}

// Calls it with the count of rows as a constant, so that its loops unroll.
#define FOR_ROW_COUNT(l, function, ...)                                                            \
    switch ((l)->angle_count) {                                                                    \
    case 0:                                                                                        \
        function(l, __VA_ARGS__, 3);                                                               \
        break;                                                                                     \
    case 1:                                                                                        \
        function(l, __VA_ARGS__, 4);                                                               \
        break;                                                                                     \
    case 2:                                                                                        \
        function(l, __VA_ARGS__, 5);                                                               \
        break;                                                                                     \
    default:                                                                                       \
        function(l, __VA_ARGS__, 6);                                                               \
        break;                                                                                     \
    }

void kp_factor_squad(const squad *s) {
    // Limbs are numbered breadth first, so their parents' numbers never fall.
    for (int i = s->count - 1, unset = i; i > 0; i--) {
        const limb *l = &s->limbs[i];
        for (; unset >= l->parent; unset--) {
            free_mobility(&s->limbs[unset], &s->work[unset].mobility);
        }
        FOR_ROW_COUNT(l, eliminate, &s->work[i], &s->work[l->parent].mobility)
    }
}

// Meets the joint's goals as if nothing held the parent, and passes the effect to it.
WIDE_INLINE void solve_inward(const limb *restrict l, limb_work *restrict work,
                              wide_motion *restrict parent, wide_mask lanes, int rows) {
    wide3 parting = wide3_sub(point_velocity(work->motion, l->arms[OWN]),
                              point_velocity(*parent, l->arms[PARENT]));
    wide3 turning = wide3_sub(work->motion.angular, parent->angular);
    wide lack[MOST_ROWS] = {parting.x, parting.y, parting.z};
    wide_motion moved = *parent;
    UNROLLED(int i = 0; i < rows; i++) {
        lack[i] =
            work->values[i] -
            (i < POINT_ROWS ? lack[i] : wide3_dot(turning, l->angles->rows[i - POINT_ROWS].axis));
        UNROLLED(int j = 0; j < i; j++) {
            lack[i] -= work->lower[below(i, j)] * lack[j];
        }
        wide impulse = work->values[i] = wide_only(lanes, lack[i] * work->inverse_pivots[i]);
        moved.linear = wide3_sub_scaled(moved.linear, wide3_at(work->parent_moves[i]), impulse);
        moved.angular =
            wide3_sub_scaled(moved.angular, wide3_at(work->parent_moves[i] + 3), impulse);
    }
    *parent = moved;
}

// Here each `motion` is the impulse and twist on the body from the joints that are already known.
WIDE_INLINE void solve_outward(const limb *restrict l, limb_work *restrict work,
                               wide_motion *restrict parent, int rows) {
    wide impulses[MOST_ROWS];
    wide3 twist = wide3_zero();
    UNROLLED(int i = rows - 1; i >= 0; i--) {
        wide_motion move = {wide3_at(work->parent_moves[i]), wide3_at(work->parent_moves[i] + 3)};
        impulses[i] = work->values[i] + wide_motion_dot(move, *parent) * work->inverse_pivots[i];
        UNROLLED(int j = rows - 1; j > i; j--) {
            impulses[i] -= work->lower[below(j, i)] * impulses[j];
        }
        work->values[i] = impulses[i];
        if (i >= POINT_ROWS) {
            twist = wide3_add_scaled(twist, l->angles->rows[i - POINT_ROWS].axis, impulses[i]);
        }
    }
    wide3 push = wide3_at(impulses);
    wide3 on_own = wide3_cross(l->arms[OWN], push), on_parent = wide3_cross(l->arms[PARENT], push);
    work->motion = (wide_motion){push, rows > POINT_ROWS ? wide3_add(on_own, twist) : on_own};
    *parent = wide_motion_sub(
        *parent, (wide_motion){push, rows > POINT_ROWS ? wide3_add(on_parent, twist) : on_parent});
}

wide kp_solve_squad(const squad *s, wide_mask lanes) {
    for (int i = s->count - 1; i > 0; i--) {
        const limb *l = &s->limbs[i];
        FOR_ROW_COUNT(l, solve_inward, &s->work[i], &s->work[l->parent].motion, lanes)
    }
    s->work[0].motion = wide_motion_zero();
    for (int i = 1; i < s->count; i++) {
        const limb *l = &s->limbs[i];
        FOR_ROW_COUNT(l, solve_outward, &s->work[i], &s->work[l->parent].motion)
    }
    wide twice_energy = wide_all(0);
    for (int i = 0; i < s->count; i++) {
        wide_motion impulse = s->work[i].motion, moved = answer(&s->limbs[i], impulse);
        s->work[i].motion = moved;
        twice_energy += wide_motion_dot(impulse, moved);
    }
    return twice_energy;
}
