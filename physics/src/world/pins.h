// A point that a joint pins to the other body cannot move into it, and needs no contact. One there
// would only fight the joint, over rounding, with a lever so short that any torque could be held.
#pragma once

#include "world/patches.h"

// `joined` says that a joint between the two lets them collide.
bool kp_has_pin(const kp_world *world, const int bodies[2], bool joined);
// Takes such points out of a collision that was found at that pose.
void kp_drop_pinned_points(const kp_encounter *pair, kp_pose b_in_a, kp_collision *collision);
bool kp_moves_frames(const kp_joint_def *before, const kp_joint_def *after);
bool kp_moves_pin(const kp_joint_def *before, const kp_joint_def *after);
// After a joint is made, moved or lost: has its bodies' patches made afresh.
void kp_review_pins(kp_world *world, const kp_joint *joint);
