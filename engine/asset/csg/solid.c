#include "asset/csg/solid.h"

#include "asset/csg/welder.h"

#define SAME_CORNER 0.02
// A coordinate this near a whole number is that number, but for the rounding of an editor.
#define GRID_NOISE 0.004
// A polygon bent by more than this is cut into triangles.
#define FLAT 0.002
// Telling whether a solid is convex takes faces times points steps.
enum {
    MAX_CONVEX_STEPS = 1 << 20
};

void ke_outlines_close(ke_outlines *polygons, int look) {
    int first = 0;
    if (polygons->outlines.count > 0) {
        ke_outline last = polygons->outlines.items[polygons->outlines.count - 1];
        first = last.first + last.count;
    }
    ke_array_push(&polygons->outlines, (ke_outline){first, polygons->corners.count - first, look});
}

void ke_outlines_free(ke_outlines *polygons) {
    ke_array_free(&polygons->corners);
    ke_array_free(&polygons->outlines);
}

static double snap(double value) {
    double whole = floor(value + 0.5);
    return fabs(value - whole) < GRID_NOISE ? whole : value;
}

// As long as twice the area.
static dvec ring_normal(const dvec *points, const int *ring, int count) {
    dvec sum = {0, 0, 0};
    for (int i = 2; i < count; i++) {
        sum = dadd(sum, dtriangle_normal(points[ring[0]], points[ring[i - 1]], points[ring[i]]));
    }
    return sum;
}

static void add_face(ke_solid *solid, const int *ring, int count, int look) {
    const dvec *points = solid->points.items;
    dvec normal = ring_normal(points, ring, count);
    if (dlength(normal) < 1e-6) {
        return;
    }
    ke_face face = {solid->corners.count, count, look,
                    dplane_through(points[ring[0]], dnormalize(normal)), dbox_empty()};
    for (int i = 0; i < count; i++) {
        ke_array_push(&solid->corners, ring[i]);
        face.bounds = dbox_join(face.bounds, dbox_at(points[ring[i]]));
    }
    ke_array_push(&solid->faces, face);
}

static bool is_flat_and_convex(const dvec *points, const int *ring, int count, dvec normal) {
    for (int i = 0; i < count; i++) {
        dvec a = points[ring[i]], b = points[ring[(i + 1) % count]];
        dvec c = points[ring[(i + 2) % count]];
        if (fabs(ddot(normal, dsub(a, points[ring[0]]))) > FLAT ||
            ddot(normal, dtriangle_normal(a, b, c)) < -FLAT * ddistance(a, c)) {
            return false;
        }
    }
    return true;
}

static bool is_ear(const dvec *points, const int *ring, int count, int tip, dvec normal) {
    int ends[3] = {ring[(tip + count - 1) % count], ring[tip], ring[(tip + 1) % count]};
    dvec a = points[ends[0]], b = points[ends[1]], c = points[ends[2]];
    if (ddot(normal, dtriangle_normal(a, b, c)) <= FLAT * ddistance(a, c)) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        dvec p = points[ring[i]];
        if (ring[i] != ends[0] && ring[i] != ends[1] && ring[i] != ends[2] &&
            ddot(normal, dtriangle_normal(a, b, p)) >= 0 &&
            ddot(normal, dtriangle_normal(b, c, p)) >= 0 &&
            ddot(normal, dtriangle_normal(c, a, p)) >= -FLAT * ddistance(a, c)) {
            return false;
        }
    }
    return true;
}

static void add_polygon(ke_solid *solid, ke_index_array *ring, int look) {
    const dvec *points = solid->points.items;
    dvec normal = dnormalize(ring_normal(points, ring->items, ring->count));
    if (!is_flat_and_convex(points, ring->items, ring->count, normal)) {
        // A polygon that crosses itself runs out of ears, and then any corner will do.
        for (int tip = 1, misses = 0; ring->count > 3; tip %= ring->count) {
            int n = ring->count;
            if (misses < n && !is_ear(points, ring->items, n, tip, normal)) {
                tip++;
                misses++;
                continue;
            }
            int ear[3] = {ring->items[(tip + n - 1) % n], ring->items[tip],
                          ring->items[(tip + 1) % n]};
            add_face(solid, ear, 3, look);
            ke_array_remove(ring, tip);
            misses = misses < n ? 0 : misses;
        }
    }
    add_face(solid, ring->items, ring->count, look);
}

static void add_polygons(ke_solid *solid, const ke_outlines *polygons) {
    ke_welder welder = {.tolerance = SAME_CORNER};
    int *welded = ke_alloc(polygons->corners.count, sizeof(int));
    for (int i = 0; i < polygons->corners.count; i++) {
        dvec p = polygons->corners.items[i];
        welded[i] = ke_weld(&welder, (dvec){snap(p.x), snap(p.y), snap(p.z)});
    }
    solid->points = ke_welder_finish(&welder);
    ke_index_array ring = {0};
    for (int i = 0; i < polygons->outlines.count; i++) {
        ke_outline outline = polygons->outlines.items[i];
        const int *corners = welded + outline.first;
        ring.count = 0;
        for (int k = 0; k < outline.count; k++) {
            if (corners[k] != corners[(k + 1) % outline.count]) {
                ke_array_push(&ring, corners[k]);
            }
        }
        if (ring.count >= 3) {
            add_polygon(solid, &ring, outline.look);
        }
    }
    ke_array_free(&ring);
    free(welded);
}

