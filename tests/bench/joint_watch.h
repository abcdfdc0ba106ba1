// Works a scene's joints as a game would between steps, and measures them from the poses alone.
#pragma once

#include "engine.h"

typedef struct joint_record {
    double worst_gap; // by which one joint's anchors are from where it allows them, in metres
    double worst_gap_sum;
    double last_worst_droop, last_final_droop; // of the child's end of the last joint
    double motor_turns, asked_turns;           // in all, of the hinges with a steady motor
    int motors;
    double aim_error, aim_size; // sums in radians, over the steps and the joints that sway
    int aims;
    int broken;
    double whole_seconds; // before the first broke
} joint_record;

// `seconds` have been played.
void steer_joints(engine_world *world, const scene *s, const body_motion *bodies, float seconds);
// Marks in the scene those that the last step broke.
void find_broken_joints(engine_world *world, scene *s);
// `before` and `bodies` are from either side of the step that began at `seconds`.
void record_joints(joint_record *record, const scene *s, const body_motion *before,
                   const body_motion *bodies, float seconds);

// The larger, where NaN is infinite: a run that has blown up must not look like a perfect one.
static inline double worse(double worst, double value) {
    return isnan(value) ? INFINITY : fmax(worst, value);
}
