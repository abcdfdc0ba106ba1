// Finds and reads the files that one mesh is made from, and remembers them for reloading. Every
// file is a resource from the registry's providers, and so none lies outside the allowed folders.
#pragma once

#include "resource/folders.h"

#include <karmic/engine/file.h>
#include <karmic/engine/mesh_types.h>
#include <karmic/engine/registry.h>

typedef struct ke_source {
    char *stem, *fallback; // as for ke_find_resource
    char *ending;
    const char *found_as;
    const ke_resource *file; // NULL if there was none
    unsigned revision;
} ke_source;

// One copy of each packaged texture, for all of a level's meshes. Starts zeroed.
typedef struct ke_texture_pool {
    KE_ARRAY(uint8_t *) images;
    ke_map by_export;
} ke_texture_pool;

void ke_free_texture_pool(ke_texture_pool *pool);

// Starts zeroed but for `registry`, `log` and, if there is one, `pool`.
typedef struct ke_sources {
    ke_registry *registry;
    ke_log *log;
    ke_texture_pool *pool;
    KE_ARRAY(ke_source) list;
} ke_sources;

// The file of Pkg.Group.Name: Pkg/FOLDER/Group/Name.* or else Pkg/FOLDER/Name.*. If it is found and
// `stem` is not NULL, that becomes the one of those two that it was, which lasts as `sources` does.
const ke_resource *ke_find_named_source(ke_sources *sources, ke_resource_class cls,
                                        const char *name, const char **stem);
// The file that a mesh's own file names by `path`, relative to the mesh's `stem`.
const ke_resource *ke_find_source_beside(ke_sources *sources, const char *stem, const char *path);
// The same for a texture. Its path is often one on the modeller's own disk, so its bare name is
// tried too: beside the mesh, and then in the package's Textures folder.
const ke_resource *ke_find_image_for(ke_sources *sources, const char *stem, const char *path);
// Each gives no bytes if there is no such file. `file` may be NULL.
ke_image_file ke_read_image(ke_sources *sources, const ke_resource *file);
ke_image_file ke_read_texture(ke_sources *sources, const char *name);
// Gives the section the texture of its `texture_name`, and the look that a package's material adds.
void ke_dress_section(ke_sources *sources, ke_mesh_section *section);

// Searching folders is slow, and a foreign map lacks hundreds of files, so they take turns.
typedef struct ke_search_turns {
    int seen;   // sources, so far in this round
    int period; // in rounds, above 0
    int round;
} ke_search_turns;

// Whether any of the files has changed or gone or, if it is its turn, has appeared.
bool ke_sources_are_stale(const ke_sources *sources, ke_search_turns *turns);
// Forgets the files.
void ke_sources_clear(ke_sources *sources);
