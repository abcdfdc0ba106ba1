// The values of --watch: the table on standard output, and the plot.
#pragma once

#include "plot.h"
#include "program.h"

#include <karmic/engine/text.h>

typedef struct kg_watch {
    kg_session *session;
    ke_level *level;
    uint64_t first_tick;
    uint64_t rows; // printed so far
    bool *found;   // for each path, whether its actor has ever existed
    bool to_terminal;
    kg_plot *plot;
    ke_text row;
} kg_watch;

// Checks the paths whose actors exist, and prints the header. End it whether or not this succeeds.
bool kg_watch_start(kg_watch *watch, kg_session *session, ke_level *level, uint64_t last_tick);
// Call it once for each tick, and with `last` for the one that ends the run. False after an error.
bool kg_watch_sample(kg_watch *watch, bool last);
// Warns of paths that never had an actor, and writes the plot.
bool kg_watch_report(kg_watch *watch);
void kg_watch_end(kg_watch *watch);
