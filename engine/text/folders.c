#include "text/watched.h"

#include <dirent.h>
#include <limits.h>
#include <sys/stat.h>
#include <time.h>

enum {
    USER_ORDER = INT_MAX, // the user's own settings win over every mod's
    DEEPEST_FOLDER = 64
};

typedef KE_ARRAY(char *) name_list;

ke_folders *ke_folders_of(ke_registry *registry) {
    if (!registry->folders) {
        registry->folders = ke_alloc(1, sizeof *registry->folders);
    }
    return registry->folders;
}

void ke_free_folders(ke_folders *folders) {
    if (!folders) {
        return;
    }
    for (int i = 0; i < folders->watched.count; i++) {
        ke_class_file_free(folders->watched.items[i]->pending);
    }
    ke_array_free(&folders->watched);
    ke_array_free(&folders->files);
    ke_array_free(&folders->roots);
    ke_array_free(&folders->asset_roots);
    ke_dictionary_free(&folders->by_name);
    ke_map_free(&folders->by_path);
    ke_arena_free(&folders->arena);
    free(folders);
}

static bool is_inside(const char *path, const ke_root *root) {
    char *real = realpath(path, NULL);
    size_t length = strlen(root->real_path);
    bool inside = real && strncmp(real, root->real_path, length) == 0 &&
                  (real[length] == '/' || !real[length] || length == 1);
    free(real);
    return inside;
}

// Follows a link only to a file within the root, so that a search can neither leave nor loop.
static bool look_at(const char *path, const ke_root *root, struct stat *status) {
    if (lstat(path, status) != 0) {
        return false;
    }
    if (S_ISLNK(status->st_mode)) {
        return is_inside(path, root) && stat(path, status) == 0 &&
               (S_ISREG(status->st_mode) || strcmp(path, root->path) == 0);
    }
    return S_ISREG(status->st_mode) || S_ISDIR(status->st_mode);
}

// File times are coarse, so a folder that has only just changed may change again and keep its
// time. Its stamp then holds the present, and differs at the next look.
static ke_stamp stamp_from(const struct stat *status) {
    struct timespec changed = status->st_mtim, now;
    clock_gettime(CLOCK_REALTIME, &now);
    if (S_ISDIR(status->st_mode) && llabs(now.tv_sec - changed.tv_sec) < 2) {
        changed = now;
    }
    return (ke_stamp){changed.tv_sec, changed.tv_nsec, status->st_size, (int64_t)status->st_ino};
}

ke_stamp ke_stamp_of(const ke_watched *watched) {
    struct stat status;
    return look_at(watched->file.path, watched->root, &status) ? stamp_from(&status)
                                                               : (ke_stamp){0};
}

static ke_watched *add_watched(ke_registry *registry, const ke_root *root, const char *path,
                               const char *key) {
    ke_folders *folders = ke_folders_of(registry);
    ke_watched *watched = ke_arena_alloc(&folders->arena, sizeof *watched);
    *watched = (ke_watched){.file = {.path = ke_keep_string(registry, path)},
                            .root = root,
                            .key = ke_arena_string(&folders->arena, key)};
    ke_array_push(&folders->watched, watched);
    ke_map_put(&folders->by_path, (uintptr_t)watched->file.path, watched);
    return watched;
}

// NULL if there is nothing at the path that may be read.
static ke_watched *watch(ke_registry *registry, const ke_root *root, const char *path,
                         const char *key) {
    struct stat status;
    if (!look_at(path, root, &status)) {
        return NULL;
    }
    ke_folders *folders = ke_folders_of(registry);
    ke_watched *watched = add_watched(registry, root, path, key);
    watched->is_folder = S_ISDIR(status.st_mode);
    watched->stamp = stamp_from(&status);
    if (!watched->is_folder) {
        ke_span name = ke_span_after_last(ke_span_of(watched->key), '/');
        watched->same_name = ke_dictionary_get(&folders->by_name, name);
        ke_dictionary_put(&folders->by_name, name, watched);
        ke_array_push(&folders->files, watched);
    }
    return watched;
}

