#include "geometry/crossing.h"

#include "geometry/cast.h"

// A lens is at most this many of its radii deep.
#define MAX_LENS_RADII 3

typedef struct lens {
    const kp_cut *cuts;
    int count;
    kp_vec3 center, axis;
    float radius;
} lens;

// Adds the points where the edges of one triangle pierce the other.
static void add_piercings(const kp_convex *edges, const kp_convex *face, kp_cut *cut, int *found) {
    for (int i = 0, last = 2; i < 3; last = i++) {
        float from = kp_dot(face->normal, kp_sub(edges->corners[last], face->corners[0]));
        float to = kp_dot(face->normal, kp_sub(edges->corners[i], face->corners[0]));
        if ((from < 0) != (to < 0) && *found < 2) {
            cut->ends[*found] =
                kp_lerp(edges->corners[last], edges->corners[i], from / (from - to));
            *found += kp_is_over_triangle(face, cut->ends[*found], 0);
        }
    }
}

void kp_note_crossing(kp_crossing *crossing, const kp_convex *a, const kp_convex *b) {
    if (crossing->count < KP_MAX_CUTS) {
        int found = 0;
        add_piercings(a, b, &crossing->cuts[crossing->count], &found);
        add_piercings(b, a, &crossing->cuts[crossing->count], &found);
        crossing->count += found == 2;
    }
}

static bool are_joined(const kp_cut *a, const kp_cut *b, float slack) {
    bool joined = false;
    for (int i = 0; i < 4; i++) {
        joined |= kp_length_squared(kp_sub(a->ends[i / 2], b->ends[i % 2])) < slack * slack;
    }
    return joined;
}

// Moves the cuts that are joined to the first up behind it, and returns how many there are.
static int collect_loop(kp_cut *cuts, int count, float slack) {
    int taken = 1;
    for (int i = 0; i < taken; i++) {
        for (int j = taken; j < count; j++) {
            if (are_joined(&cuts[i], &cuts[j], slack)) {
                kp_cut joined = cuts[j];
                cuts[j] = cuts[taken];
                cuts[taken++] = joined;
            }
        }
    }
    return taken;
}

// An open mesh's rim leaves loose ends.
static bool is_closed(const kp_cut *cuts, int count, float slack) {
    for (int i = 0; i < 2 * count; i++) {
        kp_cut end = {{cuts[i / 2].ends[i % 2], cuts[i / 2].ends[i % 2]}};
        int other = 0;
        while (other < count && (other == i / 2 || !are_joined(&end, &cuts[other], slack))) {
            other++;
        }
        if (other == count) {
            return false;
        }
    }
    return true;
}

static lens measure_loop(const kp_cut *cuts, int count) {
    lens l = {.cuts = cuts, .count = count};
    float length = 1e-20f;
    for (int i = 0; i < count; i++) {
        float own = kp_distance(cuts[i].ends[0], cuts[i].ends[1]);
        l.center = kp_add_scaled(l.center, kp_add(cuts[i].ends[0], cuts[i].ends[1]), 0.5f * own);
        length += own;
    }
    l.center = kp_scale(l.center, 1 / length);
    for (int i = 0; i < count; i++) {
        kp_vec3 from = kp_sub(cuts[i].ends[0], l.center), to = kp_sub(cuts[i].ends[1], l.center);
        kp_vec3 area = kp_cross(from, to);
        l.axis = kp_dot(l.axis, area) < 0 ? kp_sub(l.axis, area) : kp_add(l.axis, area);
        l.radius = kp_max(l.radius, kp_max(kp_length(from), kp_length(to)));
    }
    l.axis = kp_normalize(l.axis);
    return l;
}

