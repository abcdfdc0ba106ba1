#include "geometry/composite.h"

#include "geometry/gather.h"

// How far behind a one-sided triangle a centre is still pushed out, in inner radii.
#define RESCUE_DEPTH 0.75f
// Two meshes have very many triangles within a wide margin, so it narrows to this far beyond the
// nearest pair.
#define MESH_MARGIN 0.02f

typedef struct pairing {
    const kp_placed *a, *b;
    const kp_convex *part_b;
    kp_region region_a, region_b;
    float margin, seam, nearest;
    bool thin; // triangles have met triangles
    kp_gather gather;
    // The shallowest way out of an overlap that offered only ghost normals.
    kp_patch last_resort;
    float last_resort_depth;
} pairing;

static void reverse(kp_separation *s) {
    *s = (kp_separation){kp_neg(s->normal), s->distance, s->on_b, s->on_a};
}

static void gather_patch(pairing *p, kp_patch *patch, bool reversed) {
    patch->normal = reversed ? kp_neg(patch->normal) : patch->normal;
    kp_gather_patch(&p->gather, patch);
}

static void keep_as_last_resort(pairing *p, const kp_patch *patch, bool reversed) {
    float depth = kp_patch_depth(patch);
    if (depth > 0 && depth < p->last_resort_depth) {
        p->last_resort_depth = depth;
        p->last_resort = *patch;
        p->last_resort.normal = reversed ? kp_neg(patch->normal) : patch->normal;
    }
}

static float height_over(const kp_convex *triangle, kp_vec3 point) {
    return kp_dot(triangle->normal, kp_sub(point, triangle->corners[0]));
}

static kp_vec3 side_toward(const kp_convex *triangle, const kp_convex *other) {
    bool front = triangle->one_sided || height_over(triangle, other->center) >= 0;
    return front ? triangle->normal : kp_neg(triangle->normal);
}

// The other piece's lowest point as seen from one side of a triangle.
static kp_separation separation_from_plane(const kp_convex *triangle, const kp_convex *other,
                                           kp_vec3 normal) {
    int index;
    kp_vec3 lowest = kp_support(other, kp_neg(normal), &index);
    float gap = kp_dot(normal, kp_sub(lowest, triangle->corners[0]));
    return (kp_separation){normal, gap - triangle->radius - other->radius,
                           kp_add_scaled(lowest, normal, -gap), lowest};
}

// Puts what lies over the piece's own face in place of a contact with a ghost normal.
static void meet_face_instead(pairing *p, const kp_convex *own, const kp_convex *other,
                              const kp_separation *s, bool reversed) {
    kp_patch patch;
    patch.count = 0;
    if (own->core == KP_CORE_TRIANGLE) {
        kp_separation plane = separation_from_plane(own, other, side_toward(own, other));
        // The slack carries a ball over a hairline crack, whose edges are each other's ghosts.
        if (plane.distance <= p->margin && kp_is_over_triangle(own, plane.on_b, p->seam) &&
            kp_distance(plane.on_a, own->center) <= own->reach + p->seam) {
            kp_make_patch(own, other, &plane, p->margin, &patch);
        } else if (other->core != KP_CORE_POINT) {
            kp_make_face_patch(own, other, plane.normal, p->margin, &patch);
        }
    } else {
        if (kp_is_polytope(own)) {
            kp_feature face;
            kp_support_feature(own, s->normal, s->on_a, &face);
            if (face.count > 2 &&
                !kp_is_ghost_normal(reversed ? p->b : p->a, own, s->on_a, face.normal)) {
                kp_make_face_patch(own, other, face.normal, p->margin, &patch);
            }
        }
        if (patch.count == 0 && s->distance < 0) {
            kp_make_patch(own, other, s, p->margin, &patch);
            keep_as_last_resort(p, &patch, reversed);
            return;
        }
    }
    if (kp_patch_depth(&patch) <= 2 * kp_max(-s->distance, 0) + p->seam) {
        gather_patch(p, &patch, reversed);
    } else if (s->distance < 0) {
        keep_as_last_resort(p, &patch, reversed);
    }
}

// Whether the contact, whose normal leads out of `own`, is not to be used as it is.
static bool is_replaced(pairing *p, const kp_convex *own, const kp_convex *other,
                        const kp_separation *s, bool reversed) {
    bool triangle = own->core == KP_CORE_TRIANGLE;
    if (triangle && own->one_sided && kp_dot(own->normal, s->normal) < -0.01f) {
        if (s->distance < 0 && height_over(own, other->center) >= 0) {
            meet_face_instead(p, own, other, s, reversed);
        }
        return true;
    }
    kp_vec3 point = triangle ? s->on_a : kp_add_scaled(s->on_a, s->normal, own->radius);
    kp_vec3 snapped = s->normal;
    if ((triangle && kp_snap_to_face(own, point, &snapped)) ||
        !kp_is_ghost_normal(reversed ? p->b : p->a, own, point, s->normal)) {
        return false;
    }
    if (other->core != KP_CORE_TRIANGLE || !reversed) {
        meet_face_instead(p, own, other, s, reversed);
    }
    return true;
}

