// The Karma functions that act on an actor's body.
#include "karma/layer.h"
#include "karma/ragdoll/ragdoll.h"

enum {
    MOST_PATCHES = 64
};

static bool dynamic_state(const ke_actor *actor, kp_body_state *state) {
    return ke_body_state(actor, state) && state->type == KP_BODY_DYNAMIC;
}

static void publish(ke_actor *actor) {
    kp_body_state state;
    if (ke_ragdoll_of(actor)) {
        ke_read_ragdoll(actor);
    } else if (dynamic_state(actor, &state)) {
        ke_publish_state(actor, &state);
    }
}

bool ke_k_is_simulated(const ke_actor *actor) {
    kp_body_state state;
    return dynamic_state(actor, &state);
}

bool ke_k_is_awake(const ke_actor *actor) {
    kp_body_state state;
    return dynamic_state(actor, &state) && state.awake;
}

// False if the actor is not simulated.
static bool wake_body(ke_actor *actor) {
    if (ke_ragdoll_of(actor)) {
        return ke_wake_ragdoll(actor);
    }
    if (!ke_k_is_simulated(actor)) {
        return false;
    }
    kp_world *world = ke_level_world(actor->level);
    kp_set_body_awake(world, actor->karma->body.id, true);
    if (ke_body_params_of(actor)->start_is_due) {
        ke_take_start_velocities(actor);
        kp_set_body_velocity(world, actor->karma->body.id, ke_to_metres(actor->velocity),
                             ke_to_radians(actor->k_angular_velocity));
    }
    actor->k_awake = true;
    return true;
}

bool ke_karma_wake(ke_karma *karma, ke_actor *actor) {
    (void)karma;
    bool woke = wake_body(actor);
    for (int i = 0; actor->karma && actor->karma->constraint && i < 2; i++) {
        if (actor->karma->constraint->ends[i]) {
            woke |= wake_body(actor->karma->constraint->ends[i]->actor);
        }
    }
    return woke;
}

void ke_k_wake(ke_actor *actor) {
    ke_karma_wake(ke_level_karma(actor->level), actor);
}

bool ke_karma_impulse(ke_karma *karma, ke_actor *actor, kp_vec3 impulse, const kp_vec3 *point) {
    if (ke_ragdoll_of(actor)) {
        return ke_push_ragdoll(actor, impulse, point);
    }
    if (!wake_body(actor)) {
        return false;
    }
    bool central = !point || ke_is_zero(*point);
    kp_vec3 at = central ? kp_v3(0, 0, 0) : ke_to_metres(*point);
    kp_result result = kp_apply_impulse(karma->world, actor->karma->body.id, ke_to_metres(impulse),
                                        central ? NULL : &at);
    ke_karma_accepts(actor, result, "impulse");
    publish(actor);
    return true;
}

void ke_k_add_impulse(ke_actor *actor, kp_vec3 impulse, kp_vec3 position) {
    if (ke_k_accepts(actor, kp_is_finite(impulse) && kp_is_finite(position), __func__,
                     "the impulse and its position must be finite")) {
        ke_karma_impulse(ke_level_karma(actor->level), actor, impulse, &position);
    }
}

void ke_k_add_angular_impulse(ke_actor *actor, kp_vec3 impulse) {
    if (ke_k_accepts(actor, kp_is_finite(impulse), __func__, "the impulse must be finite") &&
        wake_body(actor)) {
        kp_apply_angular_impulse(ke_level_world(actor->level), actor->karma->body.id, impulse);
        publish(actor);
    }
}

ke_rigid_body_state ke_k_get_rigid_body_state(const ke_actor *actor) {
    kp_body_state state;
    bool midstep = ke_body_state(actor, &state) && ke_level_karma(actor->level)->in_substep;
    kp_pose pose = midstep ? ke_pose_to_uu(state.pose) : ke_actor_pose(actor);
    return (ke_rigid_body_state){pose.position, pose.rotation, ke_to_uu(state.velocity),
                                 ke_to_ru(state.spin)};
}

static bool is_within(kp_vec3 v, float limit) {
    return fabsf(v.x) <= limit && fabsf(v.y) <= limit && fabsf(v.z) <= limit;
}