static void turn_inside_out(ke_solid *solid) {
    for (int f = 0; f < solid->faces.count; f++) {
        ke_face *face = &solid->faces.items[f];
        int *ring = solid->corners.items + face->first;
        for (int a = 0, b = face->count - 1; a < b; a++, b--) {
            int swapped = ring[a];
            ring[a] = ring[b];
            ring[b] = swapped;
        }
        face->plane = (dplane){dscale(face->plane.normal, -1), -face->plane.offset};
    }
}

// The faces of a closed solid add up to no area in any direction, and what is left over measures
// the holes.
static void classify(ke_solid *solid) {
    dvec centre = dlerp(solid->bounds.min, solid->bounds.max, 0.5), left_over = {0, 0, 0};
    double area = 0, volume = 0;
    for (int f = 0; f < solid->faces.count; f++) {
        const ke_face *face = &solid->faces.items[f];
        dvec normal =
            ring_normal(solid->points.items, solid->corners.items + face->first, face->count);
        left_over = dadd(left_over, dscale(normal, 0.5));
        area += dlength(normal) / 2;
        volume -= dlength(normal) * dplane_height(face->plane, centre) / 6;
    }
    double mean_height = area > 0 ? 2 * fabs(volume) / area : 0;
    solid->sheet =
        solid->faces.count < 4 || mean_height < KE_COPLANAR || dlength(left_over) > 0.5 * area;
    solid->leaky = !solid->sheet && dlength(left_over) > 0.002 * area;
    if (!solid->sheet && volume < 0) {
        turn_inside_out(solid);
    }
}

static bool is_convex(const ke_solid *solid) {
    if (solid->sheet || solid->leaky ||
        (int64_t)solid->faces.count * solid->points.count > MAX_CONVEX_STEPS) {
        return false;
    }
    for (int f = 0; f < solid->faces.count; f++) {
        for (int p = 0; p < solid->points.count; p++) {
            if (dplane_height(solid->faces.items[f].plane, solid->points.items[p]) > SAME_CORNER) {
                return false;
            }
        }
    }
    return true;
}

ke_solid ke_solid_make(const ke_outlines *polygons) {
    ke_solid solid = {0};
    add_polygons(&solid, polygons);
    solid.bounds = dbox_around(solid.points.items, solid.points.count);
    classify(&solid);
    solid.convex = is_convex(&solid);
    return solid;
}

void ke_solid_free(ke_solid *solid) {
    ke_array_free(&solid->points);
    ke_array_free(&solid->corners);
    ke_array_free(&solid->faces);
}

// Rises from 0 to 1 with the angle of (x, y), though not evenly.
static double bearing(double x, double y) {
    double sum = fabs(x) + fabs(y), slope = sum > 0 ? y / sum : 0;
    return (x < 0 ? 2 - slope : y < 0 ? 4 + slope : slope) / 4;
}

double ke_turns_around(dvec point, dvec a, dvec b, int axis) {
    int u = (axis + 1) % 3, v = (axis + 2) % 3;
    dvec from = dsub(a, point), to = dsub(b, point);
    double turns = bearing(dvec_axis(to, u), dvec_axis(to, v)) -
                   bearing(dvec_axis(from, u), dvec_axis(from, v));
    return turns > 0.5 ? turns - 1 : turns < -0.5 ? turns + 1 : turns;
}

// How far the face's cut at the point's height goes round the point.
static double face_turns(const ke_solid *solid, const ke_face *face, dvec point) {
    dvec ends[2] = {point, point};
    for (int i = 0; i < face->count; i++) {
        dvec a = ke_face_corner(solid, face, i);
        dvec b = ke_face_corner(solid, face, (i + 1) % face->count);
        if ((a.z > point.z) != (b.z > point.z)) {
            ends[a.z > point.z] = dlerp(a, b, (point.z - a.z) / (b.z - a.z));
        }
    }
    return ke_turns_around(point, ends[0], ends[1], 2);
}

bool ke_solid_contains(const ke_solid *solid, dvec point) {
    if (solid->sheet || !dbox_overlap(solid->bounds, dbox_at(point))) {
        return false;
    }
    double turns = 0;
    for (int f = 0; f < solid->faces.count; f++) {
        const ke_face *face = &solid->faces.items[f];
        if (solid->convex) {
            if (dplane_height(face->plane, point) > 0) {
                return false;
            }
        } else if (face->bounds.min.z <= point.z && face->bounds.max.z > point.z) {
            turns += face_turns(solid, face, point);
        }
    }
    return solid->convex || fabs(turns) > 0.5;
}
