#include "asset/brush_model.h"

#include <karmic/engine/registry.h>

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

dvec ke_place_point(const ke_placement *placement, kp_vec3 point) {
    const dvec *axes = placement->axes;
    return dadd(dadd(dscale(axes[0], point.x), dscale(axes[1], point.y)),
                dadd(dscale(axes[2], point.z), placement->origin));
}

bool ke_model_solid(const ke_model *model, const ke_placement *placement, int first_look,
                    ke_solid *solid) {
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

static const ke_property polygon_members[] = {
    {KE_PROPERTY("Vertices", KE_VECTOR, ke_model_polygon, vertices), .flags = KE_DYNAMIC},
    {KE_PROPERTY("Texture", KE_ASSET, ke_model_polygon, texture), .class_name = "Texture"},
    {KE_PROPERTY("Flags", KE_INT, ke_model_polygon, flags)},
    {KE_PROPERTY("Origin", KE_VECTOR, ke_model_polygon, origin)},
    {KE_PROPERTY("TextureU", KE_VECTOR, ke_model_polygon, texture_u)},
    {KE_PROPERTY("TextureV", KE_VECTOR, ke_model_polygon, texture_v)},
    {KE_PROPERTY("PanU", KE_FLOAT, ke_model_polygon, pan_u)},
    {KE_PROPERTY("PanV", KE_FLOAT, ke_model_polygon, pan_v)},
    {0},
};
static const ke_struct polygon_struct = {"Polygon", sizeof(ke_model_polygon), polygon_members};

static const ke_property model_properties[] = {
    {KE_PROPERTY("Polygons", KE_STRUCT, ke_model, polygons), .structure = &polygon_struct,
     .flags = KE_DYNAMIC | KE_HIDDEN},
    {KE_PROPERTY("PlacedRotation", KE_ROTATOR, ke_model, placed_rotation), .flags = KE_HIDDEN},
    {0},
};

static void model_release(ke_object *object) {
    ke_solid_free(&((ke_model *)object)->solid);
}

const ke_class_def ke_model_class = {
    .name = "Model",
    .parent = "Object",
    .help = "The polygons of a brush, which a map gives in a Begin Brush block.",
    .size = sizeof(ke_model),
    .properties = model_properties,
    .release = model_release,
};
