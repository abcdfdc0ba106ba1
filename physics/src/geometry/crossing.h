// Two meshes that have sunk into each other by more than their triangles are wide give no useful
// normal triangle by triangle. They cross along closed loops, though, and each loop rims a lens of
// overlap, whose way out is along the loop's axis.
#pragma once

#include "geometry/gather.h"
#include "geometry/parts.h"

enum {
    KP_MAX_CUTS = 256
};

// Where one triangle passes through another.
typedef struct kp_cut {
    kp_vec3 ends[2];
} kp_cut;

typedef struct kp_crossing {
    int count;
    kp_cut cuts[KP_MAX_CUTS];
} kp_crossing;

void kp_note_crossing(kp_crossing *crossing, const kp_convex *a, const kp_convex *b);
// Adds a patch for each lens, and drops the groups that would hold the overlap in place.
void kp_gather_lenses(kp_crossing *crossing, const kp_placed *a, const kp_placed *b, float skin,
                      kp_gather *gather);
