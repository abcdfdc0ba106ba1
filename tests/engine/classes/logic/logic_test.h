#pragma once

#include "engine/karma/scene.h"

#include <karmic/engine/level.h>

// Does nothing with the events that it gets, so that a test can count them.
#define LISTENER(name) "Trigger " name " Tag=" name " bCollideActors=False\n"
// Touches and can be placed at will.
#define TOKEN(name, place) "KActor " name CUBE "KParams.KActorGravScale=0 Location=(" place ")\n"

// Runs on, and fails unless a game saved now and continued ends with the same bits.
void assert_survives_a_save(scene *s, float seconds);

int run_mover_tests(void);
int run_script_tests(void);
int run_trigger_tests(void);
int run_volume_tests(void);
