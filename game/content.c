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

// Looks in `folder` for `name`, with or without `ending`, and lists the names that it passed over.
static char *search(const char *folder, const char *name, const char *ending, ke_text *others) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    char *found = NULL;
    for (int i = 0; i < count; i++) {
        const char *file = entries[i]->d_name;
        if (!found && file[0] != '.' && ke_ends_with(file, ending)) {
            ke_span stem = {file, strlen(file) - strlen(ending)};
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

static char *find_shipped(const char *content, const char *subfolder, const char *ending,
                          const char *kind, const char *name, ke_log *log) {
    // Anything with a slash is a path, and whoever opens it says best what is wrong with it.
    if (strchr(name, '/')) {
        return ke_copy_string(name);
    }
    bool exists = access(name, F_OK) == 0, wants_file = *ending;
    if (exists && ke_is_folder(name) != wants_file) {
        return ke_copy_string(name);
    }
    ke_text others = {0};
    char *folder = content ? ke_format("%s/%s", content, subfolder) : NULL;
    char *found = folder ? search(folder, name, ending, &others) : NULL;
    if (!found && exists) {
        found = ke_copy_string(name);
    } else if (!found) {
        ke_error(log, ke_at(name, 0), "there is no such %s, and no shipped %s of that name%s%s",
                 wants_file ? "file" : "folder", kind, others.length ? "; those are " : "",
                 ke_text_string(&others));
    }
    free(folder);
    ke_text_free(&others);
    return found;
}

char *kg_find_map(const char *content, const char *name, ke_log *log) {
    return find_shipped(content, "Maps", ".t3d", "map", name, log);
}

char *kg_find_mod(const char *content, const char *name, ke_log *log) {
    return find_shipped(content, "Mods", "", "mod", name, log);
}
