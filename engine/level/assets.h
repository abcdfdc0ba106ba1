// The meshes of one level: those that actors name, and the one that its brushes add up to.
#pragma once

#include <karmic/engine/mesh.h>

typedef struct ke_assets ke_assets;

// `map_folder` is NULL for a map that came from memory. Files are looked for there, in the
// engine's mod folders and in its content folder, and nowhere else.
ke_assets *ke_assets_create(ke_level *level, const char *map_folder);
void ke_assets_destroy(ke_assets *assets);
// Once the map's actors have their properties: does the CSG and finds every actor's mesh. False,
// with an error reported, refuses the level. Done again, it frees the last mesh of the brushes.
bool ke_assets_build(ke_assets *assets);

// How many distinct mesh names have found no file, and the one at `index`, for the load summary.
size_t ke_assets_missing_count(const ke_assets *assets);
const char *ke_assets_missing_name(const ke_assets *assets, size_t index);
// NULL unless the actor's StaticMesh has no file. Otherwise the end of a message about that, with
// the nearest name or the file that was looked for, which the caller frees.
char *ke_advise_on_mesh(const ke_actor *actor);

// Whether the actor has a brush of its own, and whether a point of the world is within it.
bool ke_actor_has_brush(const ke_actor *actor);
bool ke_actor_brush_contains(const ke_actor *actor, kp_vec3 point);

ke_assets *ke_level_assets(const ke_level *level);
