#include "solver/mechanism.h"

#include "solver/active_set.h"
#include "solver/bodies.h"
#include "solver/bonds.h"
#include "solver/closure.h"
#include "solver/energy.h"
#include "solver/equations.h"
#include "solver/redundancy.h"
#include "solver/tuning.h"

enum {
    SWEEPS = 2
};

static void begin_substep(kp_workspace *w) {
    kp_write_bonds(w, false);
    kp_turn_axes(w);
    kp_stiffen_bodies(w, false);
}

static void warm_start(kp_workspace *w) {
    int count = w->mechanism->member_count;
    begin_substep(w);
    kp_weigh_bodies(w);
    for (int i = KP_NONE; i < count; i++) {
        w->bodies[i].push = w->bodies[i].twist = kp_v3(0, 0, 0);
    }
    for (const kp_bond *bond = w->bonds; bond < w->bonds + w->mechanism->bond_count; bond++) {
        for (int i = 0; i < bond->row_count; i++) {
            const kp_jacobian *jacobian = &w->rows[bond->first_row + i].jacobian;
            float impulse = bond->memory[i].impulse * bond->gain;
            for (int side = 0; side < 2; side++) {
                kp_weighed_body *body = &w->bodies[bond->members[side]];
                body->push = kp_add_scaled(body->push, jacobian->linear[side], impulse);
                body->twist = kp_add_scaled(body->twist, jacobian->angular[side], impulse);
            }
        }
    }
    for (int i = 0; i < count; i++) {
        const kp_weighed_body *body = &w->bodies[i];
        kp_member *member = &w->members[i];
        kp_vec3 twist = kp_mat3_apply(kp_mat3_transpose(body->axes), body->twist);
        member->warm_velocity = kp_scale(body->push, 1 / body->mass);
        member->warm_spin = kp_mat3_apply(
            body->axes, kp_mul(twist, kp_mul(body->root_moments, body->root_moments)));
        kp_change_velocity(w->solver, member->slot, member->warm_velocity, member->warm_spin);
    }
}

static void remember_impulses(kp_workspace *w, float share_of_shift) {
    for (const kp_bond *bond = w->bonds; bond < w->bonds + w->mechanism->bond_count; bond++) {
        const kp_equation *equations = &w->equations[bond->first_row];
        double scale = 1.0 / bond->gain;
        for (int i = 0; i < bond->row_count; i++) {
            double shift = share_of_shift > 0 ? share_of_shift * equations[i].impulse[KP_SHIFT] : 0;
            bond->memory[i].impulse = (float)((equations[i].impulse[KP_VELOCITY] + shift) * scale);
        }
    }
}

// A body takes twice the inertia that is asked for, so it cannot fall short unless some load has
// more than doubled.
static bool load_has_jumped(const kp_workspace *w) {
    for (const kp_bond *bond = w->bonds; bond < w->bonds + w->mechanism->bond_count; bond++) {
        double before[2] = {0, 0}, after[2] = {0, 0};
        for (int i = 0; bond->joint && i < bond->row_count; i++) {
            double old = bond->memory[i].impulse * bond->gain,
                   now = w->equations[bond->first_row + i].impulse[KP_VELOCITY];
            before[w->rows[bond->first_row + i].is_angle] += old * old;
            after[w->rows[bond->first_row + i].is_angle] += now * now;
        }
        if (after[0] > 4 * before[0] || after[1] > 4 * before[1]) {
            return true;
        }
    }
    return false;
}

static void solve_velocities(kp_workspace *w) {
    int systems = w->mechanism->system_count;
    for (int tries = 1;; tries++) {
        kp_weigh_bodies(w);
        kp_weigh_rows(w);
        kp_pose_equations(w);
        // The first forest has most of the joints, so it has the last word.
        for (int sweep = 0; sweep < (systems > 1 ? SWEEPS : 1); sweep++) {
            for (int i = systems - 1; i >= 0; i--) {
                kp_solve_bounded(w, &w->systems[i], sweep > 0);
            }
        }
        bool jumped = tries < KP_STIFFENINGS && load_has_jumped(w);
        remember_impulses(w, 0);
        if (!jumped || !kp_stiffen_bodies(w, true)) {
            return;
        }
    }
}

static void move(kp_workspace *w) {
    for (int i = 0; i < w->mechanism->member_count; i++) {
        const kp_weighed_body *body = &w->bodies[i];
        int slot = w->members[i].slot;
        const kp_motion_row *velocity = &w->solver->velocities.items[slot];
        kp_motion_row change = kp_unweigh(body, KP_VELOCITY);
        kp_change_velocity(w->solver, slot,
                           kp_add(kp_sub(body->base_velocity, velocity->linear), change.linear),
                           kp_add(kp_sub(body->base_spin, velocity->angular), change.angular));
        kp_move_body(w->solver, slot);
    }
}

