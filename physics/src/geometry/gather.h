// Collects the patches of many pairs of pieces into one manifold for each distinct normal.
#pragma once

#include "geometry/patch.h"

enum {
    KP_GROUP_POINTS = 24
};

typedef struct kp_group {
    kp_vec3 normal; // of the deepest patch
    float deepest;
    int count;
    kp_clip_point points[KP_GROUP_POINTS];
} kp_group;

typedef struct kp_gather {
    int count;
    bool single_points; // a ball meets a plane once
    kp_group groups[KP_MAX_MANIFOLDS];
} kp_gather;

float kp_patch_depth(const kp_clip_polygon *patch);
float kp_least_separation(const kp_gather *gather);
// When there are too many normals, the furthest group makes way.
void kp_gather_patch(kp_gather *gather, const kp_clip_polygon *patch);
// Adds the points to a group with their normal. False if there is none.
bool kp_join_group(kp_gather *gather, kp_vec3 normal, const kp_clip_point *points, int count);
// Drops what stands in the way of undoing a deeper overlap: a surface that has passed right
// through another would otherwise be held there from behind. Of two as deep, the one that pushes B
// toward its own centre stays.
void kp_drop_opposed_groups(kp_gather *gather, kp_vec3 center_b, float slack);
void kp_finish_gather(const kp_gather *gather, kp_collision *collision);
