// Turns the pieces of faces that CSG keeps into triangles that share their corners and edges.
#pragma once

#include "asset/csg/solid.h"

// What all the pieces of one face have in common.
typedef struct ke_surface {
    dplane plane;
    int look;
} ke_surface;

typedef KE_ARRAY(ke_surface) ke_surfaces;

// Convex polygons, each with the index of its surface as its look. Starts zeroed.
typedef struct ke_patches {
    ke_outlines polygons;
    ke_surfaces surfaces;
} ke_patches;

void ke_patches_add(ke_patches *patches, const dvec *corners, int count, int surface,
                    bool reversed);

typedef struct ke_skin_triangle {
    int corners[3];
    int surface;
} ke_skin_triangle;

typedef struct ke_skin {
    dvec_array points; // some are unused
    KE_ARRAY(ke_skin_triangle) triangles;
    ke_surfaces surfaces;
    double mended_area; // of the triangles that were made up to close cracks and holes
} ke_skin;

// Takes the patches over. If `closed`, every edge of the result is run along as often one way as
// the other, whatever the patches were.
ke_skin ke_skin_stitch(ke_patches *patches, bool closed);
// Removes the corners that shape nothing, and turns edges to avoid thin triangles. What was closed
// stays closed.
void ke_skin_simplify(ke_skin *skin, bool closed);
void ke_skin_free(ke_skin *skin);
