#include "solver/contact_rows.h"

#include "world/contact.h"

static bool slides(const kp_patch *patch) {
    return patch->surface.friction > 0;
}

static bool twists(const kp_patch *patch) {
    return slides(patch) && kp_point_count(patch) > 1;
}

static bool rolls(const kp_patch *patch) {
    return patch->surface.rolling_resistance > 0;
}

int kp_contact_row_count(const kp_patch *patch) {
    return kp_point_count(patch) + 2 * slides(patch) + twists(patch) + 3 * rolls(patch);
}

static kp_row friction_row(kp_jacobian jacobian, float coefficient, int group) {
    return (kp_row){.jacobian = jacobian,
                    .high = coefficient,
                    .kind = KP_ROW_FRICTION,
                    .group = (uint8_t)group};
}

const kp_body *kp_tire_of(const kp_world *world, const kp_solver_manifold *manifold) {
    for (int side = 0; side < 2; side++) {
        const kp_body *body = &world->bodies.items[manifold->bodies[side]];
        if (kp_is_tire(&body->settings)) {
            return body;
        }
    }
    return NULL;
}

// How a patch grips along its two tangents.
typedef struct tread {
    kp_vec3 tangent; // the first; for a tyre, the way it rolls
    float grip;      // multiplies the patch's friction
    float shares[2]; // of that grip
    float slips[2];
} tread;

static tread tread_of(const kp_body *wheel, kp_vec3 normal) {
    const float least_share = 1e-4f, full_slip_spin = 1;
    tread found = {kp_perpendicular(normal), 1, {1, 1}, {0, 0}};
    if (!wheel) {
        return found;
    }
    const kp_tire *tire = &wheel->settings.tire;
    kp_vec3 axle = kp_rotate(wheel->rotation, kp_normalize(tire->axle));
    kp_vec3 ahead = kp_cross(axle, normal);
    float spin = fabsf(kp_dot(wheel->spin, axle));
    float grips[2] = {tire->roll_grip, tire->lateral_grip};
    float bounds[2] = {tire->roll_slip, tire->lateral_slip};
    if (kp_length_squared(ahead) > 1e-4f) {
        found.tangent = kp_normalize(ahead);
    } else { // on its side, every way is across
        grips[0] = grips[1];
        spin = 0;
    }
    found.grip = kp_max(grips[0], grips[1]);
    for (int i = 0; i < 2 && found.grip > 0; i++) {
        found.shares[i] = kp_max(grips[i] / found.grip, least_share);
        found.slips[i] = kp_min(tire->min_slip + tire->slip_rate * spin, bounds[i]) *
                         kp_min(spin / full_slip_spin, 1);
    }
    return found;
}

// The patch's points share the tyre's spring and its adhesion.
static void cushion(kp_row *row, const kp_tire *tire, float gap, float points) {
    row->bounciness = 0; // a spring cannot, so a tyre bounces after the step as a loose body does
    row->low = gap < KP_TOUCH_GAP ? -tire->adhesion / points : 0;
    if (tire->damping > 0) {
        row->kind = KP_ROW_SPRING;
        row->spring = (kp_spring){tire->stiffness / points, tire->damping / points};
    }
}

