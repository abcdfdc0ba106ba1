// What the library's own code asks of bodies.
#pragma once

#include "core/prefetch.h"
#include "world/state.h"

// NULL for a bad id.
static inline kp_body *kp_find_body(const kp_world *world, kp_body_id id) {
    bool live = world && id.index < (uint32_t)world->bodies.count &&
                kp_bits_has(&world->body_slots.used, (int)id.index) &&
                world->bodies.items[id.index].generation == id.generation;
    return live ? &world->bodies.items[id.index] : NULL;
}

static inline kp_body_id kp_body_id_of(const kp_world *world, int index) {
    return (kp_body_id){index, world->bodies.items[index].generation};
}

// For a loop over the awake bodies that is at `at`.
static inline void kp_prefetch_awake(const kp_world *world, int at) {
    if (at + 4 < world->awake.count) {
        kp_prefetch(&world->bodies.items[world->awake.items[at + 4]], sizeof(kp_body));
    }
}

static inline kp_pose kp_body_pose(const kp_body *body) {
    return (kp_pose){body->position, body->rotation};
}

static inline kp_vec3 kp_point_velocity(kp_vec3 velocity, kp_vec3 spin, kp_vec3 arm) {
    return kp_add(velocity, kp_cross(spin, arm));
}

static inline bool kp_is_tire(const kp_body_settings *settings) {
    return !kp_is_bounded(settings->tire.axle, 0);
}

static inline float kp_inverse_mass(const kp_body *body) {
    return body->type == KP_BODY_DYNAMIC ? 1 / body->mass : 0;
}

// The matrix that has this diagonal along the rotation's axes.
static inline kp_mat3 kp_turn_diagonal(kp_quat rotation, kp_vec3 diagonal) {
    kp_mat3 axes = kp_mat3_from_quat(rotation);
    kp_mat3 scaled = {kp_scale(axes.x, diagonal.x), kp_scale(axes.y, diagonal.y),
                      kp_scale(axes.z, diagonal.z)};
    return kp_mat3_mul(scaled, kp_mat3_transpose(axes));
}

// In the world's axes; zero unless the body is dynamic.
static inline kp_mat3 kp_inverse_inertia(const kp_body *body) {
    if (body->type != KP_BODY_DYNAMIC) {
        return (kp_mat3){0};
    }
    kp_vec3 moments = body->moments, inverse = {1 / moments.x, 1 / moments.y, 1 / moments.z};
    if (moments.x == moments.y && moments.y == moments.z) {
        return kp_mat3_diagonal(inverse);
    }
    return kp_turn_diagonal(kp_quat_mul(body->rotation, body->principal), inverse);
}

// Fills in from the shape what `given` leaves at zero. False if the outcome is not a real body's.
bool kp_resolve_mass(const kp_shape *shape, kp_mass given, float density, kp_mass *mass,
                     kp_refusal *why);
void kp_assign_mass(kp_body *body, const kp_mass *mass);
// Works out what follows from the body's pose, centre and shape.
void kp_measure_body(kp_body *body);

// Room for the body in a slot, in every table and in the tree for its type.
bool kp_reserve_body(kp_world *world, int index, kp_body_type type);
// Needs room in the tree for the new type.
void kp_change_body_type(kp_world *world, int index, kp_body_type type);
