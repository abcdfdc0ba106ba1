// The Karma functions that read and write an actor's KParams.
#include "karma/layer.h"
#include "karma/manual_move.h"
#include "karma/ragdoll/ragdoll.h"

static bool is_amount(float value) {
    return isfinite(value) && value >= 0;
}

static ke_collision_params *surface(ke_actor *actor) {
    return ke_require_params(actor, &ke_collision_params_class);
}

static ke_body_params *dynamics(ke_actor *actor) {
    return ke_require_params(actor, &ke_body_params_class);
}

// All zero where the actor has none.
static ke_body_params dynamics_or_zero(const ke_actor *actor) {
    const ke_body_params *params = ke_body_params_of(actor);
    return params ? *params : (ke_body_params){0};
}

// Writing the value that it already has wakes nothing.
static void write_field(ke_actor *actor, float *field, float value) {
    if (*field != value) {
        *field = value;
        ke_field_changed(&actor->object, &actor->k_params);
    }
}

void ke_k_set_mass(ke_actor *actor, float mass) {
    if (ke_k_accepts(actor, mass >= (float)KE_LIGHTEST && mass <= (float)KE_HEAVIEST, __func__,
                     "KMass must be 1e-9 to 1e12 kg")) {
        dynamics(actor)->density = 0;
        write_field(actor, &dynamics(actor)->mass, mass);
    }
}

float ke_k_get_mass(const ke_actor *actor) {
    return dynamics_or_zero(actor).mass;
}

// For a mass of 1 and a scale of 1: the given one, or else the shape's.
static ke_full_params distribution(const ke_actor *actor) {
    ke_full_params result = {0};
    const ke_full_params *full = ke_full_params_of(actor);
    if (full) {
        return *full;
    }
    kp_vec3 scale = ke_actor_scale(actor);
    if (actor->karma && actor->karma->body.started && scale.x * scale.y * scale.z != 0) {
        kp_mass mass = ke_stretch_mass(ke_unit_mass(ke_level_karma(actor->level), actor->karma),
                                       kp_v3(1 / scale.x, 1 / scale.y, 1 / scale.z));
        kp_mat3 m = mass.inertia;
        result = (ke_full_params){.inertia = {m.x.x, m.x.y, m.x.z, m.y.y, m.y.z, m.z.z},
                                  .center = mass.center};
    }
    return result;
}

// A ragdoll's masses are its asset's, and other params would lose its skeleton.
static bool has_one_distribution(ke_actor *actor) {
    bool ragdoll = actor->k_params && ke_object_is(actor->k_params, &ke_skel_params_class);
    if (ragdoll) {
        ke_actor_warn(
            actor, "a ragdoll's centres and inertias come from its .ka asset; change them there");
    }
    return !ragdoll;
}

// The half that is not being set stays as the shape gave it.
static ke_full_params *take_over_distribution(ke_actor *actor) {
    ke_full_params before = distribution(actor);
    ke_full_params *full = ke_require_params(actor, &ke_full_params_class);
    if (before.inertia[0] > 0) {
        memcpy(full->inertia, before.inertia, sizeof before.inertia);
        full->center = before.center;
    }
    return full;
}

void ke_k_set_inertia_tensor(ke_actor *actor, kp_vec3 first, kp_vec3 second) {
    if (ke_k_accepts(actor, kp_is_finite(first) && kp_is_finite(second), __func__,
                     "KInertiaTensor must be finite") &&
        has_one_distribution(actor)) {
        const float inertia[6] = {first.x, first.y, first.z, second.x, second.y, second.z};
        memcpy(take_over_distribution(actor)->inertia, inertia, sizeof inertia);
        ke_field_changed(&actor->object, &actor->k_params);
    }
}

void ke_k_get_inertia_tensor(const ke_actor *actor, kp_vec3 *first, kp_vec3 *second) {
    ke_full_params full = distribution(actor);
    *first = kp_v3(full.inertia[0], full.inertia[1], full.inertia[2]);
    *second = kp_v3(full.inertia[3], full.inertia[4], full.inertia[5]);
}

void ke_k_set_com_offset(ke_actor *actor, kp_vec3 offset) {
    if (ke_k_accepts(actor, kp_is_finite(offset), __func__, "KCOMOffset must be finite") &&
        has_one_distribution(actor)) {
        take_over_distribution(actor)->center = offset;
        ke_field_changed(&actor->object, &actor->k_params);
    }
}

kp_vec3 ke_k_get_com_offset(const ke_actor *actor) {
    return distribution(actor).center;
}

void ke_k_set_damping_props(ke_actor *actor, float linear, float angular) {
    if (ke_k_accepts(actor, is_amount(linear) && is_amount(angular), __func__,
                     "KLinearDamping and KAngularDamping must be finite and at least 0")) {
        write_field(actor, &dynamics(actor)->linear_damping, linear);
        write_field(actor, &dynamics(actor)->angular_damping, angular);
    }
}

void ke_k_get_damping_props(const ke_actor *actor, float *linear, float *angular) {
    ke_body_params params = dynamics_or_zero(actor);
    *linear = params.linear_damping;
    *angular = params.angular_damping;
}

