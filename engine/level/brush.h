// Brushes: actors whose shape is a list of polygons in the map itself.
#pragma once

#include "asset/brush_model.h"
#include "asset/sources.h"

#include <karmic/engine/actor.h>
#include <karmic/engine/mesh.h>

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

extern const ke_class_def ke_brush_class;

// Gives the actor, which has its properties by now, the polygons of a Begin Brush block.
void ke_brush_read(ke_actor *actor, const ke_block *block);

// NULL unless the actor is a Brush, of any subclass, with polygons.
ke_model *ke_brush_model(const ke_actor *actor);
// Whether it is a plain Brush, which at most shapes the level, and no volume or mover.
bool ke_is_level_brush(const ke_actor *actor);

ke_placement ke_brush_in_world(const ke_brush *brush);
ke_placement ke_brush_in_actor(const ke_brush *brush);
// The model, with its `solid` up to date; NULL for a level brush or an actor with no brush.
ke_model *ke_own_brush(const ke_actor *actor);

// What the level's brushes add up to, which also settles LevelInfo.bStartsSolid. NULL after an
// error. Problems go to `log`, and the textures that were looked for to `sources`.
ke_mesh *ke_build_level_mesh(ke_level *level, ke_sources *sources, ke_log *log);
