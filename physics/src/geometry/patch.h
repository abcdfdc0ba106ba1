// A patch is the points where two surfaces meet along one normal, before it is cut down to a
// manifold.
#pragma once

#include "geometry/separation.h"

enum {
    KP_PATCH_POINTS = 3 * KP_FEATURE_CORNERS + 1
};

typedef struct kp_clip_point {
    kp_vec3 position;
    float separation;
} kp_clip_point;

typedef struct kp_clip_polygon {
    kp_vec3 normal;
    int count;
    kp_clip_point points[KP_PATCH_POINTS];
} kp_clip_polygon;

// The points within the margin. One of them is as near as the separation says.
void kp_make_patch(const kp_convex *a, const kp_convex *b, const kp_separation *separation,
                   float margin, kp_clip_polygon *patch);
// The points of B that lie over the face of A that has this normal, if any.
void kp_make_face_patch(const kp_convex *a, const kp_convex *b, kp_vec3 normal, float margin,
                        kp_clip_polygon *patch);
// Keeps the deepest point and those that give the widest support.
void kp_reduce_patch(kp_vec3 normal, const kp_clip_point *points, int count, kp_manifold *manifold);
