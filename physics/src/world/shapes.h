// The world's table of shapes.
#pragma once

#include "world/lookup.h"
#include "world/state.h"

// Gives a body the shape in a slot, or KP_NONE, and lets go of the one it had.
void kp_use_shape(kp_world *world, kp_body *body, int shape_index);
