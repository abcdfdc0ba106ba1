// Wakes whole islands as a step begins, and puts them to sleep as it ends.
#pragma once

#include "world/state.h"

// Wakes the sleeping partners of awake joints.
bool kp_wake_across_joints(kp_world *world);
// Puts to sleep each island in which everything has been still for long.
void kp_rest_islands(kp_world *world);
