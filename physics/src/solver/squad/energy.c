// A squad's accounts of energy. See solver/energy.h.
#include "solver/squad/squad.h"

static wide3 mean_velocity(const squad *s) {
    wide3 momentum = wide3_zero();
    for (int i = 0; s->first == 0 && i < s->count; i++) {
        momentum = wide3_add_scaled(momentum, s->work[i].velocity.linear, s->limbs[i].mass);
    }
    return wide3_scale(momentum, 1.0f / s->state->total_mass);
}

wide kp_squad_kinetic_energy(const squad *s) {
    wide3 mean = mean_velocity(s);
    wide twice = wide_all(0);
    for (int i = s->first; i < s->count; i++) {
        const limb *l = &s->limbs[i];
        wide3 velocity = wide3_sub(s->work[i].velocity.linear, mean);
        wide3 spin = wide3_along(&l->axes, s->work[i].velocity.angular);
        twice +=
            l->mass * wide3_dot(velocity, velocity) + wide3_dot(spin, wide3_mul(l->moments, spin));
    }
    return twice / 2.0f;
}

// Adds the shift's share to an impulse, and returns twice the work that it then did.
WIDE_INLINE wide work_of_row(wide *impulse, const limb_work *work, int row, wide share) {
    *impulse += share * work->values[row];
    return *impulse * (work->rates[row] + share * work->shift_rates[row]);
}

static wide work_of_rows(const squad *s, wide share) {
    wide twice = wide_all(0);
    for (int i = 1; i < s->count; i++) {
        limb *l = &s->limbs[i];
        const limb_work *work = &s->work[i];
        twice += work_of_row(&l->impulse.x, work, 0, share) +
                 work_of_row(&l->impulse.y, work, 1, share) +
                 work_of_row(&l->impulse.z, work, 2, share);
        for (int k = 0; k < l->angle_count; k++) {
            wide *impulse = &l->angles->rows[k].impulse;
            twice += work_of_row(impulse, work, POINT_ROWS + k, share);
            if (k >= l->lock_count) {
                *impulse =
                    wide_only(*impulse * work->sides[k] > 0.0f, *impulse); // its sign is its side
            }
        }
    }
    return twice / 2.0f;
}

// Of the borrowed inertia, and of lifting bodies by a shift that their velocities did not get.
static wide work_on_bodies(const squad *s, wide share) {
    wide done = wide_all(0), withheld = (1.0f - share) * s->substep;
    for (int i = s->first; i < s->count; i++) {
        const limb *l = &s->limbs[i];
        limb_work *work = &s->work[i];
        work->velocity = wide_motion_add(work->velocity, wide_motion_scale(work->motion, share));
        if (wide_any(is_borrowing(l))) {
            wide3 ahead = wide3_along(&l->axes, wide3_sub(work->velocity.angular, l->mean_spin));
            wide3 sum = wide3_along(&l->axes, wide3_add(work->velocity.angular, l->start.angular));
            done -= wide3_dot(wide3_sub(l->taken, l->moments), wide3_mul(ahead, sum)) / 2.0f;
        }
        if (wide_any(withheld > 0.0f)) {
            wide3 acceleration =
                load_body_row(&s->solver->bodies.items->acceleration, l->slots).motion.linear;
            done -= withheld * l->mass * wide3_dot(acceleration, work->motion.linear);
        }
    }
    return done;
}

static void slow_down(const squad *s, wide_mask lanes, wide energy) {
    wide kinetic = kp_squad_kinetic_energy(s);
    wide change =
        wide_only(lanes, wide_only(energy < kinetic, wide_sqrt(1.0f - energy / kinetic)) - 1.0f);
    wide3 mean = mean_velocity(s);
    for (int i = s->first; i < s->count; i++) {
        wide_motion *velocity = &s->work[i].velocity;
        velocity->linear =
            wide3_add_scaled(velocity->linear, wide3_sub(velocity->linear, mean), change);
        velocity->angular = wide3_add_scaled(velocity->angular, velocity->angular, change);
        s->limbs[i].mean_spin = wide3_select(lanes, velocity->angular, s->limbs[i].mean_spin);
    }
}

void kp_settle_squad_energy(const squad *s, wide share, wide kinetic) {
    squad_state *state = s->state;
    wide work = work_of_rows(s, share);
    work = wide_only(wide_not(state->touched & (work > 0.0f)), work) + work_on_bodies(s, share);
    wide credit = state->energy_credit - work, least = -3 * KP_RIPPLE * kinetic;
    if (wide_any(credit < least)) {
        slow_down(s, credit < least, least - credit);
    }
    state->energy_credit = wide_only(wide_abs(credit) < INFINITY,
                                     wide_min(wide_max(credit, least), KP_MOST_CREDIT * kinetic));
}
