// What there is to play, as the files have it: the shipped maps, the mods and their maps, and which
// of them the user has won.
#pragma once

#include "program.h"

#include <karmic/engine/goal.h>

typedef struct kg_map_entry {
    char *path;
    char *name; // the file's without its ending, after "Mod." if it is a mod's
    ke_briefing *briefing;
    int mod;             // -1 for a shipped map
    double best_seconds; // negative until it is won
} kg_map_entry;

typedef struct kg_mod_entry {
    char *name, *path;
    char *listed_as; // in [Karmic.Mods]
    char *about;     // the comment that its first file starts with
    bool on;
    bool fixed; // by --mod, which the menu cannot undo
} kg_mod_entry;

typedef struct kg_catalog {
    KE_ARRAY(kg_map_entry) maps; // each kind in its order
    KE_ARRAY(kg_mod_entry) mods;
} kg_catalog;

kg_catalog kg_read_catalog(kg_session *session);
void kg_free_catalog(kg_catalog *catalog);
// The entry for the file at `path`, or NULL.
kg_map_entry *kg_find_entry(const kg_catalog *catalog, const char *path);
// The first shipped puzzle not yet won, or else the first map. NULL if there is no map.
const kg_map_entry *kg_next_to_play(const kg_catalog *catalog);
const char *kg_entry_title(const kg_map_entry *entry);

// These write the user's files, and report a failure.
bool kg_note_win(kg_map_entry *entry, double seconds, ke_log *log);
// It takes effect in the next registry that is made.
bool kg_switch_mod(kg_mod_entry *mod, bool on, ke_log *log);
