#include "solver/bonds.h"

#include "joint/joint.h"
#include "solver/bodies.h"
#include "solver/contact_rows.h"
#include "world/body.h"

static void load_end(const kp_solver *solver, kp_bond *bond, int side) {
    int index = bond->joint->bodies[side];
    const kp_body *body = index == KP_NONE ? NULL : &solver->world->bodies.items[index];
    kp_pose frame = side ? bond->joint->def.frame_b : bond->joint->def.frame_a;
    bond->slots[side] = body ? solver->slot_of.items[index] : 0;
    if (body && bond->slots[side]) {
        bond->centers[side] = body->center;
        bond->local_arms[side] = kp_sub(frame.position, body->local_center);
        bond->local_frames[side] = frame.rotation;
        return;
    }
    frame = body ? kp_pose_mul(kp_body_pose(body), frame) : frame;
    bond->centers[side] = frame.position;
    bond->local_arms[side] = kp_v3(0, 0, 0);
    bond->local_frames[side] = frame.rotation;
}

// Unequal mass scales would make the matrix lopsided. In a tree it is the same thing to make all
// that lies beyond the joint lighter by their ratio, and to scale the joint's impulses to match.
// Round a loop the scales can disagree; the bond that closes it then takes its bodies as they are.
static void scale_masses(kp_workspace *w, kp_bond *bond) {
    float scales[2] = {1, 1};
    if (bond->joint) {
        scales[0] = kp_min(bond->joint->def.mass_scale_a, 1e6f);
        scales[1] = kp_min(bond->joint->def.mass_scale_b, 1e6f);
    }
    int inner = bond->outer == KP_NONE ? 0 : !bond->outer;
    if (bond->members[inner] == KP_NONE) {
        inner = !inner;
    }
    bond->gain = scales[inner] / w->members[bond->members[inner]].lightness;
    if (bond->outer == !inner) {
        w->members[bond->members[!inner]].lightness =
            kp_clamp(scales[!inner] / bond->gain, 1e-9f, 1e9f);
    }
}

void kp_load_bonds(kp_workspace *w) {
    kp_solver *solver = w->solver;
    kp_mechanism *mechanism = w->mechanism;
    float furthest = 0;
    mechanism->touched = mechanism->surveyed = false;
    mechanism->energy_credit = 0;
    for (int i = 0; i < mechanism->member_count; i++) {
        kp_member *member = &w->members[i];
        *member = (kp_member){
            .body = member->body, .slot = solver->slot_of.items[member->body], .lightness = 1};
        member->tautness = &solver->world->bodies.items[member->body].tautness;
        solver->bodies.items[member->slot].mechanism =
            (int)(mechanism - solver->plan.mechanisms.items);
        solver->roles.items[member->slot] |= KP_ROLE_JOINED;
        mechanism->touched |= solver->colors_used.items[member->slot] != 0;
        furthest =
            kp_max(furthest, kp_length_squared(solver->world->bodies.items[member->body].center));
    }
    mechanism->rounding = 2e-7f * (1.5f + sqrtf(furthest));
    for (kp_bond *bond = w->bonds; bond < w->bonds + mechanism->bond_count; bond++) {
        int source = solver->plan.sources.items[bond->tie];
        bool is_joint = bond->tie < solver->plan.joint_ties;
        bond->joint = is_joint ? &solver->world->joints.items[source] : NULL;
        bond->manifold = is_joint ? NULL : &solver->manifolds.items[source];
        if (is_joint) {
            bond->memory = bond->joint->rows;
            load_end(solver, bond, 0);
            load_end(solver, bond, 1);
            mechanism->energy_credit += bond->joint->energy_credit;
            bond->joint->energy_credit = 0;
            bond->joint->load = (kp_joint_load){0};
            bond->joint->driving = false;
        } else {
            bond->memory =
                &solver->plan.contact_memory.items[mechanism->first_row + bond->first_row];
            memcpy(bond->slots, bond->manifold->slots, sizeof bond->slots);
            kp_load_contact_rows(solver, bond->manifold, &w->rows[bond->first_row], bond->memory,
                                 bond->gaps);
        }
        scale_masses(w, bond);
        for (int side = 0; side < 2; side++) {
            mechanism->touched |= bond->slots[side] && bond->members[side] == KP_NONE;
        }
    }
    memset(w->redundant, 0, mechanism->row_count * sizeof(bool));
}

static inline void view_bond(const kp_solver *solver, const kp_bond *bond, kp_joint_view *view) {
    kp_vec3 offsets[2];
    for (int side = 0; side < 2; side++) {
        kp_quat rotation = solver->bodies.items[bond->slots[side]].rotation;
        view->rotations[side] = kp_quat_mul(rotation, bond->local_frames[side]);
        view->arms[side] = kp_rotate(rotation, bond->local_arms[side]);
        offsets[side] = kp_add(solver->offsets.items[bond->slots[side]].linear, view->arms[side]);
    }
    view->origin_a = kp_add(bond->centers[0], offsets[0]);
    view->apart =
        kp_add(kp_sub(bond->centers[1], bond->centers[0]), kp_sub(offsets[1], offsets[0]));
}

