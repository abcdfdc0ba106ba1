// Chooses the order in which a system's unknowns are eliminated, and lays out its factor.
#pragma once

#include "solver/plan.h"

typedef enum kp_order_result {
    KP_ORDERED,
    KP_TOO_COSTLY,
    KP_ORDER_NO_MEMORY,
} kp_order_result;

// Adds a system of the listed bonds to the mechanism, which is the plan's last. `lists` is one
// zero for each member, and is left so.
kp_order_result kp_order_system(const kp_allocator *allocator, kp_plan *plan,
                                kp_mechanism *mechanism, const int *bonds, int count, int *lists,
                                bool capped);
