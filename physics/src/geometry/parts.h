// Any shape as convex pieces: itself, its triangles, or those of its children.
#pragma once

#include "geometry/convex.h"

typedef struct kp_placed {
    const kp_shape *shape;
    kp_frame frame;
} kp_placed;

kp_aabb kp_placed_bounds(const kp_placed *placed);

// Returns false to end the search.
typedef bool kp_part_fn(void *context, const kp_convex *part);

// Visits the pieces whose bounds the region meets, and perhaps a few more. False if the visitor
// ended the search.
bool kp_visit_parts(const kp_placed *placed, const kp_region *region, kp_part_fn *visit,
                    void *context);
void kp_visit_all_parts(const kp_placed *placed, kp_part_fn *visit, void *context);

// Pieces nearer each other than this are joined.
float kp_seam_width(const kp_placed *placed);
