// Keeps a squad's joints closed.
#include "solver/squad/squad.h"

#define ANGLE_ROUNDING (3 * KP_NOISE)

// Solves for the rates in `values`. Returns the square of the largest turn that a substep of the
// shift would make.
static wide solve_shift(const squad *s, wide_mask lanes, wide *twice_energy) {
    for (int i = 0; i < s->count; i++) {
        s->work[i].motion = wide_motion_zero();
    }
    *twice_energy = kp_solve_squad(s, lanes);
    wide most = wide_all(0);
    for (int i = s->first; i < s->count; i++) {
        most = wide_max(most, wide3_dot(s->work[i].motion.angular, s->work[i].motion.angular));
    }
    return most * (s->substep * s->substep);
}

typedef struct drift {
    wide largest; // that is to be taken out
    wide kept;    // the largest error that is not
} drift;

// A small old error goes with the drift, unless it is only the rounding of positions.
WIDE_INLINE wide drift_of(wide old, wide error, wide rounding, drift *found) {
    wide size = wide_abs(old);
    found->kept = wide_max(found->kept, size);
    return wide_only((size <= rounding) | (size >= KP_TIGHT), old) - error;
}

static drift aim_at_drift(const squad *s) {
    drift found = {wide_all(0), wide_all(0)};
    for (int i = 1; i < s->count; i++) {
        const limb *l = &s->limbs[i];
        limb_work *work = &s->work[i];
        wide *errors = work->values;
        errors[0] = drift_of(l->apart.x, errors[0], s->state->rounding, &found);
        errors[1] = drift_of(l->apart.y, errors[1], s->state->rounding, &found);
        errors[2] = drift_of(l->apart.z, errors[2], s->state->rounding, &found);
        for (int k = 0; k < l->angle_count; k++) {
            wide change = drift_of(violation_of(&l->angles->rows[k]), errors[POINT_ROWS + k],
                                   wide_all(ANGLE_ROUNDING), &found);
            errors[POINT_ROWS + k] = wide_only(work->sides[k] != 0.0f, change);
        }
        for (int k = 0; k < POINT_ROWS + l->angle_count; k++) {
            found.largest = wide_max(found.largest, wide_abs(errors[k]));
            work->values[k] = work->shift_rates[k] = errors[k] * (1 / s->substep);
        }
    }
    return found;
}

static void forget_shift(const squad *s, wide_mask lanes) {
    for (int i = 0; i < s->count; i++) {
        limb_work *work = &s->work[i];
        work->motion = wide_motion_select(lanes, wide_motion_zero(), work->motion);
        for (int k = 0; k < POINT_ROWS + s->limbs[i].angle_count; k++) {
            work->values[k] = wide_only(wide_not(lanes), work->values[k]);
        }
    }
}

wide kp_undo_squad_drift(const squad *s, wide kinetic) {
    kp_measure_drift(s);
    drift found = aim_at_drift(s);
    wide_mask lanes = (found.largest >= KP_NOISE) & (found.kept <= KP_FAR_APART);
    wide twice_energy;
    wide_mask wild = wide_not(solve_shift(s, lanes, &twice_energy) < KP_MOST_TURN * KP_MOST_TURN);
    if (wide_any(wild)) {
        forget_shift(s, wild);
    }
    for (int i = s->first; i < s->count; i++) {
        displace(&s->limbs[i], s->work[i].motion, wide_all(s->substep));
    }
    wide debt = -s->state->energy_credit, ripple = KP_RIPPLE * kinetic;
    wide share = wide_select(debt <= ripple, wide_all(1),
                             wide_only(debt < ripple + ripple, 2.0f - debt / ripple));
    return wide_only(lanes & wide_not(wild) & (twice_energy <= 2 * KP_MOST_CENTRIPETAL * kinetic),
                     share);
}

// The sum of the squared errors, or 0 if every one is within tolerance.
static wide openness(const squad *s) {
    wide sum = wide_all(0), widest = sum, most_turned = sum;
    for (const limb *l = s->limbs + 1; l < s->limbs + s->count; l++) {
        sum += wide3_dot(l->apart, l->apart);
        widest = wide_max(widest, wide3_largest(wide3_abs(l->apart)));
        for (int k = 0; k < l->angle_count; k++) {
            wide error = violation_of(&l->angles->rows[k]);
            sum += error * error;
            most_turned = wide_max(most_turned, wide_abs(error));
        }
    }
    wide allowed = wide_max(wide_all(KP_TIGHT), 2.0f * s->state->rounding);
    return wide_only((widest > allowed) | (most_turned > KP_TIGHT), sum);
}

static void aim_at_errors(const squad *s) {
    for (int i = 1; i < s->count; i++) {
        const limb *l = &s->limbs[i];
        limb_work *work = &s->work[i];
        wide errors[MOST_ROWS] = {l->apart.x, l->apart.y, l->apart.z};
        wide worst = wide3_largest(wide3_abs(l->apart));
        for (int k = 0; k < l->angle_count; k++) {
            wide error = errors[POINT_ROWS + k] = violation_of(&l->angles->rows[k]);
            worst = wide_max(worst, wide_abs(error));
            work->sides[k] = wide_select(error != 0.0f, wide_all(1), work->sides[k]);
        }
        wide rate = -KP_MOST_CLOSED / (wide_max(worst, wide_all(KP_MOST_CLOSED)) * s->substep);
        for (int k = 0; k < POINT_ROWS + l->angle_count; k++) {
            work->values[k] = errors[k] * rate;
        }
    }
}

static void take_back(const squad *s, wide_mask lanes) {
    for (int i = s->first; i < s->count; i++) {
        limb *l = &s->limbs[i];
        l->offset = wide_motion_select(lanes, s->work[i].saved_offset, l->offset);
        l->rotation = wide_quat_select(lanes, s->work[i].saved_rotation, l->rotation);
    }
}

// One step of Newton's method, shortened until it helps. Returns the openness that it leaves, or 0
// where there is no use going on.
static wide close_once(const squad *s, wide before) {
    wide_mask lanes = before > 0.0f;
    aim_at_errors(s);
    kp_factor_squad(s);
    wide unused, left = wide_all(0), turn = wide_sqrt(solve_shift(s, lanes, &unused));
    wide time = s->substep * KP_MOST_TURN / wide_max(turn, wide_all(KP_MOST_TURN));
    for (int i = s->first; i < s->count; i++) {
        s->work[i].saved_offset = s->limbs[i].offset;
        s->work[i].saved_rotation = s->limbs[i].rotation;
    }
    for (int halving = 0; halving < KP_HALVINGS; halving++, time *= 0.5f) {
        for (int i = s->first; i < s->count; i++) {
            displace(&s->limbs[i], wide_motion_select(lanes, s->work[i].motion, wide_motion_zero()),
                     wide_only(lanes, time));
        }
        kp_measure_squad(s);
        wide after = openness(s);
        left = wide_select(lanes & (after < before) & (before <= KP_SLOW_OPENNESS), after, left);
        lanes &= wide_not(after < before);
        if (!wide_any(lanes)) {
            return left;
        }
        take_back(s, lanes);
    }
    kp_measure_squad(s);
    return left;
}

void kp_tighten_squad(const squad *s) {
    wide open = openness(s);
    for (int pass = 0; pass < KP_CLOSING_PASSES && wide_any(open > 0.0f); pass++) {
        kp_weigh_squad(s);
        open = close_once(s, open);
    }
}
