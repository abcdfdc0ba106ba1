// The inertias that a squad is solved with, and its velocities with every stop obeyed.
#include "solver/squad/squad.h"

// Stops may be taken up in so many rounds. Later ones only let go, so that the search ends.
enum {
    OPEN_ROUNDS = 8
};
// A stop is taken up once it would be passed by this angle, and let go once its pull would make as
// much difference. Stops that barely touch would otherwise call for a new factor in every substep.
#define SLACK (KP_TIGHT / 2)

// Sets `asked` from the impulses, as add_stiffness does for a single mechanism.
static void ask_for_inertia(const squad *s) {
    s->work[0].asked = wide3_zero();
    for (int i = 1; i < s->count; i++) {
        const limb *l = &s->limbs[i];
        wide3 *own = &s->work[i].asked, *parents = &s->work[l->parent].asked;
        wide push = wide3_length(l->impulse) * s->substep;
        bool pinned = l->parent < s->first;
        if (pinned) {
            push = wide_max(push - l->mass * wide3_length(l->arms[OWN]) / 4.0f, wide_all(0));
        } else {
            *parents = wide3_add_scaled(*parents, l->leverage[PARENT], push);
        }
        *own = wide3_scale(l->leverage[OWN], push);
        if (l->angle_count) {
            wide3 bending = wide3_scale(twist_on(l), wide_all(s->substep / 2));
            *own = wide3_add(*own, off_axes(wide3_along(&l->axes, bending)));
            if (!pinned) {
                *parents =
                    wide3_add(*parents, off_axes(wide3_along(&s->limbs[l->parent].axes, bending)));
            }
        }
    }
}

WIDE_INLINE wide stiffened(wide own, wide asked) {
    return own + wide_min(wide_max(asked + asked - own, wide_all(0)), KP_MOST_BORROWED * own);
}

WIDE_INLINE wide3 moments_for(const limb *l, wide3 asked) {
    return (wide3){stiffened(l->moments.x, asked.x), stiffened(l->moments.y, asked.y),
                   stiffened(l->moments.z, asked.z)};
}

WIDE_INLINE void take_moments(limb *l, wide3 moments) {
    const wide_axes *a = &l->axes;
    wide3 x = wide3_scale(a->x, 1.0f / moments.x), y = wide3_scale(a->y, 1.0f / moments.y),
          z = wide3_scale(a->z, 1.0f / moments.z);
    l->taken = moments;
    l->inverse_inertia = (wide_symmetric){
        x.x * a->x.x + y.x * a->y.x + z.x * a->z.x, x.x * a->x.y + y.x * a->y.y + z.x * a->z.y,
        x.x * a->x.z + y.x * a->y.z + z.x * a->z.z, x.y * a->x.y + y.y * a->y.y + z.y * a->z.y,
        x.y * a->x.z + y.y * a->y.z + z.y * a->z.z, x.z * a->x.z + y.z * a->y.z + z.z * a->z.z};
}

// Leaves in each `motion` the joints' impulse and twist on the body.
static void sum_impulses(const squad *s) {
    s->work[0].motion = wide_motion_zero();
    for (int i = 1; i < s->count; i++) {
        const limb *l = &s->limbs[i];
        wide3 twist = twist_on(l);
        wide_motion *parent = &s->work[l->parent].motion;
        s->work[i].motion =
            (wide_motion){l->impulse, wide3_add(wide3_cross(l->arms[OWN], l->impulse), twist)};
        *parent = wide_motion_sub(
            *parent,
            (wide_motion){l->impulse, wide3_add(wide3_cross(l->arms[PARENT], l->impulse), twist)});
    }
}

void kp_weigh_squad(const squad *s) {
    for (limb *l = s->limbs + s->first; l < s->limbs + s->count; l++) {
        l->axes = wide_axes_of(wide_quat_mul(l->rotation, l->principal));
    }
    ask_for_inertia(s);
    sum_impulses(s);
    for (int i = s->first; i < s->count; i++) {
        limb *l = &s->limbs[i];
        take_moments(l, moments_for(l, s->work[i].asked));
        l->warm = answer(l, s->work[i].motion);
    }
}

// With more inertia than its own, a body must answer every other impulse as it does the joints'.
WIDE_INLINE wide_motion weighed(const limb *l, wide_motion velocity) {
    wide_mask borrows = is_borrowing(l);
    if (wide_any(borrows)) {
        wide3 change = wide3_along(&l->axes, wide3_sub(velocity.angular, l->mean_spin));
        wide3 twist = wide3_from(&l->axes, wide3_mul(change, l->moments));
        velocity.angular = wide3_select(
            borrows, wide3_add(l->mean_spin, wide3_transform(&l->inverse_inertia, twist)),
            velocity.angular);
    }
    return velocity;
}

// The least and the most rate that leave a stop's angle within its bounds, or no further outside.
WIDE_INLINE wide least_rate(const squad *s, const angle_row *row) {
    return wide_max(row->under, wide_all(0)) * (-1 / s->substep);
}

WIDE_INLINE wide most_rate(const squad *s, const angle_row *row) {
    return wide_min(row->over, wide_all(0)) * (-1 / s->substep);
}

WIDE_INLINE wide target_of(const squad *s, int index, int angle) {
    const limb *l = &s->limbs[index];
    const angle_row *row = &l->angles->rows[angle];
    wide side = s->work[index].sides[angle];
    if (angle < l->lock_count) {
        return wide_all(0);
    }
    return wide_select(side < 0.0f, most_rate(s, row), least_rate(s, row));
}

