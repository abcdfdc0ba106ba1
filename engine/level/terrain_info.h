// The class TerrainInfo.
#pragma once

#include "asset/terrain.h"

#include <karmic/engine/actor.h>

typedef struct ke_terrain_info {
    ke_actor actor;
    ke_terrain terrain;
    const ke_mesh *mesh; // the level's
    bool is_built;
} ke_terrain_info;

extern const ke_class_def ke_terrain_info_class;
