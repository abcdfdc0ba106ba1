#include "asset/brush.h"

#include "asset/assets.h"
#include "object/objects.h"

#include <karmic/engine/level.h>
#include <karmic/engine/units.h>

ke_model *ke_model_of_block(ke_registry *registry, const ke_block *block) {
    ke_model *model = (ke_model *)ke_object_new(ke_registry_find_class(registry, "Model"),
                                                ke_intern(registry, block->name));
    for (int i = 0; model && i < block->polygons.count; i++) {
        const ke_polygon *read = &block->polygons.items[i];
        ke_model_polygon polygon = {.texture = ke_intern(registry, read->texture),
                                    .flags = (int32_t)read->flags,
                                    .origin = read->origin,
                                    .texture_u = read->texture_u,
                                    .texture_v = read->texture_v,
                                    .pan_u = read->pan_u,
                                    .pan_v = read->pan_v};
        for (int k = 0; k < read->vertex_count; k++) {
            ke_array_push(&polygon.vertices, read->vertices[k]);
        }
        ke_array_push(&model->polygons, polygon);
    }
    return model;
}

void ke_brush_read(ke_actor *actor, const ke_block *block) {
    ke_model *model = ke_model_of_block(ke_class_registry(actor->object.cls), block);
    if (model) {
        model->placed_rotation = actor->rotation;
        ke_object_adopt(&actor->object, &actor->brush, &model->object);
        ke_object_mark_set(&actor->object, "Brush", true);
    }
}

ke_model *ke_brush_model(const ke_actor *actor) {
    ke_model *model = (ke_model *)actor->brush;
    bool usable = ke_object_is(actor->brush, &ke_model_class) && model->polygons.count > 0 &&
                  ke_object_is(&actor->object, &ke_brush_class);
    return usable ? model : NULL;
}

bool ke_is_level_brush(const ke_actor *actor) {
    const ke_class *cls = actor->object.cls;
    while (cls && !ke_class_definition(cls)) {
        cls = ke_class_parent(cls);
    }
    return cls && ke_class_definition(cls) == &ke_brush_class;
}

// Quarter turns must leave whole numbers whole.
static double tidy(float cosine) {
    double whole = floor((double)cosine + 0.5);
    return fabs(cosine - whole) < 1e-6 ? whole : cosine;
}

static ke_placement turn_by(ke_rotator rotation) {
    kp_mat3 m = kp_mat3_from_quat(ke_rotator_to_quat(rotation));
    const kp_vec3 axes[3] = {m.x, m.y, m.z};
    ke_placement turn = {0};
    for (int i = 0; i < 3; i++) {
        turn.axes[i] = (dvec){tidy(axes[i].x), tidy(axes[i].y), tidy(axes[i].z)};
    }
    return turn;
}

dvec ke_place_point(const ke_placement *placement, kp_vec3 point) {
    const dvec *axes = placement->axes;
    return dadd(dadd(dscale(axes[0], point.x), dscale(axes[1], point.y)),
                dadd(dscale(axes[2], point.z), placement->origin));
}

// With the actor at the origin.
static ke_placement scale_and_turn(const ke_brush *brush, ke_rotator rotation) {
    ke_placement placement = turn_by(rotation);
    for (int i = 0; i < 3; i++) {
        dvec scaled = dscale(placement.axes[i], dvec_axis(dvec_from(brush->main_scale.scale), i));
        placement.axes[i] = dmul(scaled, dvec_from(brush->post_scale.scale));
    }
    placement.origin = ke_place_point(&placement, kp_neg(brush->actor.pre_pivot));
    return placement;
}

ke_placement ke_brush_in_world(const ke_brush *brush) {
    ke_placement placement = scale_and_turn(brush, brush->actor.rotation);
    placement.origin = dadd(placement.origin, dvec_from(brush->actor.location));
    return placement;
}

static dvec turn_back(const ke_placement *turn, dvec v) {
    return (dvec){ddot(turn->axes[0], v), ddot(turn->axes[1], v), ddot(turn->axes[2], v)};
}

ke_placement ke_brush_in_actor(const ke_brush *brush) {
    ke_rotator rotation = ((const ke_model *)brush->actor.brush)->placed_rotation;
    ke_placement placement = scale_and_turn(brush, rotation), turn = turn_by(rotation);
    for (int i = 0; i < 3; i++) {
        placement.axes[i] = turn_back(&turn, placement.axes[i]);
    }
    placement.origin = turn_back(&turn, placement.origin);
    return placement;
}

bool ke_brush_solid(const ke_brush *brush, const ke_placement *placement, int first_look,
                    ke_solid *solid) {
    const ke_model *model = (const ke_model *)brush->actor.brush;
    const dvec *axes = placement->axes;
    bool mirrored = ddot(dcross(axes[0], axes[1]), axes[2]) < 0, fits = true;
    dbox world = dbox_grow(dbox_at((dvec){0, 0, 0}), KE_WORLD_LIMIT);
    ke_outlines outlines = {0};
    for (int i = 0; i < model->polygons.count; i++) {
        const ke_model_polygon *polygon = &model->polygons.items[i];
        for (int k = 0, count = polygon->vertices.count; k < count; k++) {
            kp_vec3 vertex = polygon->vertices.items[mirrored ? count - 1 - k : k];
            dvec point = ke_place_point(placement, vertex);
            fits = fits && dbox_overlap(world, dbox_at(point));
            ke_array_push(&outlines.corners, point);
        }
        ke_outlines_close(&outlines, first_look + i);
    }
    *solid = fits ? ke_solid_make(&outlines) : (ke_solid){.sheet = true};
    ke_outlines_free(&outlines);
    return fits;
}

ke_model *ke_own_brush(const ke_actor *actor) {
    ke_model *model = ke_brush_model(actor);
    if (!model || ke_is_level_brush(actor)) {
        return NULL;
    }
    const ke_brush *brush = (const ke_brush *)actor;
    const kp_vec3 now[3] = {brush->main_scale.scale, brush->post_scale.scale, actor->pre_pivot};
    bool stale = !model->has_solid;
    for (int i = 0; i < 3; i++) {
        stale = stale || kp_length_squared(kp_sub(now[i], model->made_from[i])) > 0;
        model->made_from[i] = now[i];
    }
    if (stale) {
        ke_placement placement = ke_brush_in_actor(brush);
        ke_solid_free(&model->solid);
        if (!ke_brush_solid(brush, &placement, 0, &model->solid)) {
            ke_actor_warn(actor, "its brush is left out: it reaches over %d UU", KE_WORLD_LIMIT);
        }
        model->has_solid = true;
        model->mesh = NULL;
    }
    return model;
}

bool ke_actor_has_brush(const ke_actor *actor) {
    return ke_brush_model(actor) && !ke_is_level_brush(actor);
}

bool ke_actor_brush_contains(const ke_actor *actor, kp_vec3 point) {
    const ke_model *model = ke_own_brush(actor);
    return model &&
           ke_solid_contains(&model->solid, dvec_from(kp_to_local(ke_actor_pose(actor), point)));
}
