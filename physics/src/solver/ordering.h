// Orders the nodes of a mechanism's core so that its factor stays sparse.
#pragma once

#include "solver/plan.h"

typedef struct kp_core_cost {
    float products; // multiplications in one factor
    float rows;
} kp_core_cost;

// Also sets each node's `earliest`. False when memory has run out.
bool kp_order_core(const kp_allocator *allocator, kp_plan *plan, const kp_mechanism *mechanism,
                   kp_core_cost *cost);
