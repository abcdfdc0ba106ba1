// Grabbing, carrying and throwing. What is held stays an ordinary body, steered by a limited force,
// so it collides, weighs on things and cannot be forced through anything.
#include "classes/player/pawn.h"
#include "karma/kactor.h"
#include "level/volume.h"

#include <karmic/engine/karma.h>

static const float closing_rate = 14;     // 1/s, toward the place and the turn where it is wanted
static const float fastest_catch = 900;   // UU/s, over the pawn's own speed
static const float fastest_turn = 8;      // rad/s
static const float hardest_pull = 200;    // m/s², so that a light thing is not crushed into a wall
static const float wrist = 0.25f;         // m: the most torque is GrabForce at this arm
static const float arm_length = 45;       // UU from the pawn's side to what it holds
static const float stuck_distance = 70;   // UU from where it is wanted
static const float stuck_patience = 0.6f; // s
static const float fastest_drop = 150;    // UU/s, over the pawn's own: only a throw throws

static kp_vec3 limit(kp_vec3 v, float most) {
    float length = kp_length(v);
    return length > most ? kp_scale(v, most / length) : v;
}

static kp_quat heading(const ke_pawn *pawn) {
    return ke_rotator_to_quat((ke_rotator){.yaw = pawn->view_rotation.yaw});
}

static kp_mass mass_of(const ke_actor *body) {
    kp_mass mass = {0};
    kp_get_body_mass(ke_level_world(body->level), ke_actor_body(body), &mass);
    return mass;
}

// How far a body reaches from its centre, judged as the solid cube of the same inertia.
static float bulk(const ke_actor *body) {
    kp_mass mass = mass_of(body);
    float spread = mass.inertia.x.x + mass.inertia.y.y + mass.inertia.z.z;
    return sqrtf(spread / mass.mass) * KE_UU_PER_METRE;
}

bool ke_is_loose(const ke_actor *actor) {
    return ke_is_alive(actor) && ke_object_is(&actor->object, &ke_kactor_class) &&
           ((const ke_kactor *)actor)->grabbable && actor->physics == KE_PHYS_KARMA &&
           ke_k_is_simulated(actor);
}

bool ke_can_lift(const ke_pawn *pawn, const ke_actor *body) {
    return mass_of(body).mass <= pawn->max_carry_mass;
}

static bool can_hold(const ke_pawn *pawn, const ke_actor *body) {
    return ke_is_loose(body) && ke_can_lift(pawn, body) && body != pawn->actor.base &&
           !ke_is_alive(pawn->vehicle);
}

// Not from under its feet in mid-air, or it could climb the sky by jumping off one crate again and
// again.
bool ke_can_grab(const ke_pawn *pawn, const ke_actor *body) {
    const ke_actor *self = &pawn->actor;
    return can_hold(pawn, body) && (self->physics != KE_PHYS_FALLING ||
                                    body->location.z > self->location.z - self->collision_height);
}

// The nearest turn that sets a body level on one of its faces, and square to the X and Y axes.
static kp_quat squared_up(kp_quat turn) {
    kp_vec3 axes[2] = {{1, 0, 0}, {0, 1, 0}};
    kp_vec3 unused = {1, 1, 1};
    for (int i = 0; i < 2; i++) {
        kp_vec3 axis = kp_mul(kp_rotate(turn, axes[i]), unused), size = kp_vabs(axis);
        axes[i] = size.x >= kp_max(size.y, size.z) ? kp_v3(copysignf(1, axis.x), 0, 0)
                  : size.y >= size.z               ? kp_v3(0, copysignf(1, axis.y), 0)
                                                   : kp_v3(0, 0, copysignf(1, axis.z));
        unused = kp_sub(unused, kp_vabs(axes[i]));
    }
    return kp_quat_from_axes(axes[0], axes[1]);
}

void ke_grab(ke_pawn *pawn, ke_actor *body) {
    pawn->held = body;
    pawn->grip = squared_up(kp_quat_mul(kp_conjugate(heading(pawn)), body->orientation));
    pawn->stuck_time = 0;
}

static void let_go(ke_pawn *pawn) {
    pawn->held = NULL;
    pawn->lift_force = pawn->stuck_time = 0;
}

static kp_vec3 own_velocity(const ke_pawn *pawn) {
    return kp_add(pawn->actor.velocity, pawn->base_velocity);
}

static void release_at(ke_pawn *pawn, kp_vec3 relative_velocity) {
    ke_actor *body = pawn->held;
    kp_vec3 change = kp_sub(kp_add(own_velocity(pawn), relative_velocity), body->velocity);
    ke_k_add_impulse(body, kp_scale(change, mass_of(body).mass), kp_v3(0, 0, 0));
    let_go(pawn);
}

