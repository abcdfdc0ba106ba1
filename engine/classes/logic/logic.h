// What the logic classes share.
#pragma once

#include "level/services.h"

#include <karmic/engine/containers.h>
#include <karmic/engine/level.h>
#include <karmic/engine/registry.h>

extern const ke_class_def ke_triggers_class, ke_mover_class;

// Times that differ by less than this are the same time, but for rounding.
#define KE_TIME_NOISE 1e-5

bool ke_is_pawn(const ke_actor *actor);
bool ke_is_player_pawn(const ke_actor *actor);
bool ke_is_mover(const ke_actor *actor);
// Whom to name as the cause of what `other` sets off. `other` may be NULL.
ke_actor *ke_instigator_of(ke_actor *other);

// Waits in a series are counted from when the last one was due, not from the tick on which it
// ended, so that rounding to ticks does not add up. Moves `clock` on, and sets the timer for then.
void ke_wait_from(ke_actor *actor, double *clock, float seconds);
