// The game as a whole. Only play.c draws or works the window; the rest runs without one.
#pragma once

#include "catalog.h"
#include "play/console.h"
#include "play/input.h"
#include "play/levels.h"
#include "play/pages.h"
#include "play/view.h"
#include "program.h"

struct kg_game {
    kg_session *session;
    const kg_level_source *source; // NULL unless another program is the host
    ke_log terminal;               // where the session's messages went before the game had them too
    kg_settings settings, saved_settings;
    bool wrote_settings; // so the next reload is of our own doing
    kg_catalog catalog;
    bool quitting, closed, failed;

    kg_playing playing;
    kg_view view;
    kg_input input;
    kg_menus menus;
    kg_console console;
};

// From now on the session's messages reach the HUD and the console too. End it either way.
void kg_begin_game(kg_game *game, kg_session *session, const kg_level_source *source);
void kg_end_game(kg_game *game);
// One frame's worth of everything but input and drawing.
void kg_update_game(kg_game *game, float seconds);
// To the player, the console and the terminal.
void kg_tell(kg_game *game, const char *format, ...) KE_PRINTF(2);
bool kg_is_paused(const kg_game *game);
bool kg_is_replaying(const kg_game *game);
// Whether the keys and the mouse are the player's, and not a menu's or the console's.
bool kg_has_control(const kg_game *game);
void kg_keep_settings(kg_game *game);
