// Random commands, made from the property tables, so that a new class or property is covered too.
#pragma once

#include <karmic/engine/level.h>

// The actors that come and go are called A0, A1 and so on.
enum {
    SLOTS = 20
};

// Each returns a line of the command language, which the caller frees. It may well be refused.
char *random_command(uint32_t *seed, const ke_level *level);
char *random_setting(uint32_t *seed, const ke_actor *actor);

int random_below(uint32_t *seed, int count);
