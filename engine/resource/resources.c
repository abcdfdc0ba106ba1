#include "resource/resources.h"

#include "core/assert.h"

#include <limits.h>

static const char *const folders[] = {[KE_MESH_RESOURCE] = "Meshes",
                                      [KE_TEXTURE_RESOURCE] = "Textures",
                                      [KE_SOUND_RESOURCE] = "Sounds"};

void ke_free_providers(ke_providers *providers) {
    for (int i = 0; i < providers->count; i++) {
        if (providers->items[i].release) {
            providers->items[i].release(providers->items[i].context);
        }
    }
    ke_array_free(providers);
}

int ke_provider_rank(int index) {
    return index ? index : INT_MAX;
}

const char *ke_resource_folder(ke_resource_class cls) {
    return (unsigned)cls < (unsigned)KE_COUNT(folders) ? folders[cls] : NULL;
}

char *ke_stem_of(const ke_resource_id *id) {
    const char *const parts[] = {id->package, ke_resource_folder(id->cls), id->group};
    ke_text stem = {0};
    for (int i = 0; i < KE_COUNT(parts); i++) {
        if (parts[i] && *parts[i]) {
            ke_text_printf(&stem, "%s/", parts[i]);
        }
    }
    ke_text_add(&stem, id->name);
    return ke_text_take(&stem);
}

// Of the folder that the path starts with.
static ke_resource_class class_of_folder(const char *path) {
    const char *slash = strchr(path, '/');
    for (int i = KE_MESH_RESOURCE; slash && i < KE_COUNT(folders); i++) {
        if (ke_span_is(ke_span_between(path, slash), folders[i])) {
            return (ke_resource_class)i;
        }
    }
    return KE_OTHER_RESOURCE;
}

ke_resource_id ke_split_stem(char *stem) {
    ke_resource_id id = {KE_OTHER_RESOURCE, "", "", stem};
    char *slash = strchr(stem, '/');
    if (slash && (class_of_folder(slash + 1) || !class_of_folder(stem))) {
        *slash = '\0';
        id.package = stem;
        stem = slash + 1;
    }
    id.cls = class_of_folder(stem);
    stem += id.cls ? strlen(folders[id.cls]) + 1 : 0;
    slash = strrchr(stem, '/');
    id.name = slash ? slash + 1 : stem;
    if (slash) {
        *slash = '\0';
        id.group = stem;
    }
    return id;
}

static const ke_resource *ask(const ke_provider *provider, const char *stem, const char *ending) {
    char *parts = ke_copy_string(stem);
    ke_resource_id id = ke_split_stem(parts);
    const ke_resource *found = provider->find(provider->context, &id, ending);
    free(parts);
    return found && !found->missing ? found : NULL;
}

const ke_resource *ke_find_resource(const ke_providers *providers, const char *stem,
                                    const char *fallback, const char *ending,
                                    const char **found_as) {
    KE_ASSERT(providers->count > 0);
    const char *const stems[] = {stem, fallback};
    for (int i = providers->count; i > 0; i--) {
        const ke_provider *provider = &providers->items[i % providers->count];
        for (int k = 0; k < KE_COUNT(stems) && stems[k]; k++) {
            const ke_resource *found = ask(provider, stems[k], ending);
            if (found) {
                *found_as = stems[k];
                return found;
            }
        }
    }
    return NULL;
}

static bool read_file(const ke_resource *resource, ke_text *bytes, ke_log *log) {
    return ke_read_file(resource->path, bytes, log);
}

ke_resource ke_loose_file(const char *path) {
    return (ke_resource){.id = {KE_OTHER_RESOURCE, "", "", ""}, .path = path, .read = read_file};
}

bool ke_read_resource(const ke_resource *resource, ke_text *bytes, ke_log *log) {
    ke_text_free(bytes);
    bool ok = resource->read(resource, bytes, log);
    if (ok && bytes->length > KE_MAX_FILE_SIZE) {
        ke_error(log, ke_at(resource->path, 0), "it is larger than the limit of 256 MB");
        ok = false;
    }
    if (!ok) {
        ke_text_free(bytes);
    } else if (!bytes->chars) {
        *bytes = (ke_text){ke_alloc(1, 1), 0, 1};
    }
    return ok;
}

bool ke_read_text_resource(const ke_resource *resource, ke_text *text, ke_log *log) {
    bool ok = ke_read_resource(resource, text, log);
    if (ok) {
        ke_decode(text);
    }
    return ok;
}