static int compare_names(const void *a, const void *b) {
    const char *first = *(char *const *)a, *second = *(char *const *)b;
    int order = ke_compare_text(first, second);
    return order ? order : strcmp(first, second);
}

static name_list list_folder(const char *path) {
    name_list names = {0};
    DIR *folder = opendir(path);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        if (entry->d_name[0] != '.') {
            ke_array_push(&names, ke_copy_string(entry->d_name));
        }
    }
    if (folder) {
        closedir(folder);
    }
    if (names.count) {
        qsort(names.items, names.count, sizeof(char *), compare_names);
    }
    return names;
}

static void free_names(name_list *names) {
    for (int i = 0; i < names->count; i++) {
        free(names->items[i]);
    }
    ke_array_free(names);
}

static int depth_of(const char *key) {
    int depth = 0;
    for (; *key; key++) {
        depth += *key == '/';
    }
    return depth;
}

void ke_search_folder(ke_registry *registry, const ke_watched *folder) {
    int depth = depth_of(folder->key);
    name_list names = depth < DEEPEST_FOLDER ? list_folder(folder->file.path) : (name_list){0};
    for (int i = 0; i < names.count; i++) {
        char *path = ke_format("%s/%s", folder->file.path, names.items[i]);
        char *key = ke_format("%s/%s", folder->key, names.items[i]);
        const ke_watched *known =
            ke_map_get(&registry->folders->by_path, (uintptr_t)ke_keep_string(registry, path));
        bool skipped = (known && known->root == folder->root) ||
                       (!depth && folder->root->skips_mods && ke_same_text(names.items[i], "Mods"));
        const ke_watched *found = skipped ? NULL : watch(registry, folder->root, path, key);
        if (found && found->is_folder) {
            ke_search_folder(registry, found);
        }
        free(path);
        free(key);
    }
    free_names(&names);
}

// `Pkg/Classes/Name.uc` and `Pkg/Name.uc` are both in Pkg.
static char *package_of(const char *path) {
    ke_span rest = ke_span_of(path), part = ke_span_of("");
    for (int i = 0; i < 3 && (i < 2 || ke_span_is(part, "Classes")); i++) {
        part = ke_span_after_last(rest, '/');
        rest.length -= part.length + (part.length < rest.length);
    }
    return ke_copy_chars(part.chars, part.length);
}

static bool is_source(const char *path) {
    return ke_ends_with(path, ".uc") || ke_ends_with(path, ".ini");
}

ke_class_file *ke_read_source(ke_registry *registry, const ke_watched *watched) {
    const char *path = watched->file.path;
    ke_text bytes = {0};
    if (watched->is_folder || !is_source(path) || !ke_read_file(path, &bytes, registry->log)) {
        return NULL;
    }
    char *full = ke_format("%s%s", watched->root->real_path, path + strlen(watched->root->path));
    char *package = package_of(full);
    ke_class_file *source = ke_class_file_new(registry, path, package, watched->root->order, bytes);
    free(package);
    free(full);
    return source;
}

static bool load_sources(ke_registry *registry, int first) {
    bool ok = true;
    for (int i = first; i < registry->folders->watched.count; i++) {
        ke_watched *watched = registry->folders->watched.items[i];
        watched->source = ke_read_source(registry, watched);
        if (watched->source) {
            ke_registry_add_source(registry, watched->source);
        }
        ok &= watched->source || watched->is_folder || !is_source(watched->file.path);
        if (registry->progress && i % 64 == 0) {
            registry->progress(registry->progress_context, i - first,
                               registry->folders->watched.count - first);
        }
    }
    return ok;
}

static ke_root *new_root(ke_registry *registry, const char *path) {
    ke_folders *folders = ke_folders_of(registry);
    char *real = realpath(path, NULL);
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/') {
        length--;
    }
    ke_root *root = ke_arena_alloc(&folders->arena, sizeof *root);
    *root = (ke_root){ke_arena_chars(&folders->arena, path, length),
                      ke_arena_string(&folders->arena, real ? real : path), folders->next_order++,
                      false};
    free(real);
    return root;
}

