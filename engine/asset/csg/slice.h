// Where a solid meets the plane of another solid's face.
#pragma once

#include "asset/csg/solid.h"

typedef struct ke_segment {
    dvec a, b;
} ke_segment;

typedef KE_ARRAY(ke_segment) ke_segments;

// The outline of what a solid fills just in front of a plane, or just behind it. The two differ
// where the solid has a face in the plane, and no distance is chosen for "just".
typedef struct ke_slice {
    int first, count; // in the slicer's `segments`
    int solid;
    dbox bounds;
} ke_slice;

// Starts zeroed.
typedef struct ke_slicer {
    ke_segments segments;
    KE_ARRAY(ke_slice) slices;
    KE_ARRAY(double) heights; // of the points of the solid in hand
} ke_slicer;

// Adds, as `index`, the slice of `solid` in front of `face`, which is `owner`'s, and with `behind`
// the other too. Slices that are empty or away from the face are left out.
void ke_slice_solid(ke_slicer *slicer, const ke_solid *solid, int index, const ke_solid *owner,
                    const ke_face *face, bool behind);
// The point is in the plane, whose normal is nearest to `axis`.
bool ke_slice_contains(const ke_slicer *slicer, const ke_slice *slice, dvec point, int axis);
void ke_slicer_free(ke_slicer *slicer);
