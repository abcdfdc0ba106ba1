// Debug drawing, from the same data that the solver uses.
#include "world/contact.h"
#include "world/joint.h"

enum {
    STATIC_COLOR = 0x909090,
    KINEMATIC_COLOR = 0x4FA3FF,
    AWAKE_COLOR = 0xFFC040,
    ASLEEP_COLOR = 0x60A060,
    SENSOR_COLOR = 0xC070E0,
    BOUNDS_COLOR = 0x506070,
    LOADED_COLOR = 0xFF4040,
    NEAR_COLOR = 0xC0C0FF,
    ARM_COLOR = 0x70D0D0,
    GAP_COLOR = 0xFF00FF,
};

#define MARK_SIZE 0.15f

typedef struct pen {
    const kp_debug_draw *draw;
    uint32_t color;
} pen;

static void stroke(void *user, kp_vec3 from, kp_vec3 to) {
    const pen *with = user;
    with->draw->line(with->draw->user, from, to, with->color);
}

static uint32_t color_of(const kp_body *body) {
    if (body->settings.sensor) {
        return SENSOR_COLOR;
    }
    if (body->type != KP_BODY_DYNAMIC) {
        return body->type == KP_BODY_STATIC ? STATIC_COLOR : KINEMATIC_COLOR;
    }
    return body->awake ? AWAKE_COLOR : ASLEEP_COLOR;
}

static kp_vec3 corner_of(kp_aabb box, int corner) {
    return kp_v3(corner & 1 ? box.max.x : box.min.x, corner & 2 ? box.max.y : box.min.y,
                 corner & 4 ? box.max.z : box.min.z);
}

static void draw_body(const kp_debug_draw *draw, const kp_body *body) {
    if (draw->shapes) {
        kp_shape_outline(body->shape, kp_body_pose(body), stroke, &(pen){draw, color_of(body)});
    }
    for (int corner = 0; draw->bounds && corner < 8; corner++) {
        for (int axis = 1; axis < 8; axis *= 2) {
            if (!(corner & axis)) {
                draw->line(draw->user, corner_of(body->bounds, corner),
                           corner_of(body->bounds, corner | axis), BOUNDS_COLOR);
            }
        }
    }
}

static void draw_contact(const kp_world *world, const kp_debug_draw *draw,
                         const kp_contact *contact) {
    const kp_body *a = &world->bodies.items[contact->bodies[0]],
                  *b = &world->bodies.items[contact->bodies[1]];
    KP_FOR_PATCHES(index, world, contact) {
        const kp_patch *patch = &world->patches.items[index];
        for (int i = 0; i < kp_point_count(patch); i++) {
            kp_placed_point point = kp_place_point(a, b, patch, i);
            kp_vec3 at = kp_add(b->center, point.arm_b);
            draw->line(draw->user, at, kp_add_scaled(at, point.normal, MARK_SIZE),
                       patch->extra.pushed[i] > 0 ? LOADED_COLOR : NEAR_COLOR);
        }
    }
}

static void draw_joint(const kp_world *world, const kp_debug_draw *draw, const kp_joint *joint) {
    static const uint32_t axis_colors[3] = {0xFF0000, 0x00FF00, 0x0000FF};
    kp_joint_view view = kp_view_joint(world, &joint->def);
    const kp_vec3 origins[2] = {view.origin_a, kp_add(view.origin_a, view.apart)};
    for (int side = 0; side < 2; side++) {
        draw->line(draw->user, origins[side], kp_sub(origins[side], view.arms[side]), ARM_COLOR);
        for (int axis = 0; axis < 3; axis++) {
            kp_vec3 tip = kp_add_scaled(
                origins[side], kp_rotate(view.rotations[side], kp_unit_axis(axis)), MARK_SIZE);
            draw->line(draw->user, origins[side], tip, axis_colors[axis]);
        }
    }
    draw->line(draw->user, origins[0], origins[1], GAP_COLOR);
}

void kp_draw_world(const kp_world *world, const kp_debug_draw *draw) {
    if (!world || !draw || !draw->line) {
        return;
    }
    for (int i = 0; i < world->bodies.count; i++) {
        if (kp_bits_has(&world->body_slots.used, i) && world->bodies.items[i].shape) {
            draw_body(draw, &world->bodies.items[i]);
        }
    }
    for (int i = 0; draw->contacts && i < world->contacts.count; i++) {
        if (kp_bits_has(&world->contact_slots.used, i)) {
            draw_contact(world, draw, &world->contacts.items[i]);
        }
    }
    for (int i = 0; draw->joints && i < world->joints.count; i++) {
        if (kp_bits_has(&world->joint_slots.used, i) && world->joints.items[i].def.enabled) {
            draw_joint(world, draw, &world->joints.items[i]);
        }
    }
}
