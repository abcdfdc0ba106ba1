#include "level/ka_library.h"

#include "asset/skeletal/anatomy.h"
#include "level/services.h"
#include "object/objects.h"

#include <karmic/engine/containers.h>

typedef struct source {
    const ke_resource *file;
    int rank; // of its provider
    unsigned revision;
    const ke_ka_file *contents; // NULL if it has never read well
} source;

typedef struct library {
    KE_ARRAY(ke_ka_file *) kept; // all that there have been; the first is the built-in one
    KE_ARRAY(source) sources;    // of one rank, later ones win
    KE_ARRAY(int) listed;        // for each provider, how many of its resources have been seen
    ke_dictionary by_id;         // of what has been asked for since the last change
    ke_dictionary by_text;
    ke_map fitted; // by the mesh's id
} library;

static void release(void *storage) {
    library *self = storage;
    for (int i = 0; i < self->kept.count; i++) {
        ke_ka_free(self->kept.items[i]);
    }
    ke_array_free(&self->kept);
    ke_array_free(&self->sources);
    ke_array_free(&self->listed);
    ke_dictionary_free(&self->by_id);
    ke_dictionary_free(&self->by_text);
    ke_map_free(&self->fitted);
}

static library *library_of(const ke_level *level) {
    static const char key = 0;
    return ke_level_storage(level, &key, sizeof(library), release);
}

static bool read_source(library *self, source *from, ke_log *log) {
    from->revision = from->file->revision;
    ke_text text = {0};
    ke_ka_file *contents =
        !from->file->missing && ke_read_text_resource(from->file, &text, log)
            ? ke_ka_parse(from->file->path, (ke_span){ke_text_string(&text), text.length}, log)
            : NULL;
    ke_text_free(&text);
    if (contents) {
        ke_array_push(&self->kept, contents);
        from->contents = contents;
    }
    return contents != NULL;
}

static int read_files(library *self, ke_level *level) {
    const ke_providers *providers = ke_registry_providers(ke_level_registry(level));
    ke_log *log = ke_level_log(level);
    int count = 0;
    for (int i = 0; i < self->sources.count; i++) {
        source *known = &self->sources.items[i];
        count += known->revision != known->file->revision && read_source(self, known, log);
    }
    ke_array_resize(&self->listed, providers->count);
    for (int i = 0; i < providers->count; i++) {
        const ke_provider *provider = &providers->items[i];
        source found = {.rank = ke_provider_rank(i)};
        while (provider->list &&
               (found.file = provider->list(provider->context, self->listed.items[i]))) {
            self->listed.items[i]++;
            if (found.file->id.cls == KE_RAGDOLL_RESOURCE) {
                found.contents = NULL;
                count += read_source(self, &found, log);
                ke_array_push(&self->sources, found);
            }
        }
    }
    return count;
}

static library *opened_library(ke_level *level) {
    library *self = library_of(level);
    if (self->kept.count == 0) {
        ke_array_push(&self->kept, ke_make_mannequin());
        read_files(self, level);
    }
    return self;
}

static ke_ka_asset *search(const library *self, const char *id, ke_nearest *nearest, ke_log *log) {
    ke_ka_asset *built_in = self->kept.items[0]->assets.items, *found = NULL;
    ke_place place = {0};
    int rank = 0;
    ke_nearest_offer(nearest, built_in->id);
    for (int i = 0; i < self->sources.count; i++) {
        const source *from = &self->sources.items[i];
        for (int k = 0; from->contents && k < from->contents->assets.count; k++) {
            ke_ka_asset *asset = &from->contents->assets.items[k];
            ke_nearest_offer(nearest, asset->id);
            if (!ke_same_text(asset->id, id) || from->rank < rank) {
                continue;
            }
            if (found && from->rank == rank) {
                ke_warning(log, ke_at(from->file->path, asset->line),
                           "this ragdoll asset %s is used in place of the one at %s:%d", asset->id,
                           place.file, place.line);
            }
            found = asset;
            rank = from->rank;
            place = ke_at(from->file->path, asset->line);
        }
    }
    return found || !ke_same_text(built_in->id, id) ? found : built_in;
}

const ke_ka_asset *ke_find_ragdoll_asset(ke_level *level, const char *id, ke_nearest *nearest) {
    library *self = opened_library(level);
    ke_ka_asset *asset = ke_dictionary_get(&self->by_id, ke_span_of(id));
    if (!asset) {
        asset = search(self, id, nearest, ke_level_log(level));
    }
    if (asset) {
        ke_dictionary_put(&self->by_id, ke_span_of(asset->id), asset);
    }
    return asset;
}

const ke_ka_asset *ke_ragdoll_asset_from_text(ke_level *level, const char *text, ke_log *log) {
    library *self = opened_library(level);
    ke_ka_file *file = ke_dictionary_get(&self->by_text, ke_span_of(text));
    if (!file && (file = ke_ka_parse("KSkeleton", ke_span_of(text), log))) {
        ke_array_push(&self->kept, file);
        ke_dictionary_put(&self->by_text, ke_span_of(ke_arena_string(&file->strings, text)), file);
    }
    return file ? file->assets.items : NULL;
}

const ke_ka_asset *ke_fitted_ragdoll_asset(ke_level *level, const ke_mesh *mesh) {
    library *self = opened_library(level);
    ke_ka_file *file = ke_map_get(&self->fitted, mesh->id);
    if (!file) {
        file = ke_fit_ragdoll("its mesh's ragdoll", mesh);
        ke_array_push(&self->kept, file);
        ke_map_put(&self->fitted, mesh->id, file);
    }
    return file->assets.items;
}

int ke_reload_ragdoll_assets(ke_level *level) {
    library *self = library_of(level);
    int count = self->kept.count > 0 ? read_files(self, level) : 0;
    if (count > 0) {
        ke_dictionary_free(&self->by_id);
        self->by_id = (ke_dictionary){0};
    }
    return count;
}
