// One line on a terminal that says how far a long run has come.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct kg_progress {
    uint64_t total; // ticks
    double started, next_update;
    bool enabled, visible;
} kg_progress;

// It stays silent for the first second, and always unless standard error is a terminal.
kg_progress kg_progress_start(uint64_t total);
void kg_progress_update(kg_progress *progress, uint64_t done);
// Takes the line away, so that other text can be printed.
void kg_progress_clear(kg_progress *progress);