void ke_drop(ke_pawn *pawn) {
    release_at(pawn, limit(kp_sub(pawn->held->velocity, own_velocity(pawn)), fastest_drop));
}

void ke_throw(ke_pawn *pawn) {
    // The arm has the same energy for anything heavier than a quarter of the most that it lifts.
    float share = kp_min(pawn->max_carry_mass / 4 / mass_of(pawn->held).mass, 1);
    release_at(pawn, kp_scale(ke_gaze(pawn), pawn->throw_speed * sqrtf(share)));
}

// Along the gaze, but always clear of the pawn and never below its feet.
static kp_vec3 hold_point(const ke_pawn *pawn) {
    const ke_actor *self = &pawn->actor;
    float size = bulk(pawn->held), clear = self->collision_radius + size;
    kp_vec3 ahead = kp_rotate(heading(pawn), kp_v3(1, 0, 0));
    kp_vec3 reach = kp_scale(ke_gaze(pawn), clear + arm_length);
    kp_vec3 point = kp_add_scaled(self->location, ahead, kp_max(kp_dot(reach, ahead), clear));
    // Held low, it hides less of the way.
    point.z += kp_max(pawn->eye_height + reach.z - 0.85f * size, size / 2 - self->collision_height);
    return point;
}

static void steer_place(ke_pawn *pawn, kp_vec3 gap, float seconds) {
    ke_actor *body = pawn->held;
    float mass = mass_of(body).mass, strongest = kp_min(pawn->grab_force / mass, hardest_pull);
    // No faster than it can stop, with half of its strength left over for the weight.
    float stoppable = sqrtf(strongest * KE_UU_PER_METRE * kp_length(gap));
    kp_vec3 closing =
        limit(kp_scale(gap, kp_min(closing_rate, 1 / seconds)), kp_min(stoppable, fastest_catch));
    kp_vec3 change = kp_sub(kp_add(own_velocity(pawn), closing), body->velocity);
    kp_vec3 support = kp_scale(ke_actor_medium(body).gravity, -ke_k_get_actor_grav_scale(body));
    // The weight is served first, so that a heavy thing lags in a turn and does not sag.
    support = limit(ke_in_metres(support), strongest);
    kp_vec3 pull = limit(ke_in_metres(kp_scale(change, 1 / seconds)), strongest);
    kp_vec3 force = kp_scale(limit(kp_add(support, pull), strongest), mass);
    ke_k_add_force(body, force, kp_v3(0, 0, 0));
    // The body takes up the jerks of its arms, and passes on only the weight.
    pawn->lift_force = kp_clamp(force.z, 0, kp_max(support.z * mass, 0));
}

static void steer_turn(const ke_pawn *pawn, float seconds) {
    ke_actor *body = pawn->held;
    kp_mass mass = mass_of(body);
    kp_quat wanted = kp_quat_mul(heading(pawn), pawn->grip);
    kp_vec3 gap = kp_quat_to_turn(kp_quat_mul(wanted, kp_conjugate(body->orientation)));
    kp_vec3 spin = limit(kp_scale(gap, kp_min(closing_rate, 1 / seconds)), fastest_turn);
    kp_vec3 change = kp_add_scaled(spin, body->k_angular_velocity, -KE_RADIANS_PER_RU);
    kp_vec3 impulse = kp_rotate(
        body->orientation, kp_mat3_apply(mass.inertia, kp_unrotate(body->orientation, change)));
    ke_k_add_torque(body, limit(kp_scale(impulse, 1 / seconds), pawn->grab_force * wrist));
}

void ke_carry(ke_pawn *pawn, float seconds) {
    if (!can_hold(pawn, pawn->held)) {
        let_go(pawn);
        return;
    }
    if (seconds <= 0) {
        return;
    }
    kp_vec3 gap = kp_sub(hold_point(pawn), ke_k_get_com_position(pawn->held));
    bool gains = kp_dot(kp_sub(pawn->held->velocity, own_velocity(pawn)), kp_normalize(gap)) > 50;
    bool stuck = kp_length(gap) > stuck_distance && !gains;
    pawn->stuck_time = stuck ? pawn->stuck_time + seconds : 0;
    if (pawn->stuck_time > stuck_patience ||
        kp_length(gap) > 2 * (pawn->grab_reach + stuck_distance + bulk(pawn->held))) {
        let_go(pawn);
        return;
    }
    ke_k_wake(pawn->held);
    steer_place(pawn, gap, seconds);
    steer_turn(pawn, seconds);
}
