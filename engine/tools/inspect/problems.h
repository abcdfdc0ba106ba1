// A map's problems, for `karmic check` and the editor's list.
#pragma once

#include <karmic/engine/level.h>

// Reports the map's load messages and likely mistakes to `log`, each once and with the line of the
// culprit actor or property, and returns the level, started but never ticked, or NULL if it does
// not open. A map that does not open still gets the checks that need no physics.
ke_level *ke_check_map_text(ke_registry *registry, const char *path, const char *text, size_t size,
                            ke_log *log);
