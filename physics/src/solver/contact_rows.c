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

void kp_load_contact_rows(const kp_solver *solver, const kp_solver_manifold *manifold, kp_row *rows,
                          kp_row_memory *memory, float gaps[KP_MANIFOLD_POINTS]) {
    const kp_world *world = solver->world;
    kp_patch *patch = &world->patches.items[manifold->patch];
    kp_vec3 normal = {0, 0, 1}, arm_a = {0, 0, 0}, arm_b = {0, 0, 0};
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
                               .kind = KP_ROW_STOP,
                               .group = 1};
        memory[count] = (kp_row_memory){patch->load.normal[count], 0};
        patch->extra.pushed[count] = 0;
    }
    kp_vec3 tangent = kp_perpendicular(normal);
    for (int i = 0; slides(patch) && i < 2; i++, tangent = kp_cross(normal, tangent)) {
        rows[count] = friction_row(kp_jacobian_along(tangent, arm_a, arm_b),
                                   patch->surface.friction, i ? 0 : 2);
        memory[count++] = (kp_row_memory){kp_dot(patch->load.slide, tangent), 0};
    }
    if (twists(patch)) {
        rows[count] = friction_row(kp_jacobian_about(normal),
                                   patch->surface.friction * patch->surface.radius, 1);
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
        patch->extra.gap = kp_min(patch->extra.gap, rows[at].error);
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
