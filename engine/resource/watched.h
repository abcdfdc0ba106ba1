// The inside of the index of files, shared by the search, the mods and the live reload.
#pragma once

#include "resource/folders.h"

#include <karmic/engine/file.h>

// Tells one version of a file from another. All zero for one that is not there.
typedef struct ke_stamp {
    int64_t modified, size, inode;
} ke_stamp;

typedef struct ke_root {
    const char *path, *real_path;
    int order;       // later ones win
    bool skips_mods; // the game's own folder
} ke_root;

// A file or a folder.
typedef struct ke_watched {
    ke_resource file;
    int index; // in the list of all that is watched
    const ke_root *root;
    const char *key; // its path from the root's own name on
    bool is_folder;
    ke_stamp stamp;
    struct ke_watched *same_name; // the last one found before it with its name
} ke_watched;

struct ke_folders {
    KE_ARRAY(ke_watched *) watched, files;
    KE_ARRAY(const ke_root *) roots, asset_roots;
    ke_dictionary by_name;
    ke_map by_path; // by its hash
    const char *content;
    int next_order, cursor;
    double last_poll;
    ke_arena arena;
};

// What a file at that key is a resource of.
ke_resource_id ke_identify_file(ke_arena *arena, const char *key);
ke_root *ke_new_root(ke_folders *folders, const char *path);
// Watches a path that need not exist yet. No search by name finds it.
ke_watched *ke_add_watched(ke_folders *folders, const ke_root *root, const char *path,
                           const char *key);
// NULL unless it is a file or folder within the root.
ke_watched *ke_watch_path(ke_folders *folders, const ke_root *root, const char *path,
                          const char *key);
// The entry of the folder with this name in any case, as a new path, or NULL. So may `nearest` be.
char *ke_find_entry(const char *folder, const char *name, ke_nearest *nearest);
// Zero too for a link that leads out of its root.
ke_stamp ke_stamp_of(const ke_watched *watched);
// Watches what the folder holds and is not watched yet, in depth.
void ke_search_folder(ke_folders *folders, const ke_watched *folder);

// Looks at the next few files and folders, and calls `changed` for each file that has changed,
// appeared or gone.
typedef void ke_change_visitor(void *context, const ke_watched *watched);
void ke_poll_folders(ke_folders *folders, ke_change_visitor *changed, void *context);
