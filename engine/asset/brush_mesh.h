// Makes meshes of brushes.
#pragma once

#include "asset/brush.h"
#include "asset/sources.h"

// What the level's brushes add up to, which also settles LevelInfo.bStartsSolid. NULL after an
// error. Problems go to `log`, and the textures that were looked for to `sources`.
ke_mesh *ke_build_level_mesh(ke_level *level, ke_sources *sources, ke_log *log);
// A volume's or a mover's brush in the actor's frame. `model` is from ke_own_brush.
ke_mesh *ke_build_brush_mesh(const ke_brush *brush, const ke_model *model, ke_sources *sources);