void kp_write_bonds(kp_workspace *w, bool moved) {
    const kp_solver *solver = w->solver;
    kp_row_writer writer = {.substep = solver->substep,
                            .compliance = solver->world->settings.joint_compliance};
    for (kp_bond *bond = w->bonds; bond < w->bonds + w->mechanism->bond_count; bond++) {
        kp_joint *joint = bond->joint;
        if (!joint) {
            kp_update_contact_rows(solver, bond->manifold, &w->rows[bond->first_row], bond->gaps);
            continue;
        }
        if (moved) {
            const kp_motion_row *velocities = solver->velocities.items;
            const kp_joint_kind *kind = kp_kind_of(joint->def.type);
            writer.turned = kp_scale(
                kp_sub(velocities[bond->slots[1]].angular, velocities[bond->slots[0]].angular),
                solver->substep);
            if (kind->advance) {
                kind->advance(joint, solver->substep);
            }
        }
        writer.joint = joint;
        writer.rows = &w->rows[bond->first_row];
        view_bond(solver, bond, &writer.view);
        kp_write_joint(&writer);
        memcpy(joint->turns, writer.turns, sizeof joint->turns);
        memcpy(bond->levers, writer.levers, sizeof bond->levers);
        bond->arm_b = writer.view.arms[1];
        bond->inverse_length = writer.inverse_length;
    }
}

static void record_joint(const kp_workspace *w, const kp_bond *bond) {
    // Motors and drives turning slower than these, a second, let their bodies sleep.
    const float least_wanted = 5e-4f, least_made = 1e-4f;
    kp_vec3 push = {0, 0, 0}, twist = push, driven_push = push, driven_twist = push;
    for (int i = 0; i < bond->row_count; i++) {
        const kp_row *row = &w->rows[bond->first_row + i];
        float impulse = bond->memory[i].impulse;
        if (!row->is_drive) {
            push = kp_add_scaled(push, row->jacobian.linear[1], impulse);
            twist = kp_add_scaled(twist, row->jacobian.angular[1], impulse);
            continue;
        }
        driven_push = kp_add_scaled(driven_push, row->jacobian.linear[1], impulse);
        driven_twist = kp_add_scaled(driven_twist, row->jacobian.angular[1], impulse);
        float rate = w->equations[bond->first_row + i].start_rate;
        bond->joint->driving |=
            fabsf(row->speed) > least_wanted && (row->speed > 0 ? rate : -rate) > least_made;
    }
    kp_joint_load *load = &bond->joint->load;
    float rate = 1 / w->solver->world->seconds;
    load->force = kp_add_scaled(load->force, kp_add(push, driven_push), rate);
    load->torque = kp_add_scaled(load->torque, kp_sub(twist, kp_cross(bond->arm_b, push)), rate);
    load->drive_force = kp_add_scaled(load->drive_force, driven_push, rate);
    load->drive_torque = kp_add_scaled(
        load->drive_torque, kp_sub(driven_twist, kp_cross(bond->arm_b, driven_push)), rate);
}

void kp_record_loads(kp_workspace *w) {
    for (const kp_bond *bond = w->bonds; bond < w->bonds + w->mechanism->bond_count; bond++) {
        if (bond->joint) {
            record_joint(w, bond);
        } else {
            kp_store_contact_rows(w->solver, bond->manifold, &w->rows[bond->first_row],
                                  bond->memory);
        }
    }
}

static int projected_side(const kp_workspace *w, const kp_bond *bond) {
    if (bond->members[0] == KP_NONE || bond->members[1] == KP_NONE) {
        return bond->members[0] == KP_NONE;
    }
    return w->mechanism->anchored && bond->outer != KP_NONE ? bond->outer
                                                            : !bond->joint->def.six_axis.owner_is_a;
}

void kp_project_bonds(kp_workspace *w) {
    for (const kp_bond *bond = w->bonds; bond < w->bonds + w->mechanism->bond_count; bond++) {
        if (!bond->joint || bond->joint->def.type != KP_JOINT_SIX_AXIS ||
            !bond->joint->def.six_axis.projection) {
            continue;
        }
        kp_joint_view view;
        view_bond(w->solver, bond, &view);
        kp_pose frames[2] = {{kp_v3(0, 0, 0), view.rotations[0]}, {view.apart, view.rotations[1]}};
        kp_pose b_in_a = kp_pose_relative(frames[0], frames[1]);
        if (!kp_project_six_axis(&bond->joint->def.six_axis, &b_in_a)) {
            continue;
        }
        int side = projected_side(w, bond);
        kp_pose wanted = kp_pose_mul(frames[!side],
                                     side ? b_in_a : kp_pose_relative(b_in_a, kp_pose_identity()));
        kp_quat turn = kp_quat_mul(wanted.rotation, kp_conjugate(frames[side].rotation));
        kp_vec3 arm_change = kp_sub(kp_rotate(turn, view.arms[side]), view.arms[side]);
        kp_displace_body(w->solver, bond->slots[side],
                         kp_sub(kp_sub(wanted.position, frames[side].position), arm_change),
                         kp_quat_to_turn(turn));
    }
}
