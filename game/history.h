// A level's recent past. A saved game is kept in memory now and then, with the input of every tick,
// so any tick can be had again bit for bit. A film of the poses shows the way back cheaply.
#pragma once

#include "film.h"

typedef struct kg_history kg_history;

// One tick, from the state that bears its number to the next.
typedef struct kg_tick_record {
    ke_input input;
    bool has_input;
    kg_film_frame film;
} kg_tick_record;

// It reaches `ticks` back, or less if that would need over `most_bytes`.
kg_history *kg_new_history(uint64_t ticks, size_t most_bytes);
void kg_free_history(kg_history *history);
void kg_clear_history(kg_history *history);

// In place of ke_level_tick. If the level came from kg_reopen, what followed its tick is forgotten.
void kg_tick_with_history(kg_history *history, ke_level *level);
// After anything but input has changed the level, as a command does.
void kg_note_change(kg_history *history);

// NULL for a tick that is too long ago, or has not been run.
const kg_tick_record *kg_tick_record_at(const kg_history *history, uint64_t tick);
// The level as it was at a tick that has a moment, or else NULL. `like` gives the registry and the
// name. The host hears the ticks that are run on the way, but the log does not.
ke_level *kg_reopen(const kg_history *history, uint64_t tick, const ke_level *like,
                    const ke_level_def *def);
// How many ticks kg_reopen would have to run.
uint64_t kg_ticks_to_reopen(const kg_history *history, uint64_t tick);

size_t kg_history_bytes(const kg_history *history);
// Whether one saved game would take over half of the memory, so that nothing is kept.
bool kg_is_too_large(const kg_history *history);
