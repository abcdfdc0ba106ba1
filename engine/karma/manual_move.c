// Moving a body by hand. Every pose here is that of the actor's origin.
#include "karma/manual_move.h"

#include "karma/ragdoll/ragdoll.h"

// A wall this near, in metres, is touched.
#define TOUCH_GAP 0.002f

enum {
    MOST_PATCHES = 16
};

static bool is_place(kp_pose pose) {
    kp_vec3 size = kp_vabs(pose.position);
    return size.x <= KE_WORLD_LIMIT && size.y <= KE_WORLD_LIMIT && size.z <= KE_WORLD_LIMIT &&
           isnormal(kp_quat_dot(pose.rotation, pose.rotation));
}

// An axis times an angle, in radians.
static kp_vec3 turn_between(kp_quat from, kp_quat to) {
    return kp_quat_to_turn(kp_quat_mul(to, kp_conjugate(from)));
}

static float free_fraction(const ke_actor *actor, kp_pose pose, ke_move_rule rule) {
    const kp_world *world = ke_level_world(actor->level);
    kp_body_id obstacle = {0};
    if (rule != KE_MOVE_UNTIL_TOUCH) {
        kp_overlap_body(world, ke_actor_body(actor), pose, &obstacle);
        if (KP_IS_NULL(obstacle) || rule == KE_MOVE_IF_FREE) {
            return KP_IS_NULL(obstacle) ? 1 : 0;
        }
    }
    float fraction = 1;
    bool end_is_blocked = !KP_IS_NULL(obstacle);
    kp_cast_body(world, ke_actor_body(actor), pose, &fraction, &obstacle);
    // Then it overlaps the obstacle already.
    return end_is_blocked && fraction == 1 ? 0 : fraction;
}

float ke_k_move_to(ke_actor *actor, kp_pose pose, ke_move_rule rule) {
    if (KP_IS_NULL(ke_actor_body(actor)) ||
        !ke_k_accepts(actor, is_place(pose), __func__,
                      "the pose must be finite and within the world")) {
        return 0;
    }
    pose.rotation = kp_quat_normalize(pose.rotation);
    float fraction = free_fraction(actor, ke_pose_to_metres(pose), rule);
    if (fraction < 1) {
        kp_vec3 turn = kp_scale(turn_between(actor->orientation, pose.rotation), fraction);
        pose =
            (kp_pose){kp_lerp(actor->location, pose.position, fraction),
                      kp_quat_normalize(kp_quat_mul(kp_quat_from_turn(turn), actor->orientation))};
    }
    if (fraction > 0) {
        ke_actor_teleport(actor, pose);
    }
    return fraction;
}

void ke_k_rotate_by(ke_actor *actor, kp_vec3 turn) {
    double length =
        sqrt((double)turn.x * turn.x + (double)turn.y * turn.y + (double)turn.z * turn.z);
    if (ke_k_accepts(actor, isfinite(length), __func__, "the turn must be finite") && length > 0) {
        turn = kp_scale(turn, (float)(fmod(length, KE_RU_PER_TURN) / length));
        kp_quat rotation = kp_quat_mul(kp_quat_from_turn(ke_to_radians(turn)), actor->orientation);
        ke_actor_teleport(actor, (kp_pose){actor->location, kp_quat_normalize(rotation)});
    }
}

void ke_k_steer_to(ke_actor *actor, const ke_rigid_body_state *target) {
    ke_body_params *params = ke_body_params_of(actor);
    bool is_sound = !target || (is_place((kp_pose){target->position, target->rotation}) &&
                                kp_is_finite(target->linear_velocity) &&
                                kp_is_finite(target->angular_velocity));
    if (!params || !ke_k_accepts(actor, is_sound, __func__,
                                 "the target must be finite and within the world")) {
        return;
    }
    ke_corrector *corrector = &params->corrector;
    corrector->enabled = target != NULL;
    params->corrector_tries = 0;
    if (target) {
        corrector->location = target->position;
        corrector->rotation = ke_quat_to_rotator(kp_quat_normalize(target->rotation));
        corrector->velocity = target->linear_velocity;
        corrector->spin = target->angular_velocity;
    }
    ke_field_changed(&actor->object, &actor->k_params);
}

static void arrive(ke_body_params *params) {
    params->corrector.enabled = params->corrector.hold;
    params->corrector_tries = 0;
}

