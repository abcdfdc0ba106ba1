// The inside of the registry's folders, shared by the search, the mods and the live reload.
#pragma once

#include "object/model.h"

// Tells one version of a file from another. All zero for one that is not there.
typedef struct ke_stamp {
    int64_t seconds, nanoseconds, size, inode;
} ke_stamp;

typedef struct ke_root {
    const char *path, *real_path;
    int order;       // later ones win
    bool skips_mods; // the game's own folder
} ke_root;

// A file or a folder.
typedef struct ke_watched {
    ke_file file;
    const ke_root *root;
    const char *key; // its path from the root's own name on
    bool is_folder;
    ke_stamp stamp;
    struct ke_watched *same_name; // the last one found before it with its name
    ke_class_file *source;        // the last good contents of a .uc or .ini file
    ke_class_file *pending;       // newer contents that have not been taken up
    bool pending_removal;
} ke_watched;

typedef struct ke_folders {
    KE_ARRAY(ke_watched *) watched, files;
    KE_ARRAY(const ke_root *) roots, asset_roots;
    ke_dictionary by_name;
    ke_map by_path; // by the address that ke_keep_string gives
    const char *content;
    int next_order, cursor;
    double last_poll;
    ke_arena arena;
} ke_folders;

ke_folders *ke_folders_of(ke_registry *registry);
ke_root *ke_new_root(ke_registry *registry, const char *path);
// Watches a path that need not exist yet. No search by name finds it.
ke_watched *ke_add_watched(ke_registry *registry, const ke_root *root, const char *path,
                           const char *key);
// NULL unless it is a file or folder within the root.
ke_watched *ke_watch_path(ke_registry *registry, const ke_root *root, const char *path,
                          const char *key);
// The entry of the folder with this name in any case, as a new path, or NULL. So may `nearest` be.
char *ke_find_entry(const char *folder, const char *name, ke_nearest *nearest);
// Zero too for a link that leads out of its root.
ke_stamp ke_stamp_of(const ke_watched *watched);
// Watches what the folder holds and is not watched yet, in depth.
void ke_search_folder(ke_registry *registry, const ke_watched *folder);
// Reads a .uc or .ini file. NULL for any other, and after an error.
ke_class_file *ke_read_source(ke_registry *registry, const ke_watched *watched);
// Adds one .uc or .ini file as a mod of its own.
bool ke_registry_add_file(ke_registry *registry, const char *path);
