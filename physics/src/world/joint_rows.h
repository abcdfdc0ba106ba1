// Keeps each joint's rows and brief in step with its def.
#pragma once

#include "world/state.h"

#define KP_FOR_ROWS(row, world, joint)                                                             \
    for (kp_row * (row) = (world)->rows.items + (world)->joint_briefs.items[joint].first_row,      \
                  *end_ = (row) + (world)->joint_briefs.items[joint].row_count;                    \
         (row) < end_; (row)++)

// Room for the rows of one more joint.
bool kp_reserve_rows(kp_world *world);
// Needs that room if the count of its rows changes.
void kp_describe_joint(kp_world *world, int index);
void kp_release_rows(kp_world *world, int index);
void kp_forget_impulses(kp_world *world, int index);
// Compliance turns locks into springs. False, with nothing changed, when memory has run out.
bool kp_set_joint_compliance(kp_world *world, float compliance);
