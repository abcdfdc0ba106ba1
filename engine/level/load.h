// Opening a level with given modules. classes/builtin.c does so with the built-in ones.
#pragma once

#include "level/modules.h"
#include "syntax/t3d.h"

#include <karmic/engine/draft.h>
#include <karmic/engine/level.h>

// As ke_level_open and ke_level_open_text. The modules must outlive the level.
ke_level *ke_load_level(const ke_level_modules *modules, ke_registry *registry, const char *path,
                        const ke_level_def *def);
ke_level *ke_load_level_text(const ke_level_modules *modules, ke_registry *registry,
                             const char *name, const char *text, size_t size,
                             const ke_level_def *def);

// As ke_level_load_draft.
ke_level *ke_load_level_draft(const ke_level_modules *modules, ke_registry *registry,
                              const ke_t3d *document, ke_actor **actors, ke_log *log);
