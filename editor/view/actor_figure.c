#include "view/actor_figure.h"

#include "classes/logic/mover.h"
#include "edit/brushes.h"
#include "karma/constraint/constraint.h"
#include "ragdoll/ragdoll.h"

#include <karmic/engine/player.h>

#include <stdio.h>

enum {
    MOST_FACE_HANDLES = 200
};

static bool is_trigger(const ke_actor *actor) {
    return actor->collide_actors && !actor->block_actors && !actor->brush &&
           !actor->static_mesh.text && actor->collision_radius > 0;
}

bool ed_icon_of(const ke_actor *actor, ed_icon *icon) {
    if (actor == ke_first_actor(actor->level) || (actor->brush && !ed_is_volume(actor)) ||
        ((actor->static_mesh.text || actor->mesh.text) && ed_mesh_of(actor).mesh)) {
        return false;
    }
    const char *name = ke_class_name(actor->object.cls);
    name += name[0] == 'K' && name[1] >= 'A' && name[1] <= 'Z';
    ke_glow glow;
    *icon = (ed_icon){{(char)((unsigned char)name[0] < 0x80 ? name[0] : '?')},
                      ED_GREY,
                      ke_constraint_of(actor) || actor->event.text || is_trigger(actor)};
    if (ke_constraint_of(actor)) {
        icon->color = ED_ORANGE;
    } else if (actor->brush) {
        icon->color = ED_VIOLET;
    } else if (actor->event.text || is_trigger(actor)) {
        icon->color = ED_GREEN;
    } else if (ke_actor_glow(actor, &glow)) {
        icon->color = ED_YELLOW;
    } else if (ke_ends_with(name, "PlayerStart")) {
        icon->color = ED_BLUE;
    }
    return true;
}

uint32_t ed_brush_color(const ke_actor *actor) {
    ke_csg_oper oper = ((const ke_brush *)actor)->csg_oper;
    return !ke_is_level_brush(actor) ? ED_VIOLET
           : oper == KE_CSG_ADD      ? ED_BLUE
           : oper == KE_CSG_SUBTRACT ? ED_YELLOW
                                     : ED_RED;
}

void ed_draw_brush(ed_sketch *sketch, const ke_actor *actor, ed_pen pen) {
    ed_brush_shape shape = ed_brush_shape_of(actor);
    for (int i = 0; i < shape.polygons.count; i++) {
        const ed_polygon *polygon = &shape.polygons.items[i];
        for (int k = 0; k < polygon->count; k++) {
            ed_line(sketch, pen, shape.corners.items[polygon->first + k],
                    shape.corners.items[polygon->first + (k + 1) % polygon->count]);
        }
    }
    ed_free_brush_shape(&shape);
}

static void draw_collision_cylinder(ed_sketch *sketch, const ke_actor *actor, ed_pen pen) {
    ed_cylinder(sketch, pen, kp_pose_at(actor->location), actor->collision_radius,
                actor->collision_height);
}

void ed_draw_unseen(ed_sketch *sketch, const ke_actor *actor) {
    ed_box box;
    if (ed_is_volume(actor)) {
        ed_draw_brush(sketch, actor, (ed_pen){ed_faded(ED_VIOLET, 200), 1, true});
    } else if (is_trigger(actor)) {
        draw_collision_cylinder(sketch, actor, (ed_pen){ed_faded(ED_GREEN, 200), 1, true});
    } else if (actor->hidden && actor->static_mesh.text && ed_box_of(actor, &box)) {
        ed_outline(sketch, (ed_pen){ed_faded(ED_GREY, 160), 1, true}, &box);
    }
}

static void draw_primitive(ed_sketch *sketch, ed_pen pen, const ke_primitive *shape) {
    float radius = shape->half_size.x;
    bool is_round = shape->kind != KE_PRIMITIVE_CYLINDER;
    float straight = shape->half_size.z - (is_round ? radius : 0);
    ed_cylinder(sketch, pen, shape->pose, radius, straight);
    for (int i = 0; i < 4 && is_round; i++) {
        kp_quat rotation = shape->pose.rotation;
        float end = i / 2 ? 1.0f : -1;
        ed_circle cap = {kp_to_world(shape->pose, kp_v3(0, 0, end * straight)),
                         ed_axis(rotation, i % 2), kp_scale(ed_axis(rotation, 2), end), radius};
        ed_arc(sketch, pen, cap, -KP_PI / 2, KP_PI / 2);
    }
}

