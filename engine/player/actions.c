// Using and shooting.
#include "player/pawn.h"

#include <karmic/engine/trace.h>
#include <karmic/engine/vehicle.h>

// How far along a ray it enters an actor's collision cylinder, or INFINITY.
static float distance_to_cylinder(const ke_actor *actor, kp_vec3 from, kp_vec3 direction) {
    kp_vec3 start = kp_sub(from, actor->location);
    float enter = 0, leave = INFINITY;
    float a = direction.x * direction.x + direction.y * direction.y;
    float b = start.x * direction.x + start.y * direction.y;
    float c =
        start.x * start.x + start.y * start.y - actor->collision_radius * actor->collision_radius;
    if (a > 1e-12f && b * b >= a * c) {
        float root = sqrtf(b * b - a * c);
        enter = kp_max((-b - root) / a, 0);
        leave = (-b + root) / a;
    } else if (c > 0) {
        return INFINITY;
    }
    if (direction.z != 0) {
        float low = (-actor->collision_height - start.z) / direction.z;
        float high = (actor->collision_height - start.z) / direction.z;
        enter = kp_max(enter, kp_min(low, high));
        leave = kp_min(leave, kp_max(low, high));
    } else if (fabsf(start.z) > actor->collision_height) {
        return INFINITY;
    }
    return enter <= leave ? enter : INFINITY;
}

// The first thing along the pawn's gaze: a body, or the cylinder of a target that has no mesh.
static ke_hit look(const ke_pawn *pawn, float range) {
    const ke_actor *self = &pawn->actor;
    kp_vec3 eye = kp_add(self->location, kp_v3(0, 0, pawn->eye_height));
    kp_vec3 gaze = kp_rotate(ke_rotator_to_quat(pawn->view_rotation), kp_v3(1, 0, 0));
    ke_hit seen;
    if (!ke_trace_ray(self->level, eye, kp_scale(gaze, range), self, &seen)) {
        seen = (ke_hit){.distance = range};
    }
    for (ke_actor *other = ke_first_actor(self->level); other; other = ke_next_actor(other)) {
        if (other != self && other->proj_target && other->collide_actors &&
            !other->static_mesh.text && !other->brush) {
            float distance = distance_to_cylinder(other, eye, gaze);
            if (distance < seen.distance) {
                seen = (ke_hit){.actor = other, .distance = distance};
            }
        }
    }
    seen.point = kp_add_scaled(eye, gaze, seen.distance);
    seen.normal = kp_neg(gaze);
    return seen;
}

static void use(ke_pawn *pawn) {
    ke_actor *self = &pawn->actor, *seen = look(pawn, pawn->use_reach).actor;
    // A handler may end any of the touches, so the list is walked by serial and not by index.
    uint64_t next_serial = 0;
    ke_actor *other;
    bool found_use = false;
    for (size_t i = 0; (other = ke_touching(self, i)); i++) {
        if (ke_actor_serial(other) >= next_serial) {
            next_serial = ke_actor_serial(other) + 1;
            seen = seen == other ? NULL : seen;
            found_use |= ke_actor_handlers(other)->used_by != NULL;
            ke_use(other, self);
            i = (size_t)-1;
        }
    }
    if (!seen || !ke_actor_handlers(seen)->used_by) {
        seen = found_use ? NULL : ke_vehicle_in_reach(self);
    }
    if (seen) {
        ke_use(seen, self);
    }
}

static void shoot(ke_pawn *pawn) {
    ke_actor *self = &pawn->actor;
    ke_hit hit = look(pawn, pawn->shot_range);
    ke_level_sound(self->level, "Impacts.Shot", self->location, 0.6f);
    if (hit.actor) {
        ke_take_damage(hit.actor, &(ke_damage){.amount = pawn->shot_damage,
                                               .instigator = self,
                                               .hit_location = hit.point,
                                               .momentum = kp_neg(hit.normal),
                                               .type = pawn->shot_damage_type});
    }
}

void ke_pawn_act(ke_pawn *pawn, float seconds) {
    bool pressed = pawn->input_use && !pawn->was_using;
    pawn->was_using = pawn->input_use;
    ke_actor *vehicle = ke_driven_vehicle(&pawn->actor);
    if (pressed && vehicle) {
        ke_use(vehicle, &pawn->actor);
    } else if (pressed) {
        use(pawn);
    }
    pawn->reload_time = kp_max(pawn->reload_time - seconds, 0);
    if (pawn->input_fire && !vehicle && pawn->reload_time < 1e-4f && pawn->shot_range > 0) {
        pawn->reload_time = pawn->shot_interval;
        shoot(pawn);
    }
}
