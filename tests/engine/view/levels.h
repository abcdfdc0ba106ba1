// Small levels written in a test.
#pragma once

#include "support/check.h"

#include <karmic/engine/level.h>

#include <stdio.h>

#define ACTOR(cls, name, lines) "Begin Actor Class=" cls " Name=" name "\n" lines "End Actor\n"
#define BOX "StaticMesh=StaticMesh'Shapes.Box'\n"
// An awake box of this many kg.
#define BODY(name, mass, lines)                                                                    \
    ACTOR("KActor", name,                                                                          \
          BOX "Begin Object Class=KarmaParams Name=P" name "\nKStartEnabled=True\nKMass=" mass     \
              "\nEnd Object\nKParams=KarmaParams'P" name "'\n" lines)

static inline ke_level *open_level(ke_registry *registry, const char *actors,
                                   const ke_level_def *def) {
    char text[8192];
    int length = snprintf(text, sizeof text, "Begin Map\n%sEnd Map\n", actors);
    ke_level *level = ke_level_open_text(registry, "test.t3d", text, (size_t)length, def);
    require(level);
    return level;
}

static inline void run(ke_level *level, int ticks) {
    for (int i = 0; i < ticks; i++) {
        ke_level_tick(level);
    }
}

static inline void command(ke_level *level, const char *line) {
    require(ke_level_command(level, line, KE_FROM_USER));
}
