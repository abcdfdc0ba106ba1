// How deep bodies lie in each other, worked out from their poses, so that it is alike for every
// engine.
#pragma once

#include "engine.h"

// In metres, over the pairs that overlap and are meant to collide. Each triangle of a mesh counts
// as a body.
typedef struct overlaps {
    double worst, percentile_99;
} overlaps;

// The least distance that parts two shapes, or 0 if they are apart. Neither is a mesh.
float overlap_of(const scene_shape *a, kp_pose pose_a, const scene_shape *b, kp_pose pose_b);
overlaps measure_overlaps(const scene *s, const body_motion *bodies);
