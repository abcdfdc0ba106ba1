// Momentum, and the pushes that are not at a point in the world.
#include "karma/layer.h"

static kp_mat3 world_inertia(const ke_actor *actor, const kp_body_state *state) {
    kp_mat3 axes = kp_mat3_from_quat(state->pose.rotation);
    return kp_mat3_mul(kp_mat3_mul(axes, actor->karma->body.mass.inertia), kp_mat3_transpose(axes));
}

static bool is_dynamic(const ke_actor *actor, kp_body_state *state) {
    return ke_body_state(actor, state) && state->type == KP_BODY_DYNAMIC;
}

void ke_k_get_momentum(const ke_actor *actor, kp_vec3 *linear, kp_vec3 *angular) {
    *linear = *angular = kp_v3(0, 0, 0);
    kp_body_state state;
    if (is_dynamic(actor, &state)) {
        *linear = kp_scale(ke_to_uu(state.velocity), actor->karma->body.mass.mass);
        *angular = kp_mat3_apply(world_inertia(actor, &state), state.spin);
    }
}

void ke_k_set_momentum(ke_actor *actor, kp_vec3 linear, kp_vec3 angular) {
    kp_body_state state;
    if (!is_dynamic(actor, &state) ||
        !ke_k_accepts(actor, kp_is_finite(linear) && kp_is_finite(angular), __func__,
                      "the momentum must be finite")) {
        return;
    }
    kp_vec3 velocity = kp_scale(ke_to_metres(linear), 1 / actor->karma->body.mass.mass);
    kp_vec3 spin = kp_mat3_apply(kp_mat3_inverse(world_inertia(actor, &state)), angular);
    if (ke_karma_accepts(actor,
                         kp_set_body_velocity(ke_level_world(actor->level), actor->karma->body.id,
                                              velocity, spin),
                         "momentum")) {
        ke_body_params_of(actor)->start_is_due = false;
        ke_body_state(actor, &state);
        ke_publish_state(actor, &state);
    }
}

// From the centre of mass to a point in the actor's frame, in metres along the world's axes.
static kp_vec3 local_arm(const ke_actor *actor, kp_vec3 offset) {
    kp_body_state state;
    ke_body_state(actor, &state);
    return kp_sub(kp_to_world(state.pose, ke_to_metres(offset)), state.center);
}

void ke_k_add_impulse_at_offset(ke_actor *actor, kp_vec3 impulse, kp_vec3 offset) {
    if (ke_k_accepts(actor, kp_is_finite(impulse) && kp_is_finite(offset), __func__,
                     "the impulse and its offset must be finite")) {
        ke_k_add_impulse(actor, impulse, kp_v3(0, 0, 0));
        ke_k_add_angular_impulse(actor, kp_cross(local_arm(actor, offset), ke_to_metres(impulse)));
    }
}

static void add_load(ke_actor *actor, kp_vec3 force, kp_vec3 torque) {
    if (!ke_k_accepts(actor, kp_is_finite(force) && kp_is_finite(torque), "adding a force",
                      "the force, its place and the torque must be finite") ||
        !ke_k_is_simulated(actor)) {
        return;
    }
    ke_karma *karma = ke_level_karma(actor->level);
    if (karma->in_substep) {
        kp_apply_force(karma->world, actor->karma->body.id, force, NULL);
        kp_apply_torque(karma->world, actor->karma->body.id, torque);
    } else {
        ke_array_push(&karma->forces, (ke_force){ke_actor_serial(actor), force, torque});
    }
}

void ke_k_add_force(ke_actor *actor, kp_vec3 force, kp_vec3 position) {
    kp_body_state state;
    ke_body_state(actor, &state);
    kp_vec3 arm = ke_is_zero(position) ? position : kp_sub(ke_to_metres(position), state.center);
    add_load(actor, force, kp_cross(arm, force));
}

void ke_k_add_force_at_offset(ke_actor *actor, kp_vec3 force, kp_vec3 offset) {
    add_load(actor, force, kp_cross(local_arm(actor, offset), force));
}

void ke_k_add_torque(ke_actor *actor, kp_vec3 torque) {
    add_load(actor, kp_v3(0, 0, 0), torque);
}

void ke_k_get_added_force(const ke_actor *actor, kp_vec3 *force, kp_vec3 *torque) {
    *force = *torque = kp_v3(0, 0, 0);
    const ke_karma *karma = ke_level_karma(actor->level);
    for (int i = 0; karma && i < karma->forces.count; i++) {
        if (karma->forces.items[i].serial == ke_actor_serial(actor)) {
            *force = kp_add(*force, karma->forces.items[i].force);
            *torque = kp_add(*torque, karma->forces.items[i].torque);
        }
    }
}
