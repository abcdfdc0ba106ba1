// What a level's UnrealScript costs.
#pragma once

#include <karmic/engine/level.h>

typedef struct ke_script_cost {
    char name[64];  // "Turret.Tick"; empty past the last
    double seconds; // with all that it called
} ke_script_cost;

// The costliest events and state code since the last call, the costliest first. They are measured
// only for two seconds of ticks after a call, so the first gives none. It changes no result.
KE_API void ke_take_script_costs(ke_level *level, ke_script_cost *costs, int capacity);
