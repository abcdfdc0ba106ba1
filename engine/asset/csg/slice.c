#include "asset/csg/slice.h"

#define PARALLEL 0.9999
// Nearer to a plane than rounding can explain.
#define ON_PLANE 1e-6

static bool lies_in(const ke_solid *solid, const ke_face *face, dplane plane) {
    for (int i = 0; i < face->count; i++) {
        if (fabs(dplane_height(plane, ke_face_corner(solid, face, i))) > KE_COPLANAR) {
            return false;
        }
    }
    return true;
}

// Each face is cut by the other's solid in its turn, and both turns must give the same answer. A
// small face can lie in the plane of a large one without the reverse being so.
static bool are_coplanar(const ke_solid *a, const ke_face *face_a, const ke_solid *b,
                         const ke_face *face_b) {
    return fabs(ddot(face_a->plane.normal, face_b->plane.normal)) > PARALLEL &&
           (lies_in(a, face_a, face_b->plane) ||
            (dbox_overlap(dbox_grow(face_a->bounds, KE_COPLANAR), face_b->bounds) &&
             lies_in(b, face_b, face_a->plane)));
}

// Returns whether any point is in the plane.
static bool measure_heights(ke_slicer *slicer, const ke_solid *solid, const ke_solid *owner,
                            const ke_face *face) {
    ke_array_reserve(&slicer->heights, solid->points.count);
    double *heights = slicer->heights.items;
    bool touches = false;
    for (int p = 0; p < solid->points.count; p++) {
        heights[p] = dplane_height(face->plane, solid->points.items[p]);
        if (fabs(heights[p]) < ON_PLANE) {
            heights[p] = 0;
            touches = true;
        }
    }
    for (int f = 0; f < solid->faces.count; f++) {
        const ke_face *other = &solid->faces.items[f];
        if (are_coplanar(solid, other, owner, face)) {
            for (int i = 0; i < other->count; i++) {
                heights[solid->corners.items[other->first + i]] = 0;
            }
            touches = true;
        }
    }
    return touches;
}

// `side` is 1 for the front and -1 for the back. Points in the plane are on the other side.
static void cut_face(ke_slicer *slicer, const ke_solid *solid, const ke_face *face, double side) {
    const int *ring = solid->corners.items + face->first;
    const double *heights = slicer->heights.items;
    int start = 0;
    while (start < face->count && heights[ring[start]] * side > 0) {
        start++;
    }
    if (start == face->count) {
        return;
    }
    ke_segment segment = {0};
    for (int i = 0, from = ring[start]; i < face->count; i++) {
        int to = ring[(start + i + 1) % face->count];
        bool rises = heights[to] * side > 0;
        if (rises != (heights[from] * side > 0)) {
            int low = rises ? from : to, high = rises ? to : from;
            segment.a = segment.b;
            segment.b = dlerp(solid->points.items[low], solid->points.items[high],
                              heights[low] / (heights[low] - heights[high]));
            if (!rises) {
                ke_array_push(&slicer->segments, segment);
            }
        }
        from = to;
    }
}

static void add_slice(ke_slicer *slicer, const ke_solid *solid, int index, const ke_face *face,
                      double side) {
    ke_slice slice = {.first = slicer->segments.count, .solid = index, .bounds = dbox_empty()};
    for (int f = 0; f < solid->faces.count; f++) {
        cut_face(slicer, solid, &solid->faces.items[f], side);
    }
    slice.count = slicer->segments.count - slice.first;
    for (int i = slice.first; i < slicer->segments.count; i++) {
        ke_segment *segment = &slicer->segments.items[i];
        dvec normal = face->plane.normal;
        segment->a = dsub(segment->a, dscale(normal, dplane_height(face->plane, segment->a)));
        segment->b = dsub(segment->b, dscale(normal, dplane_height(face->plane, segment->b)));
        slice.bounds = dbox_join(slice.bounds, dbox_join(dbox_at(segment->a), dbox_at(segment->b)));
    }
    slice.bounds = dbox_grow(slice.bounds, KE_COPLANAR);
    if (dbox_overlap(slice.bounds, face->bounds)) {
        ke_array_push(&slicer->slices, slice);
    } else {
        slicer->segments.count = slice.first;
    }
}

void ke_slice_solid(ke_slicer *slicer, const ke_solid *solid, int index, const ke_solid *owner,
                    const ke_face *face, bool behind) {
    bool touches = measure_heights(slicer, solid, owner, face);
    add_slice(slicer, solid, index, face, 1);
    if (behind && touches) {
        add_slice(slicer, solid, index, face, -1);
    }
}

bool ke_slice_contains(const ke_slicer *slicer, const ke_slice *slice, dvec point, int axis) {
    if (!dbox_overlap(slice->bounds, dbox_at(point))) {
        return false;
    }
    double turns = 0;
    for (int i = slice->first; i < slice->first + slice->count; i++) {
        turns +=
            ke_turns_around(point, slicer->segments.items[i].a, slicer->segments.items[i].b, axis);
    }
    return fabs(turns) > 0.5;
}

void ke_slicer_free(ke_slicer *slicer) {
    ke_array_free(&slicer->segments);
    ke_array_free(&slicer->slices);
    ke_array_free(&slicer->heights);
}
