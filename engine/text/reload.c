// Live reload. A change is taken up whole or not at all.
#include "text/watched.h"

#include <time.h>

enum {
    LEAST_PER_POLL = 128
};

// A big tree is looked at a slice at a time, all of it within this many seconds.
static const double sweep_time = 0.3;

static int slice_size(ke_folders *folders) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    double now = (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
    double share = fmin(1, (now - folders->last_poll) / sweep_time);
    folders->last_poll = now;
    return (int)fmin(folders->watched.count, LEAST_PER_POLL + share * folders->watched.count);
}

typedef KE_ARRAY(ke_watched *) watched_list;

static bool has_news(const ke_watched *watched) {
    return watched->pending || watched->pending_removal;
}

static void read_again(ke_registry *registry, ke_watched *watched, watched_list *fresh) {
    ke_class_file_free(watched->pending);
    watched->pending = NULL;
    // The class of a deleted file stays, since actors may be using it.
    watched->pending_removal = watched->file.missing && watched->source && watched->source->is_ini;
    if (!watched->file.missing && watched->root->order >= 0) {
        watched->pending = ke_read_source(registry, watched);
    }
    if (has_news(watched)) {
        ke_array_push(fresh, watched);
    }
}

static void look_again(ke_registry *registry, ke_watched *watched, watched_list *fresh) {
    ke_folders *folders = registry->folders;
    ke_stamp stamp = ke_stamp_of(watched);
    if (memcmp(&stamp, &watched->stamp, sizeof stamp) == 0) {
        return;
    }
    watched->stamp = stamp;
    watched->file.revision++;
    watched->file.missing = !stamp.inode;
    int known = folders->watched.count;
    if (!watched->is_folder) {
        read_again(registry, watched, fresh);
    } else if (!watched->file.missing) {
        ke_search_folder(registry, watched);
    }
    for (int i = known; i < folders->watched.count; i++) {
        read_again(registry, folders->watched.items[i], fresh);
    }
}

static void remove_source(ke_registry *registry, const ke_class_file *source) {
    for (int i = 0; i < registry->sources.count; i++) {
        if (registry->sources.items[i] == source) {
            ke_array_remove(&registry->sources, i);
            return;
        }
    }
}

// Doing it again undoes it.
static void swap_sources(ke_registry *registry, ke_watched **changed, int count) {
    for (int i = 0; i < count; i++) {
        ke_class_file *old = changed[i]->source;
        changed[i]->source = changed[i]->pending;
        changed[i]->pending = old;
        remove_source(registry, old);
        if (changed[i]->source) {
            ke_registry_add_source(registry, changed[i]->source);
        }
    }
    registry->stale = false;
}

static bool report_new_problems(const ke_generation *generation, ke_log *log) {
    bool any = false;
    for (int i = 0; i < generation->problems.entries.count; i++) {
        const ke_digest_entry *entry = generation->problems.entries.items[i];
        const ke_digest_entry *old =
            ke_dictionary_get(&generation->older->problems.by_cause, ke_span_of(entry->cause));
        if (entry->severity != KE_NOTE && (!old || old->count < entry->count)) {
            ke_error(log, entry->place, "%s%s", entry->cause, entry->hint);
            any = true;
        }
    }
    return any;
}

// An object's struct cannot change while it lives.
static bool report_lost_classes(const ke_generation *generation, ke_log *log) {
    bool any = false;
    for (int i = 0; i < generation->older->layouts.count; i++) {
        const ke_layout *old = generation->older->layouts.items[i];
        if (old->cls->objects && old->native != generation->layouts.items[i]->native) {
            ke_error(log, ke_at(NULL, 0),
                     "class %s is in use, so it has to stay a kind of %s until the game restarts",
                     old->cls->name, old->native->name);
            any = true;
        }
    }
    return any;
}

static bool take_up(ke_registry *registry, ke_watched **changed, int count, ke_log *log) {
    swap_sources(registry, changed, count);
    ke_link(registry);
    if (report_new_problems(registry->generation, log) ||
        report_lost_classes(registry->generation, log)) {
        ke_unlink(registry);
        swap_sources(registry, changed, count);
        return false;
    }
    for (int i = 0; i < count; i++) {
        ke_class_file_free(changed[i]->pending);
        changed[i]->pending = NULL;
        changed[i]->pending_removal = false;
    }
    return true;
}

// Files that were refused wait for the next change, which may be the other half of theirs. If they
// fail again, they do not hold up the files that were just saved.
static bool take_up_all(ke_registry *registry, ke_watched **fresh, int fresh_count) {
    watched_list all = {0};
    for (int i = 0; i < registry->folders->watched.count; i++) {
        if (has_news(registry->folders->watched.items[i])) {
            ke_array_push(&all, registry->folders->watched.items[i]);
        }
    }
    bool ok = (all.count > fresh_count && take_up(registry, all.items, all.count, NULL)) ||
              take_up(registry, fresh, fresh_count, registry->log);
    ke_array_free(&all);
    if (!ok) {
        ke_note(registry->log, ke_at(fresh[0]->file.path, 0), "the last good version stays in use");
    }
    return ok;
}

bool ke_registry_poll(ke_registry *registry) {
    ke_folders *folders = ke_folders_of(registry);
    ke_registry_update(registry);
    ke_free_generations(registry, false);
    watched_list fresh = {0};
    int count = folders->watched.count;
    for (int left = slice_size(folders); left > 0; left--) {
        folders->cursor = (folders->cursor + 1) % count;
        look_again(registry, folders->watched.items[folders->cursor], &fresh);
    }
    bool changed = fresh.count && take_up_all(registry, fresh.items, fresh.count);
    ke_array_free(&fresh);
    return changed;
}
