// The level that is being played, and going from one to another.
#pragma once

#include "play/rewind.h"

#include <karmic/engine/history.h>

typedef struct kg_playing {
    ke_level *level;
    char *map;       // its path, or the source's name
    bool backdrop;   // it only runs behind the start menu
    bool quiet;      // its messages and sounds are dropped
    bool has_replay; // --replay is for this map
    bool records;    // the game got under way, so the --record file is to be written
    bool won, has_quick_save;
    double won_at;
    float age; // seconds since it was opened
    ke_tick_accumulator due;
    ke_history *history;
    kg_rewind rewind;
} kg_playing;

// Where one of these fails it says why, and the level that was there goes on.

ke_level_def kg_level_def(kg_game *game);
// `path` is of a map or a saved game. It is the source's name, if there is a source.
bool kg_play_map(kg_game *game, const char *path);
bool kg_show_backdrop(kg_game *game, const char *path);
// Opens the start menu over a level.
bool kg_go_to_start(kg_game *game);
void kg_play_next(kg_game *game);
void kg_quick_save(kg_game *game);
void kg_quick_load(kg_game *game);
bool kg_set_mod(kg_game *game, int mod, bool on);
// Closes the level that was there.
void kg_swap_level(kg_game *game, ke_level *level);
// Writes the --record file, if a level is being played.
void kg_keep_recording(kg_game *game);
// A player who has fallen out of the world starts again. False if none can be made.
bool kg_provide_player(kg_game *game);
void kg_look_as_player(kg_game *game);
