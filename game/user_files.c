#include "user_files.h"

#include "core/file.h"
#include "core/memory.h"

#include <errno.h>
#include <sys/stat.h>

// The rules say to pass over a variable that holds a relative path.
static char *path_under(const char *variable, const char *in_home, const char *name) {
    const char *base = getenv(variable), *home = getenv("HOME");
    return base && *base == '/' ? ke_format("%s/karmic/%s", base, name)
           : home && *home      ? ke_format("%s/%s/karmic/%s", home, in_home, name)
                                : NULL;
}

char *kg_settings_path(ke_log *log) {
    char *path = path_under("XDG_CONFIG_HOME", ".config", "Karmic.ini");
    if (!path) {
        ke_error(log, ke_at(NULL, 0), "there is nowhere to save settings; set HOME");
    }
    return path;
}

char *kg_data_path(const char *name) {
    char *path = path_under("XDG_DATA_HOME", ".local/share", name);
    return path ? path : ke_format("./%s", name);
}

bool kg_make_folders(const char *path, ke_log *log) {
    char *folder = ke_copy_string(path);
    bool made = true;
    for (char *slash = strchr(folder + 1, '/'); slash && made; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        made = ke_is_folder(folder) || mkdir(folder, 0700) == 0;
        if (!made) {
            ke_error(log, ke_at(folder, 0), "cannot make the folder: %s", strerror(errno));
        }
        *slash = '/';
    }
    free(folder);
    return made;
}
