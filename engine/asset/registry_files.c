// The registry's assets, for a tool that has no level to ask.
#include "asset/sources.h"
#include "object/objects.h"

void ke_registry_add_asset_folder(ke_registry *registry, const char *path) {
    ke_folders_add_asset_folder(ke_registry_folders(registry), path);
}

void ke_registry_add_file_as(ke_registry *registry, const char *path, const char *key) {
    ke_folders_add_file_as(ke_registry_folders(registry), path, key);
}

const ke_resource *ke_registry_file(const ke_registry *registry, int index) {
    const ke_folders *folders = ke_registry_folders(registry);
    return index >= 0 && index < ke_folders_file_count(folders) ? ke_folders_file(folders, index)
                                                                : NULL;
}

const ke_resource *ke_registry_find_asset(ke_registry *registry, ke_resource_class cls,
                                          const char *name) {
    ke_sources sources = {.registry = registry};
    const ke_resource *found = ke_find_named_source(&sources, cls, name, NULL);
    ke_sources_clear(&sources);
    return found;
}
