// Playing a level in a window that another program owns, as the editor does.
#pragma once

#include "play/display.h"
#include "program.h"

typedef struct kg_level_source {
    const char *name; // of the map, for its screenshots and its quick save
    // Makes the level with `def`, at the start and for each restart. The game closes it. It reports
    // a failure and returns NULL.
    ke_level *(*open)(void *context, const ke_level_def *def);
    void *context;
} kg_level_source;

typedef enum kg_play_end {
    KG_PLAY_LEFT,   // by the pause menu
    KG_PLAY_CLOSED, // the user closed the window, or sent SIGINT or SIGTERM after
                    // ke_defer_interrupt
    KG_PLAY_FAILED, // and the session's log says why
} kg_play_end;

// Returns when the user leaves. There is no start menu and no next level. The player is the level's
// own, or else is spawned at its PlayerStart. The mouse is free afterwards and text input is off;
// the renderer's walls are the played level's. It polls the registry, so defaults may have changed.
kg_play_end kg_play_level(kg_session *session, const kg_display *display,
                          const kg_level_source *source);
