// What a pawn and the Karma bodies do to each other.
#include "classes/player/pawn.h"
#include "level/volume.h"

#include <karmic/engine/karma.h>

ke_response ke_body_response(const ke_actor *actor, kp_vec3 point, kp_vec3 direction) {
    if (!actor) {
        return (ke_response){.mass = INFINITY};
    }
    ke_response response = {kp_dot(ke_k_get_point_velocity(actor, point), direction), INFINITY};
    const kp_world *world = ke_level_world(actor->level);
    kp_body_state state;
    kp_mass mass;
    if (kp_get_body_state(world, ke_actor_body(actor), &state) == KP_OK &&
        state.type == KP_BODY_DYNAMIC &&
        kp_get_body_mass(world, ke_actor_body(actor), &mass) == KP_OK) {
        kp_vec3 arm = kp_sub(ke_in_metres(point), state.center);
        kp_vec3 lever = kp_unrotate(state.pose.rotation, kp_cross(arm, direction));
        float turning = kp_dot(lever, kp_mat3_apply(kp_mat3_inverse(mass.inertia), lever));
        response.mass = 1 / (1 / mass.mass + turning);
    }
    return response;
}

float ke_meet_body(float pawn_mass, const ke_obstacle *obstacle, kp_vec3 normal, float speed,
                   float limit) {
    ke_response body = ke_body_response(obstacle->actor, obstacle->point, normal);
    if (body.mass == INFINITY || body.speed <= speed || pawn_mass <= 0) {
        return body.speed;
    }
    float impulse = kp_min((body.speed - speed) / (1 / body.mass + 1 / pawn_mass), limit);
    ke_k_add_impulse(obstacle->actor, kp_scale(normal, -impulse), obstacle->point);
    return body.speed - impulse / body.mass;
}

static bool stands_on_body(const ke_pawn *pawn) {
    return pawn->actor.physics == KE_PHYS_WALKING && ke_is_alive(pawn->actor.base) &&
           ke_k_is_simulated(pawn->actor.base);
}

static ke_response base_response(const ke_pawn *pawn) {
    return ke_body_response(pawn->actor.base, pawn->foothold_world, kp_v3(0, 0, 1));
}

void ke_press_on_base(ke_pawn *pawn) {
    if (stands_on_body(pawn)) {
        pawn->foothold_rise = base_response(pawn).speed;
        ke_k_add_force(pawn->actor.base, kp_v3(0, 0, -pawn->ground_force), pawn->foothold_world);
    }
}

// The true force is the pawn's mass times gravity plus the foothold's acceleration. Pressing with
// all of it at once would fire a light body away, so each tick closes only the share of the gap
// that is exact for a free body. That share is small for a light one, so while the foothold shows
// that it is held up, the force also grows by a fixed ratio.
void ke_feel_base(ke_pawn *pawn, float seconds) {
    const float holding_speed = 10, growth = 1.3f;
    float mass = pawn->actor.mass, before = pawn->ground_force;
    if (!stands_on_body(pawn) || mass <= 0) {
        pawn->ground_force = 0;
        return;
    }
    ke_response base = base_response(pawn);
    float weight = -mass * ke_actor_medium(&pawn->actor).gravity.z / KE_UU_PER_METRE;
    weight += pawn->lift_force;
    float wanted = weight + mass * (base.speed - pawn->foothold_rise) / seconds / KE_UU_PER_METRE;
    float force = kp_max(before + (wanted - before) / (1 + mass / base.mass), 0);
    if (fabsf(base.speed) < holding_speed && force < weight) {
        force = kp_min(force * growth, weight);
    } else if (force < before && base.speed < -holding_speed) {
        // It gave way, so the last step pressed too hard. Take that back.
        float excess = (before - force) * seconds * KE_UU_PER_METRE;
        ke_k_add_impulse(pawn->actor.base, kp_v3(0, 0, excess), pawn->foothold_world);
    }
    pawn->ground_force = force;
}
