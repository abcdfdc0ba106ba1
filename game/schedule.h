// The commands of --at and --script, in the order that they run.
#pragma once

#include "program.h"
#include <karmic/engine/stream.h>

typedef struct kg_schedule {
    ke_stream commands;
    int next;
} kg_schedule;

// The tick nearest to a time.
uint64_t kg_tick_at(double seconds);
// Reads the scripts. Free the commands whether or not it succeeds.
bool kg_schedule_load(kg_schedule *schedule, kg_session *session);
// Leaves out, with a warning, the commands that lie outside a run.
void kg_schedule_limit(kg_schedule *schedule, uint64_t first, uint64_t last, ke_log *log);
