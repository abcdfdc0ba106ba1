// Running the level backwards while a key is held.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct kg_game kg_game;

typedef struct kg_rewind {
    bool active;
    uint64_t from, tick;  // where it began, and what is shown
    uint64_t exact_tick;  // the last at which the level was made afresh
    bool misses_actors;   // that were there at `tick`
    float seconds, ticks; // for which it has run; due and not yet shown
} kg_rewind;

void kg_start_rewind(kg_game *game);
void kg_update_rewind(kg_game *game, float seconds);
// Makes the level what it was at the tick that is shown. Does nothing unless it is rewinding.
void kg_finish_rewind(kg_game *game);
