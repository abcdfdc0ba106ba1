// A terrain's mesh, from its height map and its layers.
#pragma once

#include "asset/sources.h"

#include <karmic/engine/class.h>

enum {
    KE_TERRAIN_LAYERS = 32
};

typedef enum ke_texture_axis {
    KE_TEXTURE_XY,
    KE_TEXTURE_XZ,
    KE_TEXTURE_YZ,
} ke_texture_axis;

typedef struct ke_terrain_layer {
    ke_name texture, alpha_map;
    float u_scale, v_scale;
    ke_texture_axis axis;
} ke_terrain_layer;

typedef KE_ARRAY(int32_t) ke_bitmap;

typedef struct ke_terrain {
    ke_name map;
    kp_vec3 scale;
    ke_terrain_layer layers[KE_TERRAIN_LAYERS];
    ke_bitmap visible, turned; // a bit for each quad
} ke_terrain;

// About the terrain's Location. NULL if there is no height map, or it is of the wrong kind or
// size, which `why` then says.
ke_mesh *ke_build_terrain(const ke_terrain *terrain, ke_sources *sources, const char **why);
