// Lays out a batch's nodes, each with room for what any of its mechanisms has in that place.
#pragma once

#include "solver/plan.h"

// The nodes are in the order of elimination: anchors, the trees from their leaves, and the core.
// False when memory has run out.
bool kp_lay_out_batch(const kp_allocator *allocator, kp_plan *plan, kp_batch *batch);
