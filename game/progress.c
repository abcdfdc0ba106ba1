#include "progress.h"

#include <karmic/engine/level.h>

#include <stdio.h>

kg_progress kg_progress_start(uint64_t total) {
    double started = ke_clock();
    return (kg_progress){total, started, started + 1, ke_is_terminal(stderr), false};
}

void kg_progress_update(kg_progress *progress, uint64_t done) {
    if (!progress->enabled || done == 0) {
        return;
    }
    double time = ke_clock();
    if (time < progress->next_update) {
        return;
    }
    double share = (double)done / (double)progress->total;
    fprintf(stderr, "\r%.1f of %.1f s (%.0f %%), about %.0f s left\033[K",
            (double)done / KE_TICKS_PER_SECOND, (double)progress->total / KE_TICKS_PER_SECOND,
            share * 100, (time - progress->started) * (1 - share) / share);
    progress->next_update = time + 0.2;
    progress->visible = true;
}

void kg_progress_clear(kg_progress *progress) {
    if (progress->visible) {
        fputs("\r\033[K", stderr);
        progress->visible = false;
    }
}
