#include "solver/bodies.h"

#include "world/body.h"

static void load_range(void *context, int begin, int end, int worker) {
    (void)worker;
    kp_solver *solver = context;
    const kp_world *world = solver->world;
    for (int slot = begin + 1; slot <= end; slot++) {
        const kp_body *body = &world->bodies.items[world->awake.items[slot - 1]];
        const kp_body_settings *settings = &body->settings;
        kp_mat3 inverse = kp_inverse_inertia(body);
        float inverse_mass = kp_inverse_mass(body);
        bool dynamic = body->type == KP_BODY_DYNAMIC;
        kp_vec3 field =
            kp_add_scaled(settings->acceleration, world->settings.gravity, settings->gravity_scale);
        solver->slot_of.items[world->awake.items[slot - 1]] = slot;
        solver->velocities.items[slot] =
            (kp_motion_row){.linear = body->velocity, .angular = body->spin};
        solver->offsets.items[slot] = (kp_motion_row){0};
        solver->inverse_masses.items[slot] =
            (kp_inverse_mass_row){inverse.x.x, inverse.x.y, inverse.x.z,  inverse.y.y,
                                  inverse.y.z, inverse.z.z, inverse_mass, 0};
        solver->bodies.items[slot] = (kp_solver_body){
            .rotation = body->rotation,
            .own_velocity = body->velocity,
            .own_spin = body->spin,
            .start_velocity = body->velocity,
            .start_spin = body->spin,
            .acceleration = kp_add_scaled(field, body->force, inverse_mass),
            .angular_acceleration = kp_mat3_apply(inverse, body->torque),
            .linear_kept = 1 / (1 + solver->substep * settings->linear_damping),
            .angular_kept = 1 / (1 + solver->substep * settings->angular_damping),
            .max_speed = dynamic ? settings->max_speed : INFINITY,
            .max_spin = dynamic ? settings->max_spin : INFINITY,
            .principal = body->principal,
            .moments = body->moments,
            .mass = dynamic ? body->mass : 0,
            .gyroscopic = settings->gyroscopic && (body->moments.x != body->moments.y ||
                                                   body->moments.y != body->moments.z),
        };
    }
}

bool kp_load_bodies(kp_solver *solver) {
    kp_world *world = solver->world;
    const kp_allocator *allocator = &world->allocator;
    int slots = world->awake.count + 1;
    if (!KP_RESIZE(allocator, solver->slot_of, world->bodies.count) ||
        !KP_RESIZE(allocator, solver->bodies, slots) ||
        !KP_RESIZE(allocator, solver->velocities, slots) ||
        !KP_RESIZE(allocator, solver->offsets, slots) ||
        !KP_RESIZE(allocator, solver->inverse_masses, slots) ||
        !KP_RESIZE(allocator, solver->joint_tallies, slots) ||
        !KP_RESIZE(allocator, solver->shock_counts, slots) ||
        !KP_RESIZE(allocator, solver->colors_used, slots)) {
        return false;
    }
    solver->bodies.items[0].rotation = kp_quat_identity();
    kp_parallel_for(&world->workers, world->awake.count, 128, load_range, solver);
    return true;
}

// Euler's equations by the midpoint rule, with what energy is left over scaled away.
static kp_vec3 precess(const kp_solver_body *body, kp_vec3 world_spin, float substep) {
    kp_quat axes = kp_quat_mul(body->rotation, body->principal);
    kp_vec3 spin = kp_unrotate(axes, world_spin), moments = body->moments, next = spin;
    float energy = kp_dot(spin, kp_mul(moments, spin)), squared = kp_length_squared(spin);
    if (!(energy > 1e-30f)) {
        return world_spin;
    }
    // Past a radian a substep the iteration would diverge, so precession is slowed instead.
    float time = squared * substep * substep > 1 ? 1 / sqrtf(squared) : substep;
    kp_vec3 gains = {kp_clamp((moments.y - moments.z) / moments.x, -1, 1),
                     kp_clamp((moments.z - moments.x) / moments.y, -1, 1),
                     kp_clamp((moments.x - moments.y) / moments.z, -1, 1)};
    for (int i = 0; i < 3; i++) {
        kp_vec3 twice = kp_add(spin, next);
        kp_vec3 products = {twice.y * twice.z, twice.z * twice.x, twice.x * twice.y};
        next = kp_add_scaled(spin, kp_mul(gains, products), time / 4);
    }
    next = kp_scale(next, sqrtf(energy / kp_dot(next, kp_mul(moments, next))));
    return kp_add(world_spin, kp_rotate(axes, kp_sub(next, spin)));
}

