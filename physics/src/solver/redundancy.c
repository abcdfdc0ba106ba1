#include "solver/redundancy.h"

#include "solver/equations.h"
#include "solver/factor.h"

// Small enough to leave alone the tension of a nearly straight bridge, which is no redundancy.
#define SHARING_SOFTNESS 1e-8

// Whether a row repeats others is a matter of geometry, so it is judged with even masses: with
// the true ones, a heavy load would look the same.
static void weigh_locks_evenly(kp_workspace *w) {
    const kp_mechanism *mechanism = w->mechanism;
    float longest = 1e-3f;
    for (int i = 0; i < mechanism->member_count; i++) {
        w->bodies[i].mass =
            kp_max(w->solver->world->bodies.items[w->members[i].body].radius, 1e-3f);
    }
    for (const kp_bond *bond = w->bonds; bond < w->bonds + mechanism->bond_count; bond++) {
        for (int side = 0; bond->joint && side < 2; side++) {
            if (bond->members[side] != KP_NONE) {
                float *size = &w->bodies[bond->members[side]].mass;
                *size = kp_max(*size, kp_length(bond->levers[side]));
                longest = kp_max(longest, *size);
            }
        }
    }
    for (kp_weighed_body *body = w->bodies; body < w->bodies + mechanism->member_count; body++) {
        body->moments = kp_scale(kp_v3(1, 1, 1), body->mass * longest);
        body->mass = 1;
        kp_take_roots(body);
        memset(body->u, 0, sizeof body->u);
    }
    kp_weigh_rows(w);
    for (int r = 0; r < mechanism->row_count; r++) {
        w->equations[r].held = w->rows[r].kind == KP_ROW_LOCK;
        w->equations[r].softness = 0;
    }
}

void kp_find_redundant_rows(kp_workspace *w) {
    weigh_locks_evenly(w);
    for (int i = 0; i < w->mechanism->system_count; i++) {
        if (w->systems[i].has_loops) {
            kp_factor_independent(w, &w->systems[i]);
        }
    }
}

// Soft rows that must give the same net impulses find the least impulses that do.
void kp_share_loads(kp_workspace *w) {
    const kp_mechanism *mechanism = w->mechanism;
    if (mechanism->system_count > 1 || !memchr(w->redundant, true, mechanism->row_count)) {
        return;
    }
    kp_turn_axes(w);
    weigh_locks_evenly(w);
    for (const kp_bond *bond = w->bonds; bond < w->bonds + mechanism->bond_count; bond++) {
        for (int i = 0; i < bond->row_count; i++) {
            kp_equation *equation = &w->equations[bond->first_row + i];
            equation->softness = SHARING_SOFTNESS * equation->response;
            equation->goal[KP_VELOCITY] = 0;
            equation->impulse[KP_VELOCITY] = bond->memory[i].impulse * bond->gain;
        }
    }
    kp_factor(w, w->systems);
    kp_solve_held(w, w->systems, KP_VELOCITY);
    for (int r = 0; r < mechanism->row_count; r++) {
        w->equations[r].impulse[KP_VELOCITY] = 0;
    }
    kp_apply_solution(w, w->systems, KP_VELOCITY);
    for (const kp_bond *bond = w->bonds; bond < w->bonds + mechanism->bond_count; bond++) {
        for (int r = bond->first_row; bond->joint && r < bond->first_row + bond->row_count; r++) {
            const kp_jacobian *jacobian = &w->rows[r].jacobian;
            kp_joint_load *load = &bond->joint->load;
            float change =
                (float)w->equations[r].impulse[KP_VELOCITY] / (bond->gain * w->solver->substep);
            kp_vec3 twist =
                kp_sub(jacobian->angular[1], kp_cross(bond->arm_b, jacobian->linear[1]));
            load->force = kp_add_scaled(load->force, jacobian->linear[1], change);
            load->torque = kp_add_scaled(load->torque, twist, change);
        }
    }
}