static bool has_loops(const kp_workspace *w) {
    for (int i = 0; i < w->mechanism->system_count; i++) {
        if (w->systems[i].has_loops) {
            return true;
        }
    }
    return false;
}

static void solve(kp_workspace *w) {
    kp_mechanism *mechanism = w->mechanism;
    if (mechanism->touched) {
        kp_turn_axes(w);
    } else {
        begin_substep(w);
    }
    if (!mechanism->surveyed && has_loops(w)) {
        kp_find_redundant_rows(w);
    }
    mechanism->surveyed = true;
    solve_velocities(w);
    move(w);
    kp_write_bonds(w, true);
    bool loose = false;
    float kinetic = kp_kinetic_energy(w);
    float share = kp_undo_drift(w, kinetic, &loose);
    kp_settle_energy(w, share, kinetic);
    remember_impulses(w, share);
    kp_take_notes(w);
    kp_record_loads(w);
    if (loose) {
        kp_tighten(w);
    }
}

static void store(kp_workspace *w) {
    kp_share_loads(w);
    kp_project_bonds(w);
    for (const kp_bond *bond = w->bonds; bond < w->bonds + w->mechanism->bond_count; bond++) {
        if (bond->joint) {
            bond->joint->energy_credit = w->mechanism->energy_credit;
            return;
        }
    }
}

typedef struct stage_run {
    kp_solver *solver;
    kp_mechanism_stage stage;
} stage_run;

static void run_range(void *context, int begin, int end, int worker) {
    const stage_run *run = context;
    for (int i = begin; i < end; i++) {
        if (run->stage == KP_MECHANISM_WARM_START &&
            !run->solver->plan.mechanisms.items[i].touched) {
            continue;
        }
        kp_workspace w = kp_open_workspace(run->solver, i, worker);
        switch (run->stage) {
        case KP_MECHANISM_LOAD:
            kp_load_bonds(&w);
            break;
        case KP_MECHANISM_WARM_START:
            warm_start(&w);
            break;
        case KP_MECHANISM_SOLVE:
            solve(&w);
            break;
        case KP_MECHANISM_STORE:
            store(&w);
            break;
        }
    }
}

// Squads and single mechanisms share one loop, so that neither waits for the other.
static void run_all(void *context, int begin, int end, int worker) {
    const stage_run *run = context;
    int singles = run->solver->plan.mechanisms.count;
    run_range(context, begin, end < singles ? end : singles, worker);
    for (int i = begin > singles ? begin : singles; i < end; i++) {
        run->solver->kernel->run_squad(run->solver, run->stage, i - singles, worker);
    }
}

void kp_run_mechanisms(kp_solver *solver, kp_mechanism_stage stage) {
    enum {
        BONDS_PER_BLOCK = 24
    };
    int count = solver->plan.mechanisms.count + solver->crowd.squads.count;
    if (count) {
        stage_run run = {solver, stage};
        int bonds = solver->plan.ties.count + solver->crowd.joint_count;
        int grain = 1 + (int)((int64_t)BONDS_PER_BLOCK * count / bonds);
        kp_parallel_for(&solver->world->workers, count, grain, run_all, &run);
    }
}

static bool is_loose(const kp_plan *plan, const kp_mechanism *mechanism) {
    for (int i = 0; i < mechanism->bond_count; i++) {
        const kp_bond *bond = &plan->bonds.items[mechanism->first_bond + i];
        if (bond->joint && (bond->members[0] == KP_NONE || bond->members[1] == KP_NONE)) {
            return false;
        }
    }
    return true;
}

bool kp_shift_mechanism(kp_solver *solver, int slot, kp_vec3 move) {
    const kp_plan *plan = &solver->plan;
    const kp_solver_body *body = &solver->bodies.items[slot];
    if (body->mechanism == KP_NONE) {
        return body->linkage != KP_NONE && kp_shift_linkage(solver, body->linkage, move);
    }
    const kp_mechanism *mechanism = &plan->mechanisms.items[body->mechanism];
    if (!is_loose(plan, mechanism)) {
        return false;
    }
    for (int i = 0; i < mechanism->member_count; i++) {
        kp_displace_body(solver, plan->members.items[mechanism->first_member + i].slot, move,
                         kp_v3(0, 0, 0));
    }
    return true;
}
