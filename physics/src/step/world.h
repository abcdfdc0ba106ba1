// What saving and restoring need of the making of a world.
#pragma once

#include "world/state.h"

extern const kp_field kp_world_settings_fields[];

// Frees what the world holds, except its threads and solver.
void kp_release_contents(kp_world *world);
