// Moving bodies by hand, and the calls that wait for the end of a step.
#pragma once

#include "karma/layer.h"

// manual_move.c
// Before a step: gives up steering a body that has taken too long or is too far off.
void ke_review_corrector(ke_actor *actor);
void ke_run_corrector(ke_actor *actor, float seconds);
// Notes how the body stands, and puts it back so.
void ke_mark_reset_state(ke_actor *actor);
void ke_reset_body(ke_actor *actor);

// substep.c
// Sets or removes the world's callback, as the scripted actors need.
void ke_choose_substep_callback(ke_karma *karma);
// In a substep, keeps the call for later and returns true.
bool ke_defer(ke_karma *karma, ke_deferred call);
void ke_run_deferred(ke_karma *karma);
