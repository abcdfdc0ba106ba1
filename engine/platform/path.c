// Paths, folders, and where this system keeps things.
#include "platform/internal.h"

#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>

char *ke_concatenate(const char *a, const char *b, const char *c) {
    size_t size = strlen(a) + strlen(b) + strlen(c) + 1;
    char *whole = ke_alloc(size, 1);
    snprintf(whole, size, "%s%s%s", a, b, c);
    return whole;
}

bool ke_is_absolute(const char *path) {
    return path[0] == '/';
}

char *ke_real_path(const char *path) {
    return realpath(path, NULL);
}

char *ke_folder_of(const char *path) {
    char *scratch = ke_copy_string(path), *folder = ke_copy_string(dirname(scratch));
    free(scratch);
    return folder;
}

bool ke_is_within(const char *path, const char *real_folder) {
    char *real = ke_real_path(path);
    size_t length = strlen(real_folder);
    bool within = real && strncmp(real, real_folder, length) == 0 &&
                  (real[length] == '/' || !real[length] || length == 1);
    free(real);
    return within;
}

bool ke_visit_folder(const char *path, ke_name_visitor *visit, void *context) {
    DIR *folder = opendir(path);
    if (!folder) {
        if (errno == ENOMEM) {
            ke_out_of_memory();
        }
        return false;
    }
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            visit(context, entry->d_name);
        }
    }
    closedir(folder);
    return true;
}

int ke_make_folder(const char *path, bool is_private) {
    int failure = mkdir(path, is_private ? 0700 : 0777) == 0 ? 0 : errno;
    return failure && ke_is_folder(path) ? 0 : failure;
}

// By the XDG rules, which pass over a variable that holds a relative path.
char *ke_user_path(ke_user_folder folder, const char *name) {
    static const struct {
        const char *variable, *in_home;
    } places[] = {[KE_USER_HOME] = {NULL, "/"},
                  [KE_USER_CONFIG] = {"XDG_CONFIG_HOME", "/.config/karmic/"},
                  [KE_USER_DATA] = {"XDG_DATA_HOME", "/.local/share/karmic/"}};
    const char *base = places[folder].variable ? getenv(places[folder].variable) : NULL;
    if (base && ke_is_absolute(base)) {
        return ke_concatenate(base, "/karmic/", name);
    }
    const char *home = getenv("HOME");
    return home && *home ? ke_concatenate(home, places[folder].in_home, name) : NULL;
}

char *ke_program_path(void) {
    return ke_real_path("/proc/self/exe");
}

char *ke_system_font_path(const char *name) {
    static const char *const folders[] = {
        "/usr/share/fonts/truetype/dejavu/", "/usr/share/fonts/dejavu-sans-fonts/",
        "/usr/share/fonts/dejavu/",          "/usr/share/fonts/TTF/",
        "/usr/local/share/fonts/dejavu/",    NULL};
    for (const char *const *folder = folders; *folder; folder++) {
        char *path = ke_concatenate(*folder, name, ".ttf");
        if (ke_is_file(path)) {
            return path;
        }
        free(path);
    }
    return NULL;
}
