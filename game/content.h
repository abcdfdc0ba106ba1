// Finding the maps that ship with the program. The caller frees each result.
#pragma once

#include <karmic/engine/log.h>

// $KARMIC_CONTENT, or share/karmic beside the program's bin folder, or NULL.
char *kg_find_content(void);
// `name` itself if it is a path, or else the shipped map of that name in any case. Reports an error
// and returns NULL if there is neither. `content` may be NULL.
char *kg_find_map(const char *content, const char *name, ke_log *log);