void ke_k_set_rigid_body_state(ke_actor *actor, const ke_rigid_body_state *state) {
    bool is_sound = is_within(state->position, KE_WORLD_LIMIT) &&
                    isfinite(kp_quat_dot(state->rotation, state->rotation)) &&
                    kp_is_finite(state->linear_velocity) && kp_is_finite(state->angular_velocity);
    if (!ke_k_is_simulated(actor) ||
        !ke_k_accepts(actor, is_sound, __func__, "the state must be finite and within the world")) {
        return;
    }
    if (ke_ragdoll_of(actor)) {
        ke_actor_teleport(actor, (kp_pose){state->position, kp_quat_normalize(state->rotation)});
        ke_k_set_skel_vel(actor, state->linear_velocity, state->angular_velocity, false);
        return;
    }
    kp_result result = kp_set_body_velocity(ke_level_world(actor->level), actor->karma->body.id,
                                            ke_to_metres(state->linear_velocity),
                                            ke_to_radians(state->angular_velocity));
    if (ke_karma_accepts(actor, result, "velocity")) {
        ke_body_params_of(actor)->start_is_due = false;
        publish(actor);
        ke_actor_teleport(actor, (kp_pose){state->position, kp_quat_normalize(state->rotation)});
    }
}

kp_quat ke_k_get_rb_quaternion(const ke_actor *actor) {
    return ke_k_get_rigid_body_state(actor).rotation;
}

kp_vec3 ke_k_get_com_position(const ke_actor *actor) {
    kp_body_state state;
    ke_body_state(actor, &state);
    return ke_to_uu(ke_ragdoll_of(actor) ? ke_ragdoll_center(actor) : state.center);
}

kp_vec3 ke_k_get_point_velocity(const ke_actor *actor, kp_vec3 position) {
    kp_body_state state;
    ke_body_state(actor, &state);
    kp_vec3 arm = kp_sub(ke_to_metres(position), state.center);
    return ke_to_uu(kp_add(state.velocity, kp_cross(state.spin, arm)));
}

void ke_k_draw_rigid_body_state(const ke_rigid_body_state *state, bool alt_color,
                                const kp_debug_draw *draw) {
    static const uint32_t colors[2][4] = {{0xff0000, 0x00ff00, 0x0000ff, 0xffffff},
                                          {0x00ffff, 0xff00ff, 0xffff00, 0x808080}};
    kp_mat3 axes = kp_mat3_scale(kp_mat3_from_quat(state->rotation), KE_UU_PER_METRE);
    const kp_vec3 lines[] = {axes.x, axes.y, axes.z, kp_scale(state->linear_velocity, 0.1f)};
    for (int i = 0; i < KE_COUNT(lines); i++) {
        draw->line(draw->user, state->position, kp_add(state->position, lines[i]),
                   colors[alt_color][i]);
    }
}

// Keeps only the patches against the level, and returns how many those are.
static int level_patches(const ke_actor *actor, kp_contact_info *patches) {
    int count = 0, kept = 0;
    if (!actor->karma) {
        return 0;
    }
    kp_get_body_contacts(ke_level_world(actor->level), actor->karma->body.id, patches, MOST_PATCHES,
                         &count);
    for (int i = 0; i < count && i < MOST_PATCHES; i++) {
        const ke_actor *other = ke_body_actor(actor->level, patches[i].other);
        if ((!other || other->world_geometry) && (patches[i].force > 0 || patches[i].depth >= 0)) {
            patches[kept++] = patches[i];
        }
    }
    return kept;
}

ke_contact_region ke_k_calc_contact_region(const ke_actor *actor) {
    kp_contact_info patches[MOST_PATCHES];
    int count = level_patches(actor, patches);
    ke_contact_region region = {.touching = count > 0};
    kp_vec3 push = {0};
    for (int i = 0; i < count; i++) {
        region.center = kp_add_scaled(region.center, ke_to_uu(patches[i].point), 1 / (float)count);
        region.normal = kp_add(region.normal, patches[i].normal);
        push = kp_add_scaled(push, patches[i].normal, patches[i].force);
    }
    region.normal_force = kp_length(push);
    region.normal = kp_normalize(region.normal_force > 0 ? push : region.normal);
    for (int i = 0; i < count; i++) {
        float reach = kp_distance(ke_to_uu(patches[i].point), region.center) +
                      patches[i].radius * KE_UU_PER_METRE;
        region.radius = kp_max(region.radius, reach);
    }
    return region;
}
