// Brushes: actors whose shape is a list of polygons in the map itself.
#pragma once

#include "asset/csg/solid.h"
#include "text/t3d.h"

#include <karmic/engine/actor.h>
#include <karmic/engine/mesh.h>

// The bits of PolyFlags, and of a polygon's Flags, that have an effect.
enum {
    KE_POLY_INVISIBLE = 1,
    KE_POLY_MASKED = 2,
    KE_POLY_TRANSLUCENT = 4,
    KE_POLY_NOT_SOLID = 8,
    KE_POLY_SEMISOLID = 32,
    KE_POLY_BACKDROP = 128,
    KE_POLY_TWO_SIDED = 256,
    KE_POLY_UNLIT = 4194304,
    KE_POLY_PORTAL = 67108864,
};

typedef enum ke_csg_oper {
    KE_CSG_ACTIVE,
    KE_CSG_ADD,
    KE_CSG_SUBTRACT,
    KE_CSG_INTERSECT,
    KE_CSG_DEINTERSECT,
} ke_csg_oper;

typedef struct ke_brush_scale {
    kp_vec3 scale;
    float sheer_rate;
    int32_t sheer_axis;
} ke_brush_scale;

typedef struct ke_brush {
    ke_actor actor;
    ke_csg_oper csg_oper;
    ke_brush_scale main_scale, post_scale, temp_scale;
    int32_t poly_flags;
} ke_brush;

typedef struct ke_model_polygon {
    KE_ARRAY(kp_vec3) vertices;
    ke_name texture;
    int32_t flags;
    kp_vec3 origin, texture_u, texture_v;
    float pan_u, pan_v;
} ke_model_polygon;

// A vertex v of a model goes to origin + the sum of the axes, each times that part of v.
typedef struct ke_placement {
    dvec axes[3], origin;
} ke_placement;

typedef struct ke_model {
    ke_object object;
    KE_ARRAY(ke_model_polygon) polygons;
    // PostScale acts along the world's axes, as they lay when the map placed the brush.
    ke_rotator placed_rotation;

    // The brush in its actor's frame, made when first asked for, and what it was made from.
    bool has_solid;
    kp_vec3 made_from[3];
    ke_solid solid;
    const ke_mesh *mesh; // the level's assets own it
} ke_model;

extern const ke_class_def ke_brush_class, ke_model_class;

// A new Model with all the polygons within the block. NULL if a mod has broken the class.
ke_model *ke_model_of_block(ke_registry *registry, const ke_block *block);
// Gives the actor, which has its properties by now, the polygons of a Begin Brush block.
void ke_brush_read(ke_actor *actor, const ke_block *block);

// NULL unless the actor is a Brush, of any subclass, with polygons.
ke_model *ke_brush_model(const ke_actor *actor);
// Whether it is a plain Brush, which at most shapes the level, and no volume or mover.
bool ke_is_level_brush(const ke_actor *actor);

ke_placement ke_brush_in_world(const ke_brush *brush);
ke_placement ke_brush_in_actor(const ke_brush *brush);
dvec ke_place_point(const ke_placement *placement, kp_vec3 point);
// Polygon i gets the look `first_look` + i. False, with nothing made, if a corner would lie beyond
// the world's limit.
bool ke_brush_solid(const ke_brush *brush, const ke_placement *placement, int first_look,
                    ke_solid *solid);
// The model, with its `solid` up to date; NULL for a level brush or an actor with no brush.
ke_model *ke_own_brush(const ke_actor *actor);
