// A constraint, drawn from the definition that the solver gets.
#pragma once

#include "view/handle.h"

#include <karmic/physics/joint.h>

typedef struct ed_joint {
    const ke_actor *actor;
    kp_joint_def def;
    // Each pair has the first actor's and then the second's, in UU.
    kp_pose frames[2];
    int mover;     // which of them is drawn as going round the other
    float sense;   // -1 if the solver measures the other from the mover
    kp_vec3 reach; // from the mover's frame to the middle of its actor, in that frame
    kp_vec3 turns; // the solver's angles, which count whole turns; zero in a level at rest
} ed_joint;

// Of a running level, or of one that has not started. False if the actor is no working constraint.
bool ed_view_joint(ke_actor *actor, ed_joint *joint);
// Its frames, its actors, its limits and its targets.
void ed_draw_joint(const ed_draw_context *drawing, const ed_joint *joint);
// Only the lines to its actors, and its axis or rope.
void ed_draw_joint_briefly(const ed_draw_context *drawing, const ed_joint *joint, uint32_t color);
