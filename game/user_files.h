// The user's own files. The caller frees each path.
#pragma once

#include <karmic/engine/log.h>
#include <karmic/game/tool.h>

// Karmic.ini in the config folder. If the user has no home, it reports that and gives NULL.
char *kg_settings_path(ke_log *log);