static bool add_root(ke_registry *registry, const char *path, bool skips_mods) {
    ke_folders *folders = ke_folders_of(registry);
    ke_root *root = new_root(registry, path);
    root->skips_mods = skips_mods;
    for (int i = 0; i < folders->roots.count; i++) {
        if (strcmp(folders->roots.items[i]->real_path, root->real_path) == 0) {
            return true;
        }
    }
    ke_array_push(&folders->roots, root);
    int first = folders->watched.count;
    const ke_watched *top = watch(registry, root, root->path,
                                  ke_span_after_last(ke_span_of(root->real_path), '/').chars);
    if (top && top->is_folder) {
        ke_search_folder(registry, top);
    }
    return load_sources(registry, first);
}

// The entry of the folder with this name in any case, as a new path, or NULL.
static char *find_entry(const char *folder, const char *name, ke_nearest *nearest) {
    name_list names = list_folder(folder);
    char *path = NULL;
    for (int i = 0; i < names.count && !path; i++) {
        if (ke_same_text(names.items[i], name)) {
            path = ke_format("%s/%s", folder, names.items[i]);
        } else if (nearest) {
            ke_nearest_offer(nearest, names.items[i]);
        }
    }
    free_names(&names);
    return path;
}

static bool add_named_mod(ke_registry *registry, const char *name, ke_place named_at) {
    const char *content = ke_folders_of(registry)->content;
    ke_nearest nearest = ke_nearest_to(ke_span_of(name));
    char *mods = content ? find_entry(content, "Mods", NULL) : NULL;
    char *path = mods ? find_entry(mods, name, &nearest) : NULL;
    bool found = path && ke_is_folder(path);
    if (!found) {
        ke_error(registry->log, named_at, "there is no mod folder %s%s", name, nearest.hint);
    }
    bool ok = found && add_root(registry, path, false);
    free(path);
    free(mods);
    return ok;
}

bool ke_registry_add_folder(ke_registry *registry, const char *path) {
    return ke_is_folder(path) ? add_root(registry, path, false)
                              : add_named_mod(registry, path, ke_at(NULL, 0));
}

bool ke_registry_add_file(ke_registry *registry, const char *path) {
    return add_root(registry, path, false);
}

bool ke_registry_add_text(ke_registry *registry, const char *path, const char *bytes, size_t size) {
    if (!is_source(path) || size > KE_MAX_FILE_SIZE) {
        ke_error(registry->log, ke_at(path, 0), "this is not a .uc or .ini file of up to 256 MB");
        return false;
    }
    ke_text text = {0};
    ke_text_add_span(&text, (ke_span){bytes, size});
    char *package = package_of(path);
    ke_registry_add_source(
        registry,
        ke_class_file_new(registry, path, package, ke_folders_of(registry)->next_order++, text));
    free(package);
    return true;
}

// It is watched even while it does not exist, so that making it takes effect.
static bool add_user_settings(ke_registry *registry) {
    const char *config = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");
    bool has_config = config && config[0] == '/';
    if (!has_config && !home) {
        return true;
    }
    char *path = has_config ? ke_format("%s/karmic/Karmic.ini", config)
                            : ke_format("%s/.config/karmic/Karmic.ini", home);
    ke_root *root = new_root(registry, path);
    root->order = USER_ORDER;
    ke_watched *watched = add_watched(registry, root, path, "Karmic.ini");
    watched->stamp = ke_stamp_of(watched);
    watched->file.missing = !ke_is_file(path);
    free(path);
    return watched->file.missing || load_sources(registry, registry->folders->watched.count - 1);
}

typedef struct listed_mod {
    const char *name;
    ke_place place;
} listed_mod;
typedef KE_ARRAY(listed_mod) mod_list;

