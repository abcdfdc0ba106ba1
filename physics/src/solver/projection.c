#include "solver/projection.h"

#include "solver/bodies.h"
#include "world/joint.h"

// As the solver has moved the bodies.
static kp_joint_view view_now(const kp_solver *solver, const kp_joint *joint, int slots[2]) {
    kp_joint_view view = kp_view_joint(solver->world, &joint->def);
    for (int side = 0; side < 2; side++) {
        slots[side] =
            joint->bodies[side] == KP_NONE ? 0 : solver->slot_of.items[joint->bodies[side]];
        if (!slots[side]) {
            continue;
        }
        const kp_solver_body *body = &solver->bodies.items[slots[side]];
        kp_pose frame = side ? joint->def.frame_b : joint->def.frame_a;
        kp_vec3 arm = kp_rotate(body->rotation, kp_sub(frame.position, body->local_center));
        kp_vec3 moved =
            kp_add(solver->offsets.items[slots[side]].linear, kp_sub(arm, view.arms[side]));
        view.apart = kp_add_scaled(view.apart, moved, side ? 1 : -1);
        view.arms[side] = arm;
        view.rotations[side] = kp_quat_mul(body->rotation, frame.rotation);
    }
    return view;
}

// `outer` is the slot of the body that is further from the anchor, or 0 if neither is.
static void project(kp_solver *solver, int constraint, int outer) {
    const kp_constraint *ends = &solver->plan.constraints.items[constraint];
    if (!(ends->form & KP_FORM_PROJECTS)) {
        return;
    }
    const kp_joint *joint = &solver->world->joints.items[solver->plan.sources.items[constraint]];
    int slots[2];
    kp_joint_view view = view_now(solver, joint, slots);
    kp_pose frames[2] = {{kp_v3(0, 0, 0), view.rotations[0]}, {view.apart, view.rotations[1]}};
    kp_pose b_in_a = kp_pose_relative(frames[0], frames[1]);
    if (!kp_project_six_axis(&joint->def.six_axis, &b_in_a)) {
        return;
    }
    int side = !ends->slots[0] || !ends->slots[1] ? !ends->slots[0]
               : outer                            ? slots[1] == outer
                                                  : !joint->def.six_axis.owner_is_a;
    kp_pose wanted =
        kp_pose_mul(frames[!side], side ? b_in_a : kp_pose_relative(b_in_a, kp_pose_identity()));
    kp_quat turn = kp_quat_mul(wanted.rotation, kp_conjugate(frames[side].rotation));
    kp_vec3 arm_change = kp_sub(kp_rotate(turn, view.arms[side]), view.arms[side]);
    kp_displace_body(solver, slots[side],
                     kp_sub(kp_sub(wanted.position, frames[side].position), arm_change),
                     kp_quat_to_turn(turn));
}

void kp_project_joints(kp_solver *solver) {
    const kp_plan *plan = &solver->plan;
    for (int m = 0; m < plan->mechanisms.count; m++) {
        const kp_mechanism *mechanism = &plan->mechanisms.items[m];
        const int *firsts = mechanism->first_nodes;
        bool anchored = kp_section_size(mechanism, KP_JOINT_ANCHORS);
        for (int n = firsts[0]; (mechanism->form & KP_FORM_PROJECTS) && n < firsts[KP_SECTIONS];
             n++) {
            const kp_node *node = &plan->nodes.items[n];
            int outer = anchored && n >= firsts[KP_TREE] && n < firsts[KP_CORE]
                            ? plan->members.items[mechanism->first_member + node->members[1]].slot
                            : 0;
            for (int i = 0; i < node->joint_count; i++) {
                project(solver, plan->parts.items[node->first_part + i], outer);
            }
        }
    }
    for (int i = 0; i < solver->nets.joints.count; i++) {
        project(solver, solver->nets.joints.items[i], 0);
    }
}
