// The order of a squad's substep.
#include "solver/squad/squad.h"

static size_t whole_lines(size_t size) {
    return (size + 63) / 64 * 64;
}

kp_squad_sizes kp_size_squad(const kp_crowd *crowd, const kp_linkage *linkage) {
    size_t size = sizeof(squad_state) + linkage->limb_count * sizeof(limb);
    for (int i = 1; i < linkage->limb_count; i++) {
        bool ball = crowd->limbs.items[linkage->first_limb + i].shape.form == KP_PLAIN_BALL;
        size += ball ? 0 : sizeof(joint_angles);
    }
    return (kp_squad_sizes){whole_lines(size),
                            whole_lines(linkage->limb_count * sizeof(limb_work))};
}

WIDE_INLINE wide_motion lent_to(const squad *s, const limb *l) {
    return wide_motion_select(s->state->touched, l->warm, wide_motion_zero());
}

// Only a callback or a passing blow looks, within a step, at more than velocities and offsets.
static bool is_watched(const squad *s) {
    return s->solver->world->on_substep || s->solver->shock_carriers.count;
}

static void accelerate_and_lend(const squad *s) {
    const kp_solver_body *bodies = s->solver->bodies.items;
    kp_motion_row *velocities = s->solver->velocities.items;
    for (limb *l = s->limbs + s->first; l < s->limbs + s->count; l++) {
        if (is_watched(s)) {
            l->own = load_body_row(&bodies->own_velocity, l->slots);
        }
        wide_body_row forces = load_body_row(&bodies->acceleration, l->slots);
        l->start = load_motion(velocities, l->slots);
        wide3 spin = l->start.angular;
        if (wide_any(l->gyroscopic)) {
            wide3 change = precession_of(l->moments, wide3_along(&l->axes, spin), s->substep);
            spin = wide3_select(l->gyroscopic, wide3_add(spin, wide3_from(&l->axes, change)), spin);
        }
        wide_motion velocity =
            accelerated(l->start, spin, &l->own.motion, &forces, wide_all(s->substep), s->substep);
        save_motion(velocities, l->slots, wide_motion_add(velocity, lent_to(s, l)));
    }
}

static void read_velocities(const squad *s) {
    if (s->first) {
        s->work[0].velocity = s->limbs[0].start;
    }
    for (int i = s->first; i < s->count; i++) {
        const limb *l = &s->limbs[i];
        s->work[i].unjoined =
            wide_motion_sub(load_motion(s->solver->velocities.items, l->slots), lent_to(s, l));
    }
}

WIDE_INLINE wide3 capped(wide3 v, wide cap, wide_mask *lanes) {
    wide_mask passes = wide3_dot(v, v) > cap * cap;
    *lanes |= passes;
    return wide_any(passes) ? wide3_select(passes, wide3_scale(v, cap / wide3_length(v)), v) : v;
}

static void move(const squad *s) {
    for (int i = s->first; i < s->count; i++) {
        limb *l = &s->limbs[i];
        limb_work *work = &s->work[i];
        wide_mask lanes = wide_every(false);
        work->velocity.linear = capped(work->velocity.linear, l->own.first, &lanes);
        work->velocity.angular = capped(work->velocity.angular, l->own.second, &lanes);
        for (int lane = 0; wide_any(lanes) && lane < LANES; lane++) {
            s->solver->bodies.items[l->slots[lane]].capped |= wide_has(lanes, lane);
        }
        displace(l, work->velocity, wide_all(s->substep));
    }
    if (s->first) {
        kp_follow_anchor(s);
    }
}

static void write_velocities(const squad *s) {
    kp_solver *solver = s->solver;
    for (int i = s->first; i < s->count; i++) {
        limb *l = &s->limbs[i];
        const limb_work *work = &s->work[i];
        l->own.motion =
            wide_motion_sub(work->velocity, wide_motion_sub(work->unjoined, l->own.motion));
        save_motion(solver->velocities.items, l->slots, work->velocity);
        l->borrows = is_borrowing(l);
        l->mean_spin = wide3_add_scaled(
            l->mean_spin, wide3_sub(work->velocity.angular, l->mean_spin), wide_all(KP_MEAN_RATE));
        l->force = wide3_add(l->force, l->impulse);
        if (l->angle_count) {
            l->angles->torque = wide3_add(l->angles->torque, twist_on(l));
        }
    }
}

static void write_poses(const squad *s, bool last) {
    for (const limb *l = s->limbs + s->first; l < s->limbs + s->count; l++) {
        if (last || !s->plan->aloof) {
            save_motion(s->solver->offsets.items, l->slots, l->offset);
        }
        if (last || is_watched(s)) {
            save_rotation(s->solver, l->slots, l->rotation, l->principal);
        }
        if (is_watched(s)) {
            save_body_row(&s->solver->bodies.items->own_velocity, l->slots, l->own);
        }
    }
}

// It ends with the rows and inertias ready for the next.
static void solve(const squad *s, bool last) {
    read_velocities(s);
    kp_solve_squad_velocities(s);
    move(s);
    wide kinetic = kp_squad_kinetic_energy(s);
    kp_settle_squad_energy(s, kp_undo_squad_drift(s, kinetic), kinetic);
    write_velocities(s);
    kp_measure_squad(s);
    kp_tighten_squad(s);
    write_poses(s, last);
    if (last) {
        kp_store_squad(s);
    } else {
        kp_weigh_squad(s);
    }
}

static void load(const squad *s) {
    kp_load_squad(s);
    kp_measure_squad(s);
    kp_weigh_squad(s);
}

// The bits are those that it would get in step with the rest, but it stays in the cache.
static void take_whole_step(const squad *s) {
    load(s);
    for (int left = s->solver->world->settings.substeps - 1; left >= 0; left--) {
        accelerate_and_lend(s);
        solve(s, left == 0);
    }
}

void kp_run_squad(kp_solver *solver, kp_mechanism_stage stage, int index, int worker) {
    const kp_crowd *crowd = &solver->crowd;
    const kp_squad *plan = &crowd->squads.items[index];
    const kp_linkage *linkage = &crowd->linkages.items[crowd->chosen.items[plan->first]];
    char *workspace = crowd->workspaces.items + crowd->workspace_size * worker;
    squad_state *state =
        (squad_state *)((plan->aloof ? workspace : crowd->states.items) + plan->offset);
    squad s = {.solver = solver,
               .plan = plan,
               .state = state,
               .limbs = state->limbs,
               .work = (limb_work *)workspace,
               .first = linkage->anchored,
               .count = linkage->limb_count,
               .substep = solver->substep};
    if (stage == KP_MECHANISM_LOAD) {
        (plan->aloof ? take_whole_step : load)(&s);
    } else if (!plan->aloof && stage == KP_MECHANISM_WARM_START) {
        accelerate_and_lend(&s);
    } else if (!plan->aloof && stage == KP_MECHANISM_SOLVE) {
        solve(&s, solver->substeps_left == 0);
    }
}
