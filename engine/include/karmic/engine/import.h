// What `karmic import` does. Each prints what it wrote to `out`, and gives false after an error.
#pragma once

#include <karmic/engine/registry.h>

#include <stdio.h>

// `source` is an HKE file, with a model in `display` or NULL, or is itself a model. The meshes go
// in a folder beside the map, named after it.
KE_API bool ke_import_map(const char *source, const char *display, const char *map, FILE *out,
                          ke_log *log);
// Writes a binary map as text, and what it uses of the registry's packages as loose files beside
// it.
KE_API bool ke_import_binary_map(ke_registry *registry, const char *source, const char *map,
                                 FILE *out);
// Fits a ragdoll to a skinned mesh. The asset is named after the file `to`, which ends in .ka.
KE_API bool ke_import_ragdoll(const char *from, const char *to, FILE *out, ke_log *log);