// The middle of a sunken foot ring, say, is outside the overlap: a line from it crosses two loops.
static bool surrounds_center(const lens *l, const kp_crossing *crossing) {
    kp_vec3 out = kp_perpendicular(l->axis), side = kp_cross(l->axis, out);
    bool inside = false;
    for (int i = 0; i < crossing->count; i++) {
        kp_vec3 from = kp_sub(crossing->cuts[i].ends[0], l->center);
        kp_vec3 to = kp_sub(crossing->cuts[i].ends[1], l->center);
        float before = kp_dot(from, side), after = kp_dot(to, side);
        if ((before < 0) != (after < 0)) {
            inside ^= kp_dot(kp_lerp(from, to, before / (before - after)), out) > 0;
        }
    }
    return inside;
}

// How far along the lens's axis the shape's nearest surface is, or infinity.
static float surface_height(const kp_placed *placed, const lens *l, float overlap) {
    kp_vec3 center = kp_frame_unplace(&placed->frame, l->center);
    kp_vec3 axis = kp_frame_unturn(&placed->frame, l->axis);
    float nearest = INFINITY, length = MAX_LENS_RADII * l->radius + overlap;
    for (int way = -1; way <= 1; way += 2) {
        kp_vec3 along = kp_scale(axis, (float)way);
        kp_shape_hit hit;
        if (kp_shape_ray(placed->shape, kp_add_scaled(center, along, -overlap),
                         kp_scale(along, length), true, &hit)) {
            float height = (float)way * (hit.fraction * length - overlap);
            nearest = fabsf(height) < fabsf(nearest) ? height : nearest;
        }
    }
    return nearest;
}

static void drop_groups_within(kp_gather *gather, const lens *l, kp_vec3 normal, float depth) {
    for (int i = 0; i < gather->count; i++) {
        kp_group *group = &gather->groups[i];
        bool within = false;
        for (int j = 0; j < group->count; j++) {
            within |= kp_distance(group->points[j].position, l->center) < l->radius + 2 * depth;
        }
        // An overlap that the triangles themselves found is the more exact.
        if (within && kp_dot(group->normal, normal) < (group->deepest < 0 ? 0.1f : 0.5f)) {
            group->count = 0;
            group->deepest = INFINITY;
        }
    }
}

static bool is_covered(const kp_gather *gather, kp_vec3 normal, float depth) {
    bool covered = false;
    for (int i = 0; i < gather->count; i++) {
        const kp_group *group = &gather->groups[i];
        covered |= group->deepest < -0.7f * depth && kp_dot(group->normal, normal) > 0.95f;
    }
    return covered;
}

static void gather_lens(const lens *l, float height_a, float height_b, float skin,
                        kp_gather *gather) {
    float depth = fabsf(height_a - height_b);
    kp_clip_polygon patch;
    patch.normal = height_a > height_b ? l->axis : kp_neg(l->axis);
    drop_groups_within(gather, l, patch.normal, depth);
    if (is_covered(gather, patch.normal, depth)) {
        return;
    }
    patch.points[0] = (kp_clip_point){
        kp_add_scaled(l->center, l->axis, 0.5f * (height_a + height_b)), -depth - skin};
    patch.count = 1 + (l->count < KP_GROUP_POINTS ? l->count : KP_GROUP_POINTS);
    for (int i = 1; i < patch.count; i++) {
        patch.points[i] =
            (kp_clip_point){l->cuts[(i - 1) * l->count / (patch.count - 1)].ends[0], -skin};
    }
    kp_gather_patch(gather, &patch);
}

void kp_gather_lenses(kp_crossing *crossing, const kp_placed *a, const kp_placed *b, float skin,
                      kp_gather *gather) {
    for (int first = 0, count; first < crossing->count; first += count) {
        count = collect_loop(crossing->cuts + first, crossing->count - first, skin);
        lens l = measure_loop(crossing->cuts + first, count);
        if (kp_length_squared(l.axis) == 0 || !is_closed(l.cuts, count, skin) ||
            !surrounds_center(&l, crossing)) {
            continue;
        }
        float height_a = surface_height(a, &l, skin), height_b = surface_height(b, &l, skin);
        if (isfinite(height_a) && isfinite(height_b) && fabsf(height_a - height_b) > 0.01f * skin) {
            gather_lens(&l, height_a, height_b, skin, gather);
        }
    }
}
