// The user's own files. The caller frees each path.
#pragma once

#include <karmic/engine/log.h>

// Karmic.ini in the config folder. If the user has no home, it reports that and gives NULL.
char *kg_settings_path(ke_log *log);
// A path in the data folder, such as Saves/Rally.save. With no home it is in the working folder.
char *kg_data_path(const char *name);
// Makes the folders that lead to a file. Reports a failure; `log` may be NULL.
bool kg_make_folders(const char *path, ke_log *log);