void ke_review_corrector(ke_actor *actor) {
    ke_body_params *params = ke_body_params_of(actor);
    if (!params || !params->corrector.enabled || !ke_k_is_simulated(actor)) {
        return;
    }
    const ke_corrector *corrector = &params->corrector;
    bool too_late = corrector->max_tries > 0 && params->corrector_tries >= corrector->max_tries;
    params->corrector_tries += params->corrector_tries < INT32_MAX;
    if (too_late || kp_distance(actor->location, corrector->location) >
                        ke_unless_zero(corrector->max_distance)) {
        ke_rigid_body_state target = {corrector->location, ke_rotator_to_quat(corrector->rotation),
                                      corrector->velocity, corrector->spin};
        if (ke_k_move_to(actor, (kp_pose){target.position, target.rotation}, KE_MOVE_IF_FREE) > 0) {
            ke_k_set_rigid_body_state(actor, &target);
        }
        arrive(params);
    }
}

// Without this a body that is held would hang a little low.
static void cancel_weight(kp_world *world, const ke_actor_karma *record) {
    kp_body_settings settings;
    kp_get_body_settings(world, record->body.id, &settings);
    kp_vec3 field = kp_add_scaled(settings.acceleration, kp_get_world_settings(world).gravity,
                                  settings.gravity_scale);
    kp_apply_force(world, record->body.id, kp_scale(field, -record->body.mass.mass), NULL);
}

// Driven at a wall afresh in each substep, it would press with enough force to sink in.
static kp_vec3 along_walls(const kp_world *world, kp_body_id body, kp_vec3 velocity) {
    kp_contact_info patches[MOST_PATCHES];
    int count = 0;
    kp_get_body_contacts(world, body, patches, MOST_PATCHES, &count);
    for (int i = 0; i < count && i < MOST_PATCHES; i++) {
        kp_body_state other;
        kp_get_body_state(world, patches[i].other, &other);
        if (other.type != KP_BODY_DYNAMIC && patches[i].depth > -TOUCH_GAP) {
            float parting = kp_dot(kp_sub(velocity, other.velocity), patches[i].normal);
            velocity = kp_add_scaled(velocity, patches[i].normal, -kp_min(parting, 0));
        }
    }
    return velocity;
}

void ke_run_corrector(ke_actor *actor, float seconds) {
    kp_body_state now;
    if (!ke_body_state(actor, &now) || now.type != KP_BODY_DYNAMIC) {
        return;
    }
    ke_body_params *params = ke_body_params_of(actor);
    const ke_corrector *corrector = &params->corrector;
    kp_vec3 way = kp_sub(ke_to_metres(corrector->location), now.pose.position);
    kp_vec3 turn = turn_between(now.pose.rotation, ke_rotator_to_quat(corrector->rotation));
    if (kp_max(kp_length(way), kp_length(turn)) <= ke_metres(corrector->threshold)) {
        arrive(params);
    }
    float gain = corrector->enabled ? kp_min(corrector->multiplier, 1 / seconds) : 0;
    kp_vec3 spin = kp_add_scaled(ke_to_radians(corrector->spin), turn, gain);
    kp_vec3 velocity = kp_add(kp_add_scaled(ke_to_metres(corrector->velocity), way, gain),
                              kp_cross(spin, kp_sub(now.center, now.pose.position)));
    kp_world *world = ke_level_world(actor->level);
    velocity = along_walls(world, actor->karma->body.id, velocity);
    kp_set_body_velocity(world, actor->karma->body.id, velocity, spin);
    cancel_weight(world, actor->karma);
}

void ke_k_sleep(ke_actor *actor) {
    ke_karma *karma = ke_level_karma(actor->level);
    if (ke_k_is_simulated(actor) &&
        !ke_defer(karma, (ke_deferred){KE_DEFER_FUNCTION, actor, .function = ke_k_sleep})) {
        kp_set_body_awake(karma->world, actor->karma->body.id, false);
        ke_publish_state(actor, &(kp_body_state){0});
    }
}

void ke_mark_reset_state(ke_actor *actor) {
    ke_body_params *params = ke_body_params_of(actor);
    params->reset_state = (ke_rigid_body_state){actor->location, actor->orientation,
                                                actor->velocity, actor->k_angular_velocity};
}

void ke_reset_body(ke_actor *actor) {
    if (ke_ragdoll_of(actor)) {
        ke_restart_ragdoll(actor);
        return;
    }
    ke_body_params *params = ke_body_params_of(actor);
    if (!params || !actor->karma || !actor->karma->body.started) {
        return;
    }
    ke_karma *karma = ke_level_karma(actor->level);
    for (int i = 0; i < karma->forces.count; i++) {
        if (karma->forces.items[i].serial == ke_actor_serial(actor)) {
            karma->forces.items[i] = (ke_force){0};
        }
    }
    ke_rigid_body_state start = params->reset_state;
    ke_k_set_rigid_body_state(actor, &start);
    ke_actor_teleport(actor, (kp_pose){start.position, kp_quat_normalize(start.rotation)});
    if (!params->start_enabled && ke_is_zero(start.linear_velocity)) {
        ke_k_sleep(actor);
        params->start_is_due = true;
    }
}
