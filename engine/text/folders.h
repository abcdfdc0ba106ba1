// The files found in the registry's folders. Links that lead out of a folder are not followed, so
// whatever is found here is safe to read.
#pragma once

#include <karmic/engine/registry.h>

// Stays at its address for the registry's life.
typedef struct ke_file {
    const char *path;
    unsigned revision; // grows when ke_registry_poll sees the file change
    bool missing;      // deleted since it was found
} ke_file;

// The file whose path ends with `stem` ("Pkg/Meshes/Name") and one of `extensions` (".obj", ...,
// NULL), in any case. The last folder wins, then the first extension. NULL if there is none.
const ke_file *ke_registry_find_file(ke_registry *registry, const char *stem,
                                     const char *const *extensions);

// All files, in folder order and then path order.
int ke_registry_file_count(const ke_registry *registry);
const ke_file *ke_registry_file(const ke_registry *registry, int index);

// As ke_registry_add_folder for a map's own folder, which may be anywhere: nothing is loaded or
// searched, but ke_registry_find_file looks there for a stem that no other folder has.
void ke_registry_add_asset_folder(ke_registry *registry, const char *path);

// Has ke_registry_find_file take one asset, which may be anywhere, for the file at `key`, such as
// "Pkg/Meshes/Name.psk". Does nothing if that key has a file.
void ke_registry_add_file_as(ke_registry *registry, const char *path, const char *key);
