// A saved game is a map with two more blocks. The map holds every property, and is all the state
// that matters. The solver's cache only makes the continuation exact, and may be lost.
#pragma once

#include "syntax/t3d.h"

#include <karmic/engine/draft.h>
#include <karmic/engine/level.h>

// Reports an error for a version that this program does not know.
bool ke_check_saved_version(ke_level *level, const ke_block *header);
// Once the actors have their properties. Reports an error if they cannot be a level's, and warns if
// they are not as they were saved.
bool ke_check_saved_actors(ke_level *level, const ke_block *header);
// Once the actors have their bodies.
void ke_restore_solver(ke_level *level, const ke_t3d *document);
