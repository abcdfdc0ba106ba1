// The providers of one registry, and the paths that stand for resources.
#pragma once

#include <karmic/engine/resource.h>

// In the order that they were added; the first is that of the mods' folders.
typedef KE_ARRAY(ke_provider) ke_providers;

void ke_free_providers(ke_providers *providers);
// Of two providers that both have a resource, the one of higher rank wins.
int ke_provider_rank(int index);

// A stem is a resource's place as a file, without the ending: "Package/Meshes/Group/Name".
// "Meshes", "Textures" or "Sounds"; NULL for any other class.
const char *ke_resource_folder(ke_resource_class cls);
// The caller frees it.
char *ke_stem_of(const ke_resource_id *id);
// The reverse. It cuts `stem` into the id's parts.
ke_resource_id ke_split_stem(char *stem);

// Asks each provider, from the highest rank down, for `stem` and then for `fallback`, which may be
// NULL. `ending` is as for a provider. *found_as becomes the one of the two that it was.
const ke_resource *ke_find_resource(const ke_providers *providers, const char *stem,
                                    const char *fallback, const char *ending,
                                    const char **found_as);

// A file as a resource with no id, for one that a user names by its path.
ke_resource ke_loose_file(const char *path);
// As ke_read_resource, decoded.
bool ke_read_text_resource(const ke_resource *resource, ke_text *text, ke_log *log);
