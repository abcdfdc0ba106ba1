// The commands of --at and --script, in the order that they run.
#pragma once

#include "program.h"

typedef struct kg_timed_command {
    uint64_t tick;
    int order; // as given
    char *line;
    char *label; // stands for the file in messages
    int line_number;
} kg_timed_command;

typedef struct kg_schedule {
    KE_ARRAY(kg_timed_command) commands;
    int next;
} kg_schedule;

// The tick nearest to a time.
uint64_t kg_tick_at(double seconds);
// Reads the scripts. Free the schedule whether or not it succeeds.
bool kg_schedule_load(kg_schedule *schedule, kg_session *session);
// Leaves out, with a warning, the commands that lie outside a run.
void kg_schedule_limit(kg_schedule *schedule, uint64_t first, uint64_t last, ke_log *log);
// Runs the commands of the level's present tick, and stops at one that fails.
bool kg_schedule_run(kg_schedule *schedule, ke_level *level);
void kg_schedule_free(kg_schedule *schedule);