void kp_accelerate_bodies(void *context, int begin, int end, int worker) {
    (void)worker;
    kp_solver *solver = context;
    float substep = solver->substep;
    for (int slot = begin + 1; slot <= end; slot++) {
        kp_solver_body *body = &solver->bodies.items[slot];
        kp_motion_row *velocity = &solver->velocities.items[slot];
        if (body->mass == 0) {
            continue;
        }
        kp_vec3 pushed = kp_sub(velocity->linear, body->own_velocity);
        kp_vec3 twisted = kp_sub(velocity->angular, body->own_spin);
        kp_vec3 spin =
            body->gyroscopic ? precess(body, velocity->angular, substep) : velocity->angular;
        body->start_velocity = velocity->linear;
        body->start_spin = velocity->angular;
        // Damping what the forces add gives the true terminal speed, but would lighten a body at
        // rest.
        body->in_flight = !body->mechanism && !solver->colors_used.items[slot];
        body->own_velocity =
            kp_add_scaled(kp_scale(velocity->linear, body->linear_kept), body->acceleration,
                          body->in_flight ? substep * body->linear_kept : substep);
        body->own_spin =
            kp_add_scaled(kp_scale(spin, body->angular_kept), body->angular_acceleration, substep);
        velocity->linear = kp_add(body->own_velocity, pushed);
        velocity->angular = kp_add(body->own_spin, twisted);
    }
}

static kp_quat turned(kp_quat rotation, kp_vec3 turn) {
    float squared = kp_length_squared(turn);
    kp_quat step;
    if (squared < 0.04f) {
        // The series of tan(angle / 2) / angle.
        float scale = 0.5f + squared * (1.0f / 24 + squared * (1.0f / 240));
        step = (kp_quat){turn.x * scale, turn.y * scale, turn.z * scale, 1};
    } else {
        step = kp_quat_from_turn(turn);
    }
    return squared == 0 ? rotation : kp_quat_normalize(kp_quat_mul(step, rotation));
}

void kp_displace_body(kp_solver *solver, int slot, kp_vec3 move, kp_vec3 turn) {
    kp_motion_row *offset = &solver->offsets.items[slot];
    offset->linear = kp_add(offset->linear, move);
    offset->angular = kp_add(offset->angular, turn);
    solver->bodies.items[slot].rotation = turned(solver->bodies.items[slot].rotation, turn);
}

static kp_vec3 excess(kp_vec3 v, float cap) {
    float length = kp_length(v);
    return kp_scale(v, length > cap ? cap / length - 1 : 0);
}

void kp_move_body(kp_solver *solver, int slot) {
    kp_solver_body *body = &solver->bodies.items[slot];
    const kp_motion_row *velocity = &solver->velocities.items[slot];
    if (kp_length_squared(velocity->linear) > body->max_speed * body->max_speed ||
        kp_length_squared(velocity->angular) > body->max_spin * body->max_spin) {
        kp_change_velocity(solver, slot, excess(velocity->linear, body->max_speed),
                           excess(velocity->angular, body->max_spin));
        body->capped = true;
    }
    // The mean velocity makes a throw exact. What is held must move at the velocity that holds it.
    kp_vec3 pace = body->in_flight && !body->capped
                       ? kp_lerp(body->start_velocity, velocity->linear, 0.5f)
                       : velocity->linear;
    kp_displace_body(solver, slot, kp_scale(pace, solver->substep),
                     kp_scale(velocity->angular, solver->substep));
}

void kp_move_free_bodies(void *context, int begin, int end, int worker) {
    (void)worker;
    kp_solver *solver = context;
    for (int slot = begin + 1; slot <= end; slot++) {
        if (!solver->bodies.items[slot].mechanism) {
            kp_move_body(solver, slot);
        }
    }
}