void ed_draw_selected(ed_sketch *sketch, const ke_actor *actor, uint32_t color) {
    ed_pen pen = {color, 1.5f, false};
    ke_primitive primitive;
    ed_box box;
    if (ke_brush_model(actor) && !actor->static_mesh.text) {
        ed_draw_brush(sketch, actor, pen);
    } else if (ed_ragdoll_primitive(actor, &primitive) && primitive.kind != KE_PRIMITIVE_BOX) {
        draw_primitive(sketch, pen, &primitive);
    } else if (ed_box_of(actor, &box)) {
        ed_outline(sketch, pen, &box);
    } else if (is_trigger(actor)) {
        draw_collision_cylinder(sketch, actor, pen);
    }
}

static ed_handle slider(kp_vec3 from, kp_vec3 axis, float value, uint32_t color, const char *label,
                        const char *path, float unit) {
    return ed_handle_on((ed_rail){ed_circle_about(from, axis, 0), false}, value, color, label, path,
                        unit);
}

// One each way along the axis, where the property is `unit` times the distance from the middle.
static void offer_size(const ed_draw_context *drawing, kp_vec3 middle, kp_vec3 axis,
                       const ke_actor *actor, const char *label, const char *path, float unit) {
    for (int side = -1; side <= 1; side += 2) {
        ed_handle handle = slider(middle, kp_scale(axis, (float)side),
                                  ed_float_of(actor, path) / unit, ED_GREEN, label, path, unit);
        handle.least = 1;
        ed_offer(drawing, handle);
    }
}

// Three short arms, which move a vector property of the actor along the frame's axes.
static void offer_point(const ed_draw_context *drawing, kp_pose frame, kp_vec3 value,
                        const char *label, const char *property) {
    kp_vec3 at = kp_to_world(frame, value);
    float arm = 34 * ed_point_size(drawing->camera, at);
    for (int axis = 0; axis < 3; axis++) {
        char path[48];
        ke_snprintf(path, sizeof path, "%s.%c", property, "XYZ"[axis]);
        kp_vec3 way = ed_axis(frame.rotation, axis), tip = kp_add_scaled(at, way, arm);
        float along = kp_dot(value, ed_axis(kp_quat_identity(), axis));
        ed_line(drawing->sketch, (ed_pen){ed_axis_color(axis), 2, false}, at, tip);
        ed_offer(drawing, slider(kp_add_scaled(tip, way, -along), way, along, ed_axis_color(axis),
                                 label, path, 1));
    }
}

static void draw_keys(const ed_draw_context *drawing, const ke_mover *mover) {
    const ke_actor *actor = &mover->brush.actor;
    int first = mover->key_num < KE_MAX_KEYS ? mover->key_num : 0;
    kp_vec3 base = ke_field_is_set(&actor->object, &mover->base_pos)
                       ? mover->base_pos
                       : kp_sub(actor->location, mover->key_pos[first]);
    ed_box box;
    ed_box_of(actor, &box);
    kp_pose own = kp_pose_relative(ke_actor_pose(actor), box.pose);
    for (int key = 0; key < mover->num_keys && key < KE_MAX_KEYS; key++) {
        ke_rotator turn = mover->key_rot[key], from = mover->key_rot[first], now = actor->rotation;
        ke_rotator rotation = {now.pitch + turn.pitch - from.pitch, now.yaw + turn.yaw - from.yaw,
                               now.roll + turn.roll - from.roll};
        kp_pose pose = {kp_add(base, mover->key_pos[key]), ke_rotator_to_quat(rotation)};
        ed_pen pen = {ed_faded(ED_CYAN, 200), 1.5f, false};
        if (key) {
            ed_line(drawing->sketch, pen, kp_add(base, mover->key_pos[key - 1]), pose.position);
        }
        if (key == first) {
            continue;
        }
        char label[16], path[24];
        ke_snprintf(label, sizeof label, "Key %d", key);
        ed_outline(drawing->sketch, pen, &(ed_box){kp_pose_mul(pose, own), box.half});
        ed_text(drawing->sketch, ED_CYAN, pose.position, "%s", label);
        ke_snprintf(path, sizeof path, "KeyPos(%d)", key);
        offer_point(drawing, kp_pose_at(base), mover->key_pos[key], label, path);
        ke_snprintf(path, sizeof path, "KeyRot(%d).Yaw", key);
        ed_circle ring = {pose.position,
                          {0, 0, 1},
                          {-0.7071f, -0.7071f, 0},
                          52 * ed_point_size(drawing->camera, pose.position)};
        ed_ring(drawing->sketch, (ed_pen){ed_faded(ED_CYAN, 120), 1, false}, ring);
        ed_offer(drawing, ed_handle_on((ed_rail){ring, true}, (float)turn.yaw * KE_RADIANS_PER_RU,
                                       ED_CYAN, label, path, 1 / KE_RADIANS_PER_RU));
    }
}

