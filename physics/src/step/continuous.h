// The narrow phase stops a fast body on the path that it was expected to take. This catches one
// that the solve sent some other way.
#pragma once

#include "world/state.h"

// Whether it left its expected path by enough to matter. Safe on any thread.
bool kp_has_strayed(const kp_world *world, int slot);
// Takes back the part of its step that lies beyond the first thing it would have passed into.
void kp_sweep_stray(kp_world *world, int slot);
