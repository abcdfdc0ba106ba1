// A brush made ready for CSG: shared corners, and faces that are flat, convex and face outward.
#pragma once

#include "asset/csg/dvec.h"

// Parallel faces nearer than this many UU are in one plane. Editors leave gaps and overlaps of
// this order between brushes that are meant to meet.
#define KE_COPLANAR 0.1

// Polygons, each a run of `corners`. A `look` is any number by which the caller knows a polygon.
typedef struct ke_outline {
    int first, count;
    int look;
} ke_outline;

typedef struct ke_outlines {
    dvec_array corners;
    KE_ARRAY(ke_outline) outlines;
} ke_outlines;

// Makes a polygon of the corners pushed since the last one.
void ke_outlines_close(ke_outlines *polygons, int look);
void ke_outlines_free(ke_outlines *polygons);

typedef struct ke_face {
    int first, count; // in the solid's `corners`
    int look;
    dplane plane;
    dbox bounds;
} ke_face;

typedef struct ke_solid {
    dvec_array points;
    ke_index_array corners;
    KE_ARRAY(ke_face) faces;
    dbox bounds;
    bool sheet;   // it encloses nothing
    bool patched; // faces were missing, and have been made up
    bool convex;  // false may also mean that it is too large to tell
} ke_solid;

// The polygons may be concave or bent, and may all face inward.
ke_solid ke_solid_make(const ke_outlines *polygons);
void ke_solid_free(ke_solid *solid);
bool ke_solid_contains(const ke_solid *solid, dvec point);

static inline dvec ke_face_corner(const ke_solid *solid, const ke_face *face, int corner) {
    return solid->points.items[solid->corners.items[face->first + corner]];
}

// How far the way from a to b goes round a point, seen along an axis, in turns. Only the sum over a
// closed outline is exact, but that of an outline with gaps still tells inside from outside.
double ke_turns_around(dvec point, dvec a, dvec b, int axis);
