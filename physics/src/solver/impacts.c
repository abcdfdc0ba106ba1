#include "solver/impacts.h"

#include "solver/bodies.h"
#include "world/contact.h"
#include "world/events.h"

// Enough for the corners of a flat landing to share the bounce evenly.
enum {
    BOUNCE_SWEEPS = 12
};

typedef struct impact {
    kp_placed_point points[KP_MANIFOLD_POINTS];
    float speeds[KP_MANIFOLD_POINTS]; // of closing; 0 at a point that took no blow
    int fastest;
} impact;

static kp_vec3 acceleration_of(const kp_solver *solver, const kp_solver_manifold *manifold,
                               int side) {
    return manifold->dynamic[side] ? solver->bodies.items[manifold->slots[side]].acceleration
                                   : kp_v3(0, 0, 0);
}

// The bodies still hold their state from before the step. What they gained in falling across
// the gap is added, or a perfect bounce would lose it.
static impact measure(const kp_solver *solver, const kp_solver_manifold *manifold,
                      const kp_patch *patch) {
    const kp_body *a = &solver->world->bodies.items[manifold->bodies[0]];
    const kp_body *b = &solver->world->bodies.items[manifold->bodies[1]];
    kp_vec3 falling =
        kp_sub(acceleration_of(solver, manifold, 0), acceleration_of(solver, manifold, 1));
    impact found = {.fastest = 0};
    for (int i = 0; i < manifold->point_count; i++) {
        if (patch->extra.pushed[i] == 0) {
            continue;
        }
        kp_placed_point point = found.points[i] = kp_place_point(a, b, patch, i);
        float closing = -kp_parting_speed(a, b, point), pull = kp_dot(falling, point.normal);
        if (closing > 0) {
            found.speeds[i] = sqrtf(kp_max(closing * closing + 2 * pull * kp_max(point.gap, 0), 0));
        }
        found.fastest = found.speeds[i] > found.speeds[found.fastest] ? i : found.fastest;
    }
    return found;
}

// Returns the impulse that it added.
static float bounce_point(kp_solver *solver, const kp_solver_manifold *manifold,
                          kp_placed_point point, float wanted, float given) {
    kp_jacobian jacobian = kp_jacobian_along(point.normal, point.arm_a, point.arm_b);
    kp_vec3 linear[2], angular[2];
    float parting = 0, response = 0;
    for (int side = 0; side < 2; side++) {
        const kp_motion_row *velocity = &solver->velocities.items[manifold->slots[side]];
        const kp_inverse_mass_row *inverse = &solver->inverse_masses.items[manifold->slots[side]];
        linear[side] = kp_scale(jacobian.linear[side], inverse->mass);
        angular[side] = kp_spin_from(inverse, jacobian.angular[side]);
        parting += kp_jacobian_rate(&jacobian, side, velocity->linear, velocity->angular);
        response += kp_jacobian_rate(&jacobian, side, linear[side], angular[side]);
    }
    float change = kp_max((wanted - parting) / response, -given);
    for (int side = 0; side < 2; side++) {
        if (manifold->dynamic[side]) {
            kp_change_velocity(solver, manifold->slots[side], kp_scale(linear[side], change),
                               kp_scale(angular[side], change));
        }
    }
    return change;
}

static void bounce(kp_solver *solver, const kp_solver_manifold *manifold, const impact *blow,
                   float restitution) {
    float given[KP_MANIFOLD_POINTS] = {0};
    for (int sweep = 0; sweep < (manifold->point_count > 1 ? BOUNCE_SWEEPS : 1); sweep++) {
        for (int i = 0; i < manifold->point_count; i++) {
            if (blow->speeds[i] > solver->world->settings.bounce_speed) {
                given[i] += bounce_point(solver, manifold, blow->points[i],
                                         restitution * blow->speeds[i], given[i]);
            }
        }
    }
}

// A contact raises one hit a step, for its fastest point.
static void report(kp_world *world, const kp_solver_manifold *manifold, const impact *blow,
                   kp_event **event) {
    const kp_body *a = &world->bodies.items[manifold->bodies[0]],
                  *b = &world->bodies.items[manifold->bodies[1]];
    float speed = blow->speeds[blow->fastest];
    if (speed <= kp_min(a->settings.hit_speed, b->settings.hit_speed) ||
        (*event && (*event)->value >= speed)) {
        return;
    }
    if (!*event) {
        *event = kp_add_event(world, &world->events, KP_EVENT_HIT, manifold->bodies[0],
                              manifold->bodies[1]);
    }
    kp_placed_point point = blow->points[blow->fastest];
    // The slower body is the nearer to where they met.
    bool by_a = kp_length_squared(a->velocity) <= kp_length_squared(b->velocity);
    (*event)->point = by_a ? kp_add(a->center, point.arm_a) : kp_add(b->center, point.arm_b);
    (*event)->normal = point.normal;
    (*event)->value = speed;
}

void kp_resolve_impacts(kp_solver *solver) {
    kp_world *world = solver->world;
    kp_event *event = NULL;
    for (int i = 0, last_contact = KP_NONE; i < solver->manifolds.count; i++) {
        const kp_solver_manifold *manifold = &solver->manifolds.items[i];
        if (!manifold->lively) {
            continue;
        }
        event = manifold->contact == last_contact ? event : NULL;
        last_contact = manifold->contact;
        const kp_patch *patch = &world->patches.items[manifold->patch];
        impact blow = measure(solver, manifold, patch);
        if (blow.speeds[blow.fastest] == 0) {
            continue;
        }
        // A point that already bore a load is finishing the last step's impact.
        if (!(manifold->loaded >> blow.fastest & 1)) {
            report(world, manifold, &blow, &event);
        }
        if (patch->surface.restitution > 0 && !manifold->direct) {
            bounce(solver, manifold, &blow, patch->surface.restitution);
        }
    }
}
