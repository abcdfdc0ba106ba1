#include "solver/callback.h"

#include "solver/bodies.h"
#include "world/body.h"
#include "world/sleep.h"

bool kp_prepare_callback(kp_solver *solver) {
    kp_world *world = solver->world;
    return !world->on_substep ||
           (KP_RESIZE(&world->allocator, solver->steady, solver->bodies.count) &&
            kp_bits_reserve(&world->allocator, &solver->roused, world->bodies.count));
}

// Each substep starts from the accelerations that act through the whole step.
static void forget_forces(kp_solver *solver, int substep) {
    for (int slot = 1; slot < solver->bodies.count; slot++) {
        kp_solver_body *body = &solver->bodies.items[slot];
        kp_motion_row *steady = &solver->steady.items[slot];
        if (substep == 0) {
            steady->linear = body->acceleration;
            steady->angular = body->angular_acceleration;
        }
        body->acceleration = steady->linear;
        body->angular_acceleration = steady->angular;
    }
}

void kp_run_callback(kp_solver *solver, int substep) {
    kp_world *world = solver->world;
    if (world->on_substep) {
        forget_forces(solver, substep);
        world->in_callback = true;
        world->on_substep(world->substep_user, world, solver->substep);
        world->in_callback = false;
    }
}

void kp_wake_roused(kp_solver *solver) {
    for (int i = 0; solver->any_roused && i < solver->world->bodies.count; i++) {
        if (kp_bits_has(&solver->roused, i)) {
            kp_bits_put(&solver->roused, i, false);
            kp_wake(solver->world, i);
        }
    }
    solver->any_roused = false;
}

void kp_read_midstep(const kp_world *world, int index, kp_body_state *state) {
    const kp_solver *solver = world->solver;
    int slot = solver->slot_of.items[index];
    if (slot) {
        state->center = kp_add(state->center, solver->offsets.items[slot].linear);
        state->pose.rotation = solver->bodies.items[slot].rotation;
        state->pose.position =
            kp_sub(state->center,
                   kp_rotate(state->pose.rotation, world->bodies.items[index].local_center));
        state->velocity = solver->velocities.items[slot].linear;
        state->spin = solver->velocities.items[slot].angular;
    }
}

void kp_wake_midstep(kp_world *world, int index) {
    if (world->solver->slot_of.items[index]) {
        kp_wake(world, index); // which only restarts its wait for sleep
    } else {
        kp_bits_put(&world->solver->roused, index, true);
        world->solver->any_roused = true;
    }
}

static void change_velocity(kp_world *world, int index, kp_vec3 linear, kp_vec3 angular) {
    int slot = world->solver->slot_of.items[index];
    kp_body *body = &world->bodies.items[index];
    if (slot) {
        kp_change_velocity(world->solver, slot, linear, angular);
    } else {
        body->velocity = kp_add(body->velocity, linear);
        body->spin = kp_add(body->spin, angular);
    }
}

kp_result kp_push_midstep(kp_world *world, int index, kp_vec3 linear, kp_vec3 angular,
                          bool at_once) {
    const kp_body *body = &world->bodies.items[index];
    int slot = world->solver->slot_of.items[index];
    // An awake body answers with its ballast, as it does every other force.
    const kp_inverse_mass_row *taken = &world->solver->inverse_masses.items[slot];
    kp_vec3 speeding = kp_scale(linear, slot ? taken->mass : kp_inverse_mass(body));
    kp_vec3 turning =
        slot ? kp_spin_from(taken, angular) : kp_mat3_apply(kp_inverse_inertia(body), angular);
    if (!kp_is_bounded(speeding, KP_HUGE) || !kp_is_bounded(turning, KP_HUGE)) {
        return KP_ERROR_VALUE;
    }
    if (kp_is_bounded(speeding, 0) && kp_is_bounded(turning, 0)) {
        return KP_OK;
    }
    if (at_once) {
        change_velocity(world, index, speeding, turning);
    } else if (slot) {
        kp_solver_body *moving = &world->solver->bodies.items[slot];
        moving->acceleration = kp_add(moving->acceleration, speeding);
        moving->angular_acceleration = kp_add(moving->angular_acceleration, turning);
    }
    kp_wake_midstep(world, index);
    return KP_OK;
}

void kp_set_velocity_midstep(kp_world *world, int index, kp_vec3 velocity, kp_vec3 spin) {
    const kp_body *body = &world->bodies.items[index];
    kp_body_state now = {.velocity = body->velocity, .spin = body->spin};
    kp_read_midstep(world, index, &now);
    change_velocity(world, index, kp_sub(velocity, now.velocity), kp_sub(spin, now.spin));
    if (!kp_is_bounded(velocity, 0) || !kp_is_bounded(spin, 0)) {
        kp_wake_midstep(world, index);
    }
}

kp_result kp_set_substep_callback(kp_world *world, kp_substep_fn *callback, void *user) {
    if (!world || world->in_callback) {
        return world ? KP_ERROR_BUSY : KP_ERROR_VALUE;
    }
    world->on_substep = callback;
    world->substep_user = user;
    return KP_OK;
}
