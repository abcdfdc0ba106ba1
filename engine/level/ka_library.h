// The ragdoll assets that a level can use: the built-in one, and those of every .ka file that
// a provider lists. No file is read until an asset is asked for. Assets last as the level does.
#pragma once

#include "asset/skeletal/ka.h"

#include <karmic/engine/mesh.h>

// NULL if there is none; `nearest` is then offered every id.
const ke_ka_asset *ke_find_ragdoll_asset(ke_level *level, const char *id, ke_nearest *nearest);
// The first asset of a .ka file's text. NULL after an error.
const ke_ka_asset *ke_ragdoll_asset_from_text(ke_level *level, const char *text, ke_log *log);
// One that is fitted to a skinned mesh.
const ke_ka_asset *ke_fitted_ragdoll_asset(ke_level *level, const ke_mesh *mesh);
// Reads the files that have changed or appeared, and returns how many it took up. A broken file is
// reported and keeps its last good assets.
int ke_reload_ragdoll_assets(ke_level *level);