void kp_load_contact_rows(const kp_solver *solver, const kp_solver_manifold *manifold, kp_row *rows,
                          kp_row_memory *memory, float gaps[KP_MANIFOLD_POINTS]) {
    const kp_world *world = solver->world;
    kp_patch *patch = &world->patches.items[manifold->patch];
    kp_vec3 normal = {0, 0, 1}, arm_a = {0, 0, 0}, arm_b = {0, 0, 0};
    const kp_body *wheel = world->tire_count ? kp_tire_of(world, manifold) : NULL;
    int count = 0;
    for (; count < manifold->point_count; count++) {
        kp_placed_point point =
            kp_place_point(&world->bodies.items[manifold->bodies[0]],
                           &world->bodies.items[manifold->bodies[1]], patch, count);
        normal = point.normal;
        arm_a = kp_add_scaled(arm_a, point.arm_a, patch->points[count].weight);
        arm_b = kp_add_scaled(arm_b, point.arm_b, patch->points[count].weight);
        gaps[count] = point.gap;
        rows[count] = (kp_row){.jacobian = kp_jacobian_along(normal, point.arm_a, point.arm_b),
                               .high = INFINITY,
                               .bounciness = patch->surface.restitution,
                               .kind = KP_ROW_STOP,
                               .group = 1};
        if (wheel) {
            cushion(&rows[count], &wheel->settings.tire, point.gap, manifold->point_count);
        }
        memory[count] = (kp_row_memory){patch->load.normal[count], 0};
        patch->extra.pushed[count] = 0;
    }
    // The solver bounds the two rows by a circle. Scaling them makes that an ellipse of forces.
    tread grip = tread_of(wheel, normal);
    float friction = patch->surface.friction * grip.grip;
    kp_vec3 tangent = grip.tangent;
    for (int i = 0; slides(patch) && i < 2; i++, tangent = kp_cross(normal, tangent)) {
        float share = grip.shares[i], slip = grip.slips[i] * share * share;
        rows[count] = friction_row(kp_jacobian_along(kp_scale(tangent, share), arm_a, arm_b),
                                   friction, i ? 0 : 2);
        rows[count].spring.damping = slip > 1e-20f ? 1 / slip : 0;
        memory[count++] = (kp_row_memory){kp_dot(patch->load.slide, tangent) / share, 0};
    }
    if (twists(patch)) {
        rows[count] = friction_row(kp_jacobian_about(normal), friction * patch->surface.radius, 1);
        memory[count++] = (kp_row_memory){patch->load.twist, 0};
    }
    for (int i = 0; rolls(patch) && i < 3; i++) {
        rows[count] = friction_row(kp_jacobian_about(kp_unit_axis(i)),
                                   patch->surface.rolling_resistance, i ? 0 : 3);
        memory[count++] = (kp_row_memory){kp_component(patch->extra.roll, i), 0};
    }
}

void kp_update_contact_rows(const kp_solver *solver, const kp_solver_manifold *manifold,
                            kp_row *rows, const float gaps[KP_MANIFOLD_POINTS]) {
    for (int i = 0; i < manifold->point_count; i++) {
        float parted = 0;
        for (int side = 0; side < 2; side++) {
            const kp_motion_row *offset = &solver->offsets.items[manifold->slots[side]];
            parted += kp_jacobian_rate(&rows[i].jacobian, side, offset->linear, offset->angular);
        }
        rows[i].error = gaps[i] + parted;
        if (rows[i].kind == KP_ROW_SPRING) {
            // Across a gap it resists only the speed that would pass the surface in this substep.
            rows[i].speed = -kp_max(rows[i].error, 0) / solver->substep;
            rows[i].error = kp_min(rows[i].error, 0);
        }
    }
}

void kp_store_contact_rows(const kp_solver *solver, const kp_solver_manifold *manifold,
                           const kp_row *rows, const kp_row_memory *memory) {
    kp_patch *patch = &solver->world->patches.items[manifold->patch];
    patch->load = (struct kp_patch_load){0};
    patch->extra.roll = kp_v3(0, 0, 0);
    patch->extra.gap = INFINITY;
    int at = 0;
    for (; at < manifold->point_count; at++) {
        patch->load.normal[at] = kp_max(memory[at].impulse, 0);
        patch->extra.gap =
            kp_min(patch->extra.gap, rows[at].error - rows[at].speed * solver->substep);
        patch->extra.pushed[at] += patch->load.normal[at];
    }
    for (int i = 0; slides(patch) && i < 2; i++, at++) {
        patch->load.slide =
            kp_add_scaled(patch->load.slide, rows[at].jacobian.linear[1], memory[at].impulse);
    }
    if (twists(patch)) {
        patch->load.twist = memory[at++].impulse;
    }
    if (rolls(patch)) {
        patch->extra.roll =
            kp_v3(memory[at].impulse, memory[at + 1].impulse, memory[at + 2].impulse);
    }
}
