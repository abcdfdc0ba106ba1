// From real time to fixed ticks.
#include "level/internal.h"

// Of a tick. A frame of 1/60 s is one tick, even if its length was rounded to a float.
static const double tolerance = 1e-6;

void ke_accumulate(ke_tick_accumulator *due, double seconds, int most_ticks) {
    due->ticks -= due->ticks > 1 ? floor(due->ticks) : 0;
    if (seconds > 0) {
        due->ticks += fmin(seconds * KE_TICKS_PER_SECOND, most_ticks);
    }
}

bool ke_take_tick(ke_tick_accumulator *due) {
    bool is_due = due->ticks >= 1 - tolerance;
    due->ticks -= is_due;
    return is_due;
}

float ke_tick_blend(const ke_tick_accumulator *due) {
    return (float)fmin(fmax(due->ticks, 0), 1);
}

float ke_level_advance(ke_level *level, double seconds) {
    ke_accumulate(&level->due, seconds, KE_TICKS_PER_SECOND / 4);
    while (ke_take_tick(&level->due)) {
        ke_level_tick(level);
    }
    return ke_tick_blend(&level->due);
}