// Polygons that share a plane move together, and so share the first one's handle.
static void offer_faces(const ed_draw_context *drawing, const ke_actor *actor) {
    ed_brush_shape shape = ed_brush_shape_of(actor);
    for (int i = 0; i < shape.polygons.count && i < MOST_FACE_HANDLES; i++) {
        const ed_polygon *face = &shape.polygons.items[i];
        bool is_first = kp_length(face->normal) > 0;
        for (int k = 0; k < i && is_first; k++) {
            const ed_polygon *other = &shape.polygons.items[k];
            is_first = kp_dot(other->normal, face->normal) < 0.9999f ||
                       fabsf(kp_dot(kp_sub(other->centre, face->centre), face->normal)) > 0.05f;
        }
        float level = kp_dot(face->centre, face->normal);
        ed_handle handle = slider(kp_add_scaled(face->centre, face->normal, -level), face->normal,
                                  level, ed_brush_color(actor), "Face at", NULL, 1);
        handle.job = ED_PUSHES_FACE;
        handle.part = i;
        if (is_first) {
            ed_offer(drawing, handle);
        }
    }
    ed_free_brush_shape(&shape);
}

static void offer_sides(const ed_draw_context *drawing, const ed_box *box) {
    for (int side = 0; side < 6; side++) {
        kp_vec3 way = kp_scale(ed_axis(box->pose.rotation, side / 2), side % 2 ? -1.0f : 1);
        float half = kp_dot(box->half, ed_axis(kp_quat_identity(), side / 2));
        ed_handle handle = slider(kp_add_scaled(box->pose.position, way, -half), way, 2 * half,
                                  ed_axis_color(side / 2), "Size", NULL, 1);
        handle.job = ED_STRETCHES;
        handle.part = side;
        handle.least = 1;
        if (half > 0) {
            ed_offer(drawing, handle);
        }
    }
}

static void draw_facing(const ed_draw_context *drawing, const ke_actor *actor) {
    float point = ed_point_size(drawing->camera, actor->location);
    kp_vec3 way = ed_axis(actor->orientation, 0),
            tip = kp_add_scaled(actor->location, way, 100 * point);
    ed_line(drawing->sketch, (ed_pen){ED_WHITE, 1.5f, false}, actor->location, tip);
    ed_arrowhead(drawing->sketch, ED_WHITE, tip, way, 10 * point);
}

void ed_draw_details(const ed_draw_context *drawing, const ke_actor *actor, bool stretches) {
    kp_pose pose = ke_actor_pose(actor);
    ke_glow glow;
    ed_box box;
    if (ke_actor_is(actor, "Mover")) {
        draw_keys(drawing, (const ke_mover *)actor);
    }
    if (ke_brush_model(actor) && !actor->static_mesh.text) {
        offer_faces(drawing, actor);
    } else if (ke_actor_is(actor, "KCloth")) {
        offer_size(drawing, pose.position, ed_axis(pose.rotation, 0), actor, "Half length",
                   "KLength", 2);
        offer_size(drawing, pose.position, ed_axis(pose.rotation, 1), actor, "Half width", "KWidth",
                   2);
    } else if (ke_actor_is(actor, "KRope")) {
        kp_vec3 end = ed_vector_of(actor, "KEnd");
        ed_line(drawing->sketch, (ed_pen){ED_WHITE, 1, false}, pose.position,
                kp_to_world(pose, end));
        offer_point(drawing, pose, end, "End", "KEnd");
    } else if (ke_actor_is(actor, "KPulley")) {
        offer_point(drawing, pose, ed_vector_of(actor, "KWheel1"), "Wheel 1", "KWheel1");
        offer_point(drawing, pose, ed_vector_of(actor, "KWheel2"), "Wheel 2", "KWheel2");
    } else if (is_trigger(actor)) {
        for (int axis = 0; axis < 3; axis++) {
            offer_size(drawing, pose.position, ed_axis(kp_quat_identity(), axis), actor,
                       axis < 2 ? "Radius" : "Half height",
                       axis < 2 ? "CollisionRadius" : "CollisionHeight", 1);
        }
    } else if (ke_actor_glow(actor, &glow) && !glow.is_sun) {
        ed_ring(drawing->sketch, (ed_pen){ed_faded(ED_YELLOW, 160), 1, false},
                ed_circle_about(pose.position, ed_gaze(drawing->camera), glow.radius));
    } else if (ed_box_of(actor, &box)) {
        if (stretches) {
            offer_sides(drawing, &box);
        }
    } else if (!ke_constraint_of(actor)) {
        draw_facing(drawing, actor);
    }
}
