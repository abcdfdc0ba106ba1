// Opening a level with given modules. classes/builtin.c does so with the built-in ones.
#pragma once

#include "level/modules.h"
#include "syntax/t3d.h"

#include <karmic/engine/level.h>

// As ke_level_open and ke_level_open_text. The modules must outlive the level.
ke_level *ke_load_level(const ke_level_modules *modules, ke_registry *registry, const char *path,
                        const ke_level_def *def);
ke_level *ke_load_level_text(const ke_level_modules *modules, ke_registry *registry,
                             const char *name, const char *text, size_t size,
                             const ke_level_def *def);

// Loads a map's actors and starts nothing, for a check or an editor. It survives errors, and leaves
// the brushes and meshes to ke_assets_build. Such a level may be looked at and closed, but not
// ticked. `actors`, which may be NULL, receives one for each of the document's. `log` is as in
// ke_level_def.
ke_level *ke_load_level_draft(const ke_level_modules *modules, ke_registry *registry,
                              const ke_t3d *document, ke_actor **actors, ke_log *log);
// Gives an actor of such a level, but not its LevelInfo, the properties of the document's one actor
// in place of those that it has.
void ke_redraft_actor(ke_actor *actor, const ke_t3d *document);
