#include "content.h"

#include "core/file.h"
#include "core/memory.h"

#include <dirent.h>
#include <unistd.h>

char *kg_find_content(void) {
    const char *chosen = getenv("KARMIC_CONTENT");
    if (chosen && *chosen) {
        return ke_copy_string(chosen);
    }
    char *program = realpath("/proc/self/exe", NULL);
    if (!program) {
        return NULL;
    }
    int folder_length = (int)(strrchr(program, '/') - program);
    char *beside = ke_format("%.*s/../share/karmic", folder_length, program);
    char *content = realpath(beside, NULL);
    free(beside);
    free(program);
    return content;
}

// Looks in `folder` for `name`, with or without its ending, and lists the maps that it passed over.
static char *search(const char *folder, const char *name, ke_text *others) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    char *found = NULL;
    for (int i = 0; i < count; i++) {
        const char *file = entries[i]->d_name;
        if (!found && ke_ends_with(file, ".t3d")) {
            ke_span stem = {file, strlen(file) - strlen(".t3d")};
            if (ke_span_is(stem, name) || ke_same_text(file, name)) {
                found = ke_format("%s/%s", folder, file);
            } else {
                ke_text_printf(others, "%s%.*s", others->length ? ", " : "", KE_SHOW(stem));
            }
        }
        free(entries[i]);
    }
    free(entries);
    return found;
}

char *kg_find_map(const char *content, const char *name, ke_log *log) {
    // Whoever opens a path says best what is wrong with it.
    if (!content || strchr(name, '/') || ke_is_file(name)) {
        return ke_copy_string(name);
    }
    ke_text others = {0};
    char *folder = ke_format("%s/Maps", content), *found = search(folder, name, &others);
    if (!found && access(name, F_OK) == 0) {
        found = ke_copy_string(name);
    } else if (!found) {
        ke_error(log, ke_at(name, 0), "there is no such file, and no shipped map of that name%s%s",
                 others.length ? "; those are " : "", ke_text_string(&others));
    }
    free(folder);
    ke_text_free(&others);
    return found;
}