// As with any repeated key, a later file's list replaces an earlier one's.
static void list_mod(void *context, const char *key, const char *value, ke_place place) {
    mod_list *mods = context;
    if (ke_same_text(key, "Mod")) {
        mods->count = mods->count && mods->items[0].place.file != place.file ? 0 : mods->count;
        ke_array_push(mods, (listed_mod){value, place});
    }
}

bool ke_registry_add_content(ke_registry *registry, const char *path) {
    bool ok = true;
    if (path && ke_is_folder(path)) {
        ke_folders_of(registry)->content = ke_keep_string(registry, path);
        ok = add_root(registry, path, true);
    }
    ok &= add_user_settings(registry);
    mod_list mods = {0};
    ke_registry_visit_settings(registry, "Karmic.Mods", list_mod, &mods);
    for (int i = 0; i < mods.count; i++) {
        listed_mod mod = mods.items[i];
        if (mod.name[0] == '/' && ke_is_folder(mod.name)) {
            ok &= add_root(registry, mod.name, false);
        } else if (mod.name[0]) {
            ok &= add_named_mod(registry, mod.name, mod.place);
        }
    }
    ke_array_free(&mods);
    return ok;
}

void ke_registry_add_asset_folder(ke_registry *registry, const char *path) {
    ke_folders *folders = ke_folders_of(registry);
    for (int i = 0; i < folders->asset_roots.count; i++) {
        if (strcmp(folders->asset_roots.items[i]->path, path) == 0) {
            return;
        }
    }
    ke_root *root = new_root(registry, path);
    root->order = -1;
    ke_array_push(&folders->asset_roots, root);
}

static const ke_watched *find_watched(const ke_folders *folders, const char *key) {
    const ke_watched *best = NULL;
    const ke_watched *file =
        ke_dictionary_get(&folders->by_name, ke_span_after_last(ke_span_of(key), '/'));
    for (; file; file = file->same_name) {
        size_t length = strlen(file->key), wanted = strlen(key);
        if (!file->file.missing && ke_ends_with(file->key, key) &&
            (length == wanted || file->key[length - wanted - 1] == '/') &&
            (!best || file->root->order > best->root->order)) {
            best = file;
        }
    }
    return best;
}

// Each part is looked up in a listing, which has no "..", so the path cannot leave the root.
static const ke_watched *find_unwatched(ke_registry *registry, const ke_root *root,
                                        const char *key) {
    char *parts = ke_copy_string(key), *path = ke_copy_string(root->path), *rest = NULL;
    for (char *part = strtok_r(parts, "/", &rest); part && path;
         part = strtok_r(NULL, "/", &rest)) {
        char *inner = is_inside(path, root) ? find_entry(path, part, NULL) : NULL;
        free(path);
        path = inner;
    }
    const ke_watched *found = path && ke_is_file(path) ? watch(registry, root, path, key) : NULL;
    free(path);
    free(parts);
    return found;
}

const ke_file *ke_registry_find_file(ke_registry *registry, const char *stem,
                                     const char *const *extensions) {
    ke_folders *folders = ke_folders_of(registry);
    const ke_watched *best = NULL;
    for (int root = -1; root < folders->asset_roots.count && !best; root++) {
        for (const char *const *extension = extensions; *extension; extension++) {
            char *key = ke_format("%s%s", stem, *extension);
            const ke_watched *found =
                root < 0 ? find_watched(folders, key)
                         : find_unwatched(registry, folders->asset_roots.items[root], key);
            best = found && (!best || found->root->order > best->root->order) ? found : best;
            free(key);
        }
    }
    return best ? &best->file : NULL;
}

int ke_registry_file_count(const ke_registry *registry) {
    return registry->folders ? registry->folders->files.count : 0;
}

const ke_file *ke_registry_file(const ke_registry *registry, int index) {
    return &registry->folders->files.items[index]->file;
}

void ke_registry_add_file_as(ke_registry *registry, const char *path, const char *key) {
    char *real = realpath(path, NULL);
    if (real && ke_is_file(real) && !find_watched(ke_folders_of(registry), key)) {
        watch(registry, new_root(registry, real), real, key);
    }
    free(real);
}