void ke_k_set_friction(ke_actor *actor, float friction) {
    if (ke_k_accepts(actor, is_amount(friction), __func__,
                     "KFriction must be finite and at least 0")) {
        write_field(actor, &surface(actor)->friction, friction);
    }
}

float ke_k_get_friction(const ke_actor *actor) {
    const ke_collision_params *params = ke_collision_params_of(actor);
    return params ? params->friction : 1;
}

void ke_k_set_restitution(ke_actor *actor, float restitution) {
    if (ke_k_accepts(actor, is_amount(restitution), __func__,
                     "KRestitution must be finite and at least 0")) {
        write_field(actor, &surface(actor)->restitution, restitution);
    }
}

float ke_k_get_restitution(const ke_actor *actor) {
    const ke_collision_params *params = ke_collision_params_of(actor);
    return params ? params->restitution : 1;
}

void ke_k_set_impact_threshold(ke_actor *actor, float speed) {
    if (ke_k_accepts(actor, is_amount(speed), __func__,
                     "KImpactThreshold must be finite and at least 0")) {
        write_field(actor, &surface(actor)->impact_threshold, speed);
    }
}

float ke_k_get_impact_threshold(const ke_actor *actor) {
    const ke_collision_params *params = ke_collision_params_of(actor);
    return params ? params->impact_threshold : 0;
}

void ke_k_set_actor_grav_scale(ke_actor *actor, float scale) {
    if (ke_k_accepts(actor, isfinite(scale), __func__, "KActorGravScale must be finite")) {
        write_field(actor, &dynamics(actor)->gravity_scale, scale);
    }
}

float ke_k_get_actor_grav_scale(const ke_actor *actor) {
    return dynamics_or_zero(actor).gravity_scale;
}

void ke_k_set_stay_upright(ke_actor *actor, bool stay_upright, bool allow_rotate) {
    ke_body_params *params = dynamics(actor);
    if (params->stay_upright != stay_upright || params->allow_rotate != allow_rotate) {
        params->stay_upright = stay_upright;
        params->allow_rotate = allow_rotate;
        ke_field_changed(&actor->object, &actor->k_params);
    }
}

void ke_k_set_stay_upright_params(ke_actor *actor, float stiffness, float damping) {
    if (ke_k_accepts(actor, is_amount(stiffness) && is_amount(damping), __func__,
                     "StayUprightStiffness and StayUprightDamping must be finite and at least 0")) {
        write_field(actor, &dynamics(actor)->upright_stiffness, stiffness);
        write_field(actor, &dynamics(actor)->upright_damping, damping);
    }
}

void ke_k_set_block_karma(ke_actor *actor, bool block) {
    actor->block_karma = block;
    ke_field_changed(&actor->object, &actor->block_karma);
}

// Each of the two lists the other, so the pair can be made again along with either body.
static void list_pair(ke_actor *actor, ke_actor *other, bool collide) {
    if (collide && !actor->k_params) {
        return;
    }
    ke_collision_params *params = surface(actor);
    int kept = 0;
    for (int i = 0; i < params->passes_through.count; i++) {
        ke_actor *listed = params->passes_through.items[i];
        if (listed != other && ke_is_alive(listed)) {
            params->passes_through.items[kept++] = listed;
        }
    }
    params->passes_through.count = kept;
    if (!collide) {
        ke_array_push(&params->passes_through, other);
    }
    ke_field_changed(&actor->object, &actor->block_karma);
}

static void set_pair_collision(ke_actor *a, ke_actor *b, bool collide) {
    if (!ke_is_alive(a) || !ke_is_alive(b) || a == b) {
        return;
    }
    ke_deferred later = {KE_DEFER_PAIR, a, b,
                         .pair_function = collide ? ke_k_enable_collision : ke_k_disable_collision};
    if (ke_defer(ke_level_karma(a->level), later)) {
        return;
    }
    list_pair(a, b, collide);
    list_pair(b, a, collide);
    ke_set_actors_collide(a, b, collide);
    if (collide) {
        // They may have fallen asleep inside each other.
        ke_k_wake(a);
        ke_k_wake(b);
    }
}

void ke_k_disable_collision(ke_actor *actor, ke_actor *other) {
    set_pair_collision(actor, other, false);
}

void ke_k_enable_collision(ke_actor *actor, ke_actor *other) {
    set_pair_collision(actor, other, true);
}

void ke_disable_listed_pairs(ke_actor *actor) {
    const ke_collision_params *params = ke_collision_params_of(actor);
    ke_actor_list others = {0};
    for (int i = 0; params && i < params->passes_through.count; i++) {
        ke_array_push(&others, params->passes_through.items[i]);
    }
    for (int i = 0; i < others.count; i++) {
        ke_k_disable_collision(actor, others.items[i]);
    }
    ke_array_free(&others);
}

static bool lists(const ke_actor *actor, const ke_actor *other) {
    const ke_collision_params *params = ke_collision_params_of(actor);
    for (int i = 0; params && i < params->passes_through.count; i++) {
        if (params->passes_through.items[i] == other) {
            return true;
        }
    }
    return false;
}

void ke_drop_unlisted_pairs(ke_actor *actor) {
    for (ke_actor *other = ke_first_actor(actor->level); other; other = ke_next_actor(other)) {
        if (lists(other, actor) && !lists(actor, other)) {
            ke_k_enable_collision(actor, other);
        }
    }
}
