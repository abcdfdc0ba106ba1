// Finding the maps and mods that ship with the program. The caller frees each result.
#pragma once

#include <karmic/engine/log.h>

// $KARMIC_CONTENT, or share/karmic beside the program's bin folder, or NULL.
char *kg_find_content(void);
// `name` itself if there is such a path, or else the shipped map or mod of that name in any case.
// Reports an error and returns NULL if there is neither. `content` may be NULL.
char *kg_find_map(const char *content, const char *name, ke_log *log);
char *kg_find_mod(const char *content, const char *name, ke_log *log);
