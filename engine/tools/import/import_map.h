// What `karmic import` does to make a map.
#pragma once

#include <karmic/engine/log.h>

#include <stdio.h>

// `source` is an HKE file, with a model in `display` or NULL, or is itself a model. The meshes go
// in a folder beside the map, named after it. Prints what it wrote. False after an error.
bool ke_import_map(const char *source, const char *display, const char *map, FILE *out,
                   ke_log *log);
