// Where on a surface a joint should go.
#pragma once

#include "edit/shape.h"

typedef enum ed_feature {
    ED_ON_FACE,
    ED_ON_EDGE,
    ED_AT_EDGE_MIDDLE,
    ED_AT_CORNER,
    ED_AT_FACE_CENTRE,
} ed_feature;

typedef struct ed_anchor {
    int slot; // ED_NO_SLOT for the world
    kp_vec3 point;
    kp_vec3 axis; // along the edge, or else the normal
    ed_feature feature;
    kp_vec3 normal;  // of the surface
    kp_vec3 edge[2]; // unless it is on a face
} ed_anchor;

// Snaps a hit to a corner, an edge or a centre that is within `reach` of it.
ed_anchor ed_anchor_at(ed_document *document, const ed_hit *hit, float reach);
