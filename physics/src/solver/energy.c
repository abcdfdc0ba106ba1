#include "solver/energy.h"

#include "solver/bodies.h"
#include "solver/equations.h"
#include "solver/tuning.h"

static kp_vec3 mean_velocity(const kp_workspace *w) {
    kp_vec3 momentum = {0, 0, 0};
    float total = 0;
    for (int i = 0; !w->mechanism->anchored && i < w->mechanism->member_count; i++) {
        float mass = w->solver->bodies.items[w->members[i].slot].mass / w->members[i].lightness;
        momentum =
            kp_add_scaled(momentum, w->solver->velocities.items[w->members[i].slot].linear, mass);
        total += mass;
    }
    return total > 0 ? kp_scale(momentum, 1 / total) : momentum;
}

float kp_kinetic_energy(const kp_workspace *w) {
    kp_vec3 mean = mean_velocity(w);
    float twice = 0;
    for (int i = 0; i < w->mechanism->member_count; i++) {
        const kp_solver_body *body = &w->solver->bodies.items[w->members[i].slot];
        const kp_motion_row *velocity = &w->solver->velocities.items[w->members[i].slot];
        kp_vec3 spin = kp_mat3_apply(kp_mat3_transpose(w->bodies[i].axes), velocity->angular);
        twice += (body->mass * kp_length_squared(kp_sub(velocity->linear, mean)) +
                  kp_dot(spin, kp_mul(body->moments, spin))) /
                 w->members[i].lightness;
    }
    return twice / 2;
}

float kp_affordable_share(const kp_workspace *w, float kinetic) {
    float debt = -w->mechanism->energy_credit, ripple = KP_RIPPLE * kinetic;
    float share = debt <= ripple ? 1 : debt >= 2 * ripple ? 0 : 2 - debt / ripple;
    double energy = 0;
    for (int i = 0; i < w->mechanism->member_count; i++) {
        energy += kp_dot6(w->bodies[i].u[KP_SHIFT], w->bodies[i].u[KP_SHIFT]) / 2;
    }
    return energy <= KP_MOST_CENTRIPETAL * kinetic ? share : 0;
}

// An impulse does work at the mean of the rates before and after it.
static double work_of_rows(const kp_workspace *w, float share) {
    double work = 0;
    for (const kp_bond *bond = w->bonds; bond < w->bonds + w->mechanism->bond_count; bond++) {
        for (int i = 0; bond->joint && i < bond->row_count; i++) {
            const kp_row *row = &w->rows[bond->first_row + i];
            const kp_equation *equation = &w->equations[bond->first_row + i];
            if (equation->held && row->kind <= KP_ROW_STOP && !row->is_drive &&
                !kp_is_rebounding(row, &bond->memory[i])) {
                double impulse =
                    equation->impulse[KP_VELOCITY] + share * equation->impulse[KP_SHIFT];
                work +=
                    impulse *
                    (equation->start_rate + equation->target + share * equation->goal[KP_SHIFT]) /
                    2;
            }
        }
    }
    return work;
}

// Of the borrowed inertia, and of lifting bodies by a shift that their velocities did not get.
static double work_on_bodies(const kp_workspace *w, float share) {
    double work = 0;
    for (int i = 0; i < w->mechanism->member_count; i++) {
        const kp_solver_body *state = &w->solver->bodies.items[w->members[i].slot];
        const kp_motion_row *velocity = &w->solver->velocities.items[w->members[i].slot];
        const kp_weighed_body *body = &w->bodies[i];
        float heaviness = 1 / w->members[i].lightness, mass = state->mass * heaviness;
        kp_vec3 borrowed = kp_add_scaled(body->moments, state->moments, -heaviness);
        if (borrowed.x + borrowed.y + borrowed.z > 0) {
            kp_mat3 to_axes = kp_mat3_transpose(body->axes);
            kp_vec3 before = kp_mat3_apply(to_axes, state->start_spin),
                    after = kp_mat3_apply(to_axes, velocity->angular);
            work -= kp_dot(borrowed,
                           kp_mul(kp_sub(after,
                                         kp_mat3_apply(to_axes, w->members[i].tautness->mean_spin)),
                                  kp_add(after, before))) /
                    2;
        }
        work -= (body->mass - mass) *
                kp_dot(kp_sub(velocity->linear, w->members[i].tautness->mean_velocity),
                       kp_add(velocity->linear, state->start_velocity)) /
                2;
        work -= (1 - share) * w->solver->substep * mass * kp_dot(state->acceleration, body->push);
    }
    return work;
}

static void slow_down(kp_workspace *w, float energy) {
    float kinetic = kp_kinetic_energy(w);
    float change = energy < kinetic ? sqrtf(1 - energy / kinetic) - 1 : -1;
    kp_vec3 mean = mean_velocity(w);
    for (int i = 0; i < w->mechanism->member_count; i++) {
        const kp_motion_row *velocity = &w->solver->velocities.items[w->members[i].slot];
        kp_change_velocity(w->solver, w->members[i].slot,
                           kp_scale(kp_sub(velocity->linear, mean), change),
                           kp_scale(velocity->angular, change));
        // Borrowed inertia would otherwise drive it back up to speed.
        w->members[i].tautness->mean_velocity = velocity->linear;
        w->members[i].tautness->mean_spin = velocity->angular;
    }
}

void kp_settle_energy(kp_workspace *w, float share, float kinetic) {
    kp_mechanism *mechanism = w->mechanism;
    double work = work_of_rows(w, share);
    // What others did to the bodies since the last solve passes for work of the joints, so for a
    // touched mechanism only the rest is known to be a gain.
    work = (mechanism->touched && work > 0 ? 0 : work) + work_on_bodies(w, share);
    float credit = mechanism->energy_credit - (float)work, least = -3 * KP_RIPPLE * kinetic;
    if (credit < least) {
        slow_down(w, least - credit);
    }
    mechanism->energy_credit =
        isfinite(credit) ? kp_clamp(credit, least, KP_MOST_CREDIT * kinetic) : 0;
}
