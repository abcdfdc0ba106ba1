// What the built-in classes and modules give to the rest of the engine.
#pragma once

#include "level/load.h"

// As ke_load_level_draft.
ke_level *ke_level_load_draft(ke_registry *registry, const ke_t3d *document, ke_actor **actors,
                              ke_log *log);