static bool is_beside(const kp_convex *triangle, const kp_convex *other, float margin) {
    kp_sides sides = kp_sides_of(triangle);
    if (other->core > KP_CORE_TRIANGLE) {
        return kp_sides_passed(&sides, other->center, other->reach + margin);
    }
    float reach = other->radius + margin;
    return kp_sides_passed(&sides, other->corners[0], reach) &
           kp_sides_passed(&sides, other->corners[1], reach) &
           kp_sides_passed(&sides, other->corners[other->core], reach);
}

// Settles the usual cases from the triangle's plane alone: too far, or plainly over its face.
static bool is_settled_by_plane(pairing *p, const kp_convex *triangle, const kp_convex *other,
                                bool reversed) {
    if (is_beside(triangle, other, p->margin)) {
        return true;
    }
    float height = height_over(triangle, other->center);
    kp_separation plane = separation_from_plane(triangle, other, side_toward(triangle, other));
    if (plane.distance > p->margin) {
        p->nearest = kp_min(p->nearest, plane.distance);
        return true;
    }
    bool over;
    if (triangle->one_sided && height < 0) {
        over = height > -RESCUE_DEPTH * other->inner_radius &&
               kp_is_over_triangle(triangle, other->center, 0);
    } else {
        float shallow = kp_max(other->radius, 0.1f * other->inner_radius);
        over = plane.distance > -shallow && kp_is_over_triangle(triangle, plane.on_b, 0);
        if (over && plane.distance < 0 && other->core == KP_CORE_HULL) {
            // Its point may have come round the edge.
            float share = plane.distance / (plane.distance - fabsf(height));
            over = kp_is_over_triangle(triangle, kp_lerp(plane.on_b, other->center, share), 0);
        }
    }
    if (over) {
        kp_patch patch;
        kp_make_patch(triangle, other, &plane, p->margin, &patch);
        gather_patch(p, &patch, reversed);
        p->nearest = kp_min(p->nearest, plane.distance);
    }
    return over;
}

static void meet_parts(pairing *p, const kp_convex *a, const kp_convex *b) {
    if (a->core == KP_CORE_TRIANGLE
            ? is_settled_by_plane(p, a, b, false)
            : b->core == KP_CORE_TRIANGLE && is_settled_by_plane(p, b, a, true)) {
        return;
    }
    kp_separation s;
    bool near = kp_separate(a, b, p->margin, NULL, &s);
    p->nearest = kp_min(p->nearest, s.distance);
    if (!near || is_replaced(p, a, b, &s, false)) {
        return;
    }
    reverse(&s);
    if (is_replaced(p, b, a, &s, true)) {
        return;
    }
    reverse(&s);
    kp_snap_to_face(a, s.on_a, &s.normal);
    kp_patch patch;
    kp_make_patch(a, b, &s, p->margin, &patch);
    gather_patch(p, &patch, false);
}

static bool visit_part_of_a(void *context, const kp_convex *part) {
    pairing *p = context;
    if (part->core != KP_CORE_TRIANGLE || p->part_b->core != KP_CORE_TRIANGLE) {
        meet_parts(p, part, p->part_b);
        return true;
    }
    // A skin keeps two surfaces with no thickness from sinking through each other at rest.
    kp_convex skinned = *p->part_b;
    skinned.radius = kp_min(kp_seam_width(p->b), p->seam) * 2;
    p->thin = true;
    meet_parts(p, part, &skinned);
    for (int i = 0; i < p->gather.count; i++) {
        p->margin = kp_min(p->margin, kp_max(p->gather.groups[i].deepest, 0) + MESH_MARGIN);
    }
    p->region_a.margin = p->region_b.margin = p->margin + 2 * p->seam;
    return true;
}

static bool visit_part_of_b(void *context, const kp_convex *part) {
    pairing *p = context;
    p->part_b = part;
    p->region_a = kp_region_of(kp_convex_bounds(part), p->region_b.margin);
    p->region_a.nearest_first = part->core == KP_CORE_TRIANGLE;
    kp_visit_parts(p->a, &p->region_a, visit_part_of_a, p);
    return true;
}

static bool has_overlap(const kp_gather *gather) {
    bool overlap = false;
    for (int i = 0; i < gather->count; i++) {
        overlap |= gather->groups[i].deepest < 0;
    }
    return overlap;
}

void kp_collide_composite(const kp_placed *a, const kp_placed *b, float margin,
                          kp_collision *collision) {
    pairing p;
    p.a = a;
    p.b = b;
    p.margin = p.nearest = margin;
    p.seam = kp_seam_width(a);
    p.thin = false;
    p.gather.count = 0;
    p.gather.single_points = b->shape->type == KP_SHAPE_SPHERE;
    p.last_resort_depth = INFINITY;
    p.region_b = kp_region_of(kp_frame_place_box(&a->frame, a->shape->bounds), margin + 2 * p.seam);
    kp_visit_parts(b, &p.region_b, visit_part_of_b, &p);
    if (p.last_resort_depth < INFINITY && !has_overlap(&p.gather)) {
        kp_gather_patch(&p.gather, &p.last_resort);
    }
    if (p.thin) {
        kp_drop_opposed_groups(&p.gather, p.seam);
    }
    kp_finish_gather(&p.gather, collision);
    collision->clearance = kp_max(p.nearest, 0);
}
