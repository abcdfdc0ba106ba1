// KRepulsor: a ray that acts as a soft contact with no friction.
#include "karma/wheel/repulsor.h"

#include "karma/wheel/wheel.h"

enum {
    BISECTIONS = 12
};

typedef struct ground_hit {
    ke_actor *actor; // NULL for the brushes and for water
    kp_vec3 normal;
    float distance; // UU; INFINITY if there is none
    bool is_water;
} ground_hit;

// What is attached to the body is no ground.
static bool is_foreign(void *context, kp_body_id id, uint64_t serial) {
    (void)serial;
    const ke_actor *body = context, *other = ke_body_actor(body->level, id);
    return !other || !KP_SAME_ID(other->karma->mover.carrier, ke_actor_body(body));
}

static ground_hit find_ground(const ke_repulsor *self, ke_actor *body, kp_vec3 direction) {
    kp_query_filter filter = {
        .mask = KE_BLOCKS_KARMA, .ignore = ke_actor_body(body), .accept = is_foreign, .user = body};
    kp_hit hit = {0};
    kp_cast_ray(ke_level_world(body->level), ke_to_metres(self->actor.location),
                kp_scale(direction, ke_metres(self->reach)), &filter, &hit);
    ground_hit found = {.distance = INFINITY};
    if (!KP_IS_NULL(hit.body)) {
        found = (ground_hit){ke_body_actor(body->level, hit.body), hit.normal,
                             hit.fraction * self->reach, false};
    }
    // Just short of the ground, which may be where the water ends too.
    float dry = 0, wet = 0.99f * kp_min(found.distance, self->reach);
    if (!self->repulses_water || !ke_is_wet(&self->actor, direction, wet)) {
        return found;
    }
    for (int i = 0; i < BISECTIONS; i++) {
        float middle = (dry + wet) / 2;
        *(ke_is_wet(&self->actor, direction, middle) ? &wet : &dry) = middle;
    }
    return (ground_hit){NULL, kp_v3(0, 0, 1), wet, true};
}

// The speed that a unit impulse gives that point of the actor, along the normal.
static float mobility(const ke_actor *actor, kp_vec3 point, kp_vec3 normal) {
    kp_body_state state;
    if (!actor || !ke_body_state(actor, &state) || state.type != KP_BODY_DYNAMIC) {
        return 0;
    }
    const kp_mass *mass = &actor->karma->body.mass;
    kp_vec3 lever = kp_cross(kp_sub(ke_to_metres(point), state.center), normal);
    lever = kp_unrotate(state.pose.rotation, lever);
    return 1 / mass->mass + kp_dot(lever, kp_mat3_apply(kp_mat3_inverse(mass->inertia), lever));
}

static void apply_at(ke_actor *actor, kp_vec3 force, kp_vec3 point) {
    kp_vec3 at = ke_to_metres(point);
    kp_apply_force(ke_level_world(actor->level), ke_actor_body(actor), force, &at);
}

static void repulse(ke_repulsor *self, ke_actor *body, float seconds) {
    kp_vec3 direction = kp_rotate(body->orientation, kp_normalize(self->direction));
    ground_hit ground = find_ground(self, body, direction);
    self->in_contact = isfinite(ground.distance);
    self->on_water = ground.is_water;
    if (!self->in_contact) {
        return;
    }
    kp_vec3 from = self->actor.location, to = kp_add_scaled(from, direction, ground.distance);
    kp_vec3 parting = ke_k_get_point_velocity(body, from);
    if (ground.actor) {
        parting = kp_sub(parting, ke_k_get_point_velocity(ground.actor, to));
    }
    float depth = ke_metres(self->reach - ground.distance) * self->depth_scale - self->depth_offset;
    float lack = KE_CONTACT_RATE * depth - ke_metres(kp_dot(parting, ground.normal));
    // The force holds through a step, so a body's repulsors together must not overshoot in one.
    float least_softness =
        seconds * (float)ke_body_params_of(body)->repulsors.count *
        (mobility(body, from, ground.normal) + mobility(ground.actor, to, ground.normal));
    if (depth > 0 && lack > 0) {
        kp_vec3 force = kp_scale(ground.normal, lack / kp_max(self->softness, least_softness));
        apply_at(body, force, from);
        if (ground.actor) {
            apply_at(ground.actor, kp_neg(force), to);
        }
    }
}

void ke_run_repulsors(ke_actor *body, float seconds) {
    const ke_body_params *params = ke_k_is_awake(body) ? ke_body_params_of(body) : NULL;
    for (int i = 0; params && i < params->repulsors.count; i++) {
        ke_actor *actor = params->repulsors.items[i];
        if (!ke_is_alive(actor) || !ke_object_is(&actor->object, &ke_repulsor_class)) {
            continue;
        }
        ke_repulsor *self = (ke_repulsor *)actor;
        if (!actor->base) {
            ke_actor_set_base(actor, body);
        }
        self->in_contact = self->on_water = false;
        if (self->enabled) {
            repulse(self, body, seconds);
        }
    }
}

static void wake_body(ke_object *object, const ke_property *property) {
    (void)property;
    ke_actor *base = ((ke_actor *)object)->base;
    if (ke_is_alive(base)) {
        ke_k_wake(base);
    }
}

#define ROW(name, type, field) KE_PROPERTY(name, type, ke_repulsor, field), .category = "Repulsor"

static const ke_property properties[] = {
    {ROW("bEnableRepulsion", KE_BOOL, enabled), .help = "While this is off it does nothing."},
    {ROW("CheckDir", KE_VECTOR, direction), .range = KE_ANY_PLACE,
     .help = "The ray's direction, in the body's frame."},
    {ROW("CheckDist", KE_FLOAT, reach), .unit = KE_UU, .range = KE_BETWEEN(0, KE_WORLD_LIMIT),
     .help = "The ray's length. Its depth is how much of that is in the ground."},
    {ROW("Softness", KE_FLOAT, softness), .range = KE_AT_LEAST(0),
     .help = "It is a spring of 6 / Softness N/m, and a damper of 1 / Softness N s/m."},
    {ROW("PenScale", KE_FLOAT, depth_scale), .range = KE_BETWEEN(0, 1e6),
     .help = "Multiplies the depth, and so stiffens the spring alone."},
    {ROW("PenOffset", KE_FLOAT, depth_offset), .unit = KE_KU, .range = KE_ANY_PLACE,
     .help = "Is then taken from the depth."},
    {ROW("bRepulseWater", KE_BOOL, repulses_water), .help = "Water counts as ground."},
    {ROW("bRepulsorInContact", KE_BOOL, in_contact), .flags = KE_READ_ONLY,
     .help = "The ray reaches the ground."},
    {ROW("bRepulsorOnWater", KE_BOOL, on_water), .flags = KE_READ_ONLY,
     .help = "That ground is water."},
    {0},
};

const ke_class_def ke_repulsor_class = {
    .name = "KRepulsor",
    .parent = "Actor",
    .help =
        "A ray that holds a body off the ground. List it in that body's KParams.Repulsors; it "
        "attaches itself.",
    .size = sizeof(ke_repulsor),
    .properties = properties,
    .defaults =
        "bHidden=True\nbHardAttach=True\nbEnableRepulsion=True\nCheckDir=(Z=-1)\nCheckDist=50\n"
        "Softness=0.1\nPenScale=1\n",
    .changed = wake_body,
};