static void solve_held(const squad *s, wide_mask lanes) {
    for (int i = 0; i < s->count; i++) {
        limb_work *work = &s->work[i];
        work->motion = work->velocity;
        work->values[0] = work->values[1] = work->values[2] = wide_all(0);
        for (int k = 0; k < s->limbs[i].angle_count; k++) {
            work->values[POINT_ROWS + k] = target_of(s, i, k);
        }
    }
    kp_factor_squad(s);
    kp_solve_squad(s, lanes);
    for (int i = 0; i < s->count; i++) {
        limb *l = &s->limbs[i];
        limb_work *work = &s->work[i];
        work->velocity = wide_motion_add(work->velocity, work->motion);
        l->impulse = wide3_add(l->impulse, wide3_at(work->values));
        for (int k = 0; k < l->angle_count; k++) {
            l->angles->rows[k].impulse += work->values[POINT_ROWS + k];
        }
    }
}

// Lets go of the limb's stops that pull, and takes up those that are being passed. Returns the
// lanes in which it did either.
WIDE_INLINE wide_mask review_stops(const squad *s, int index, wide_mask lanes, wide_mask takes_up) {
    const limb *l = &s->limbs[index];
    wide3 *spin = &s->work[index].velocity.angular,
          *parent_spin = &s->work[l->parent].velocity.angular;
    wide_mask changed = wide_every(false);
    for (int k = l->lock_count; k < l->angle_count; k++) {
        angle_row *row = &l->angles->rows[k];
        wide *side = &s->work[index].sides[k],
             rate = wide3_dot(row->axis, wide3_sub(*spin, *parent_spin));
        wide turn = rate * s->substep, ease = s->work[index].inverse_pivots[POINT_ROWS + k];
        wide_mask open = takes_up & (*side == 0.0f);
        wide_mask pulls = lanes & (*side * row->impulse * s->substep < -SLACK * ease);
        wide_mask low = open & (turn < 0.0f) & (row->under + turn < -SLACK);
        wide_mask high = open & (turn > 0.0f) & (row->over + turn > SLACK);
        *side = wide_only(wide_not(pulls), *side) + wide_only(low, wide_all(1)) -
                wide_only(high, wide_all(1));
        changed |= pulls | low | high;
        if (wide_any(pulls)) {
            wide3 twist = wide3_scale(row->axis, wide_only(pulls, row->impulse));
            *spin = wide3_sub(*spin, wide3_transform(&l->inverse_inertia, twist));
            *parent_spin = wide3_add(*parent_spin,
                                     wide3_transform(&s->limbs[l->parent].inverse_inertia, twist));
            row->impulse = wide_only(wide_not(pulls), row->impulse);
        }
    }
    return changed;
}

static void solve_bounded(const squad *s, wide_mask lanes) {
    for (int round = 0; wide_any(lanes); round++) {
        solve_held(s, lanes);
        wide_mask changed = wide_every(false), takes_up = lanes & wide_every(round < OPEN_ROUNDS);
        for (int i = 1; i < s->count; i++) {
            changed |= review_stops(s, i, lanes, takes_up);
        }
        lanes = changed;
    }
}

// Where the load has jumped far past the inertia that was taken, takes more and starts again.
static wide_mask stiffen_again(const squad *s, wide_mask lanes) {
    ask_for_inertia(s);
    wide lack = wide_all(0);
    for (int i = s->first; i < s->count; i++) {
        lack = wide_max(lack, wide3_largest(wide3_sub_scaled(s->work[i].asked, s->limbs[i].taken,
                                                             wide_all(2))));
    }
    lanes &= lack > 0.0f;
    if (!wide_any(lanes)) {
        return lanes;
    }
    sum_impulses(s);
    for (int i = s->first; i < s->count; i++) {
        limb *l = &s->limbs[i];
        limb_work *work = &s->work[i];
        take_moments(
            l, wide3_select(lanes, wide3_max(l->taken, moments_for(l, work->asked)), l->taken));
        wide_motion velocity = wide_motion_add(weighed(l, work->unjoined), answer(l, work->motion));
        work->velocity = wide_motion_select(lanes, velocity, work->velocity);
    }
    return lanes;
}

// Keeps for the account of energy each row's rate as the substep began, plus its target.
static void note_rates(const squad *s) {
    for (int i = 1; i < s->count; i++) {
        const limb *l = &s->limbs[i];
        limb_work *work = &s->work[i];
        const wide_motion *parent = &s->limbs[l->parent].start;
        wide3 parting = wide3_sub(point_velocity(l->start, l->arms[OWN]),
                                  point_velocity(*parent, l->arms[PARENT]));
        work->rates[0] = parting.x;
        work->rates[1] = parting.y;
        work->rates[2] = parting.z;
        for (int k = 0; k < l->angle_count; k++) {
            work->rates[POINT_ROWS + k] =
                target_of(s, i, k) +
                wide3_dot(l->angles->rows[k].axis, wide3_sub(l->start.angular, parent->angular));
        }
    }
}

void kp_solve_squad_velocities(const squad *s) {
    for (int i = s->first; i < s->count; i++) {
        limb *l = &s->limbs[i];
        limb_work *work = &s->work[i];
        l->mean_spin = wide3_select(l->borrows, l->mean_spin, l->start.angular);
        work->velocity = wide_motion_add(weighed(l, work->unjoined), l->warm);
        for (int k = 0; k < l->angle_count; k++) {
            wide impulse = l->angles->rows[k].impulse, one = wide_all(1);
            wide side = wide_only(impulse > 0.0f, one) - wide_only(impulse < 0.0f, one);
            work->sides[k] = k < l->lock_count ? one : side;
        }
    }
    wide_mask lanes = wide_every(true);
    for (int tries = 1; wide_any(lanes); tries++) {
        solve_bounded(s, lanes);
        lanes = tries < KP_STIFFENINGS ? stiffen_again(s, lanes) : wide_every(false);
    }
    note_rates(s);
}
