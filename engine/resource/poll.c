// Notices changes by polling, which works on every system.
#include "resource/watched.h"

enum {
    LEAST_PER_POLL = 128
};

// A big tree is looked at a slice at a time, all of it within this many seconds.
static const double sweep_time = 0.3;

static int slice_size(ke_folders *folders) {
    double now = ke_clock();
    double share = fmin(1, (now - folders->last_poll) / sweep_time);
    folders->last_poll = now;
    return (int)fmin(folders->watched.count, LEAST_PER_POLL + share * folders->watched.count);
}

static void look_again(ke_folders *folders, ke_watched *watched, ke_change_visitor *changed,
                       void *context) {
    ke_stamp stamp = ke_stamp_of(watched);
    if (memcmp(&stamp, &watched->stamp, sizeof stamp) == 0) {
        return;
    }
    watched->stamp = stamp;
    watched->file.revision++;
    watched->file.missing = !stamp.inode;
    int known = folders->watched.count;
    if (!watched->is_folder) {
        changed(context, watched);
    } else if (!watched->file.missing) {
        ke_search_folder(folders, watched);
    }
    for (int i = known; i < folders->watched.count; i++) {
        changed(context, folders->watched.items[i]);
    }
}

void ke_poll_folders(ke_folders *folders, ke_change_visitor *changed, void *context) {
    int count = folders->watched.count;
    for (int left = slice_size(folders); left > 0; left--) {
        folders->cursor = (folders->cursor + 1) % count;
        look_again(folders, folders->watched.items[folders->cursor], changed, context);
    }
}
