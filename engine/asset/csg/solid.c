#include "asset/csg/solid.h"

#include "asset/csg/skin.h"
#include "asset/csg/welder.h"

#include <karmic/engine/containers.h>

#define SAME_CORNER 0.02
// A coordinate this near a whole number is that number, but for the rounding of an editor.
#define GRID_NOISE 0.004
// A polygon bent by more than this is cut into triangles.
#define FLAT 0.002
// Telling whether a solid is convex takes faces times points steps.
enum {
    MAX_CONVEX_STEPS = 1 << 20,
    MAX_EAR_SEARCH = 512, // corners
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
        // A polygon that crosses itself runs out of ears, and then any corner will do. So it does
        // in one too large to search: the triangles may overlap, but they enclose the same.
        for (int tip = 1, misses = 0; ring->count > 3; tip %= ring->count) {
            int n = ring->count;
            if (misses < n && n <= MAX_EAR_SEARCH && !is_ear(points, ring->items, n, tip, normal)) {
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

static uint64_t edge_hash(int from, int to) {
    uint64_t hash = (((uint64_t)from << 32) + (uint64_t)to + 1) * 0x9E3779B97F4A7C15u;
    hash = (hash ^ (hash >> 31)) * 0xD6E8FEB86659FD93u;
    return hash ^ (hash >> 32);
}

// The same from whichever corner the ring starts, and the negative for the ring run backward.
static uint64_t ring_hash(const int *ring, int count) {
    uint64_t sum = 0;
    for (int i = 0; i < count; i++) {
        int next = ring[(i + 1) % count];
        sum += edge_hash(ring[i], next) - edge_hash(next, ring[i]);
    }
    return sum;
}

// Editors leave some polygons in twice. Returns whether every edge is matched by one running back.
static bool add_polygons(ke_solid *solid, const ke_outlines *polygons) {
    ke_welder welder = {.tolerance = SAME_CORNER};
    int *welded = ke_alloc(polygons->corners.count, sizeof(int));
    for (int i = 0; i < polygons->corners.count; i++) {
        dvec p = polygons->corners.items[i];
        welded[i] = ke_weld(&welder, (dvec){snap(p.x), snap(p.y), snap(p.z)});
    }
    solid->points = ke_welder_finish(&welder);
    ke_index_array ring = {0};
    ke_map seen = {0};
    uint64_t unmatched = 0;
    for (int i = 0; i < polygons->outlines.count; i++) {
        ke_outline outline = polygons->outlines.items[i];
        const int *corners = welded + outline.first;
        ring.count = 0;
        for (int k = 0; k < outline.count; k++) {
            if (corners[k] != corners[(k + 1) % outline.count]) {
                ke_array_push(&ring, corners[k]);
            }
        }
        uint64_t hash = ring_hash(ring.items, ring.count);
        if (ring.count >= 3 && !ke_map_get(&seen, hash)) {
            ke_map_put(&seen, hash, solid);
            unmatched += hash;
            add_polygon(solid, &ring, outline.look);
        }
    }
    ke_array_free(&ring);
    ke_map_free(&seen);
    free(welded);
    return unmatched == 0;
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

typedef struct measures {
    double area, volume;
    double open_area; // a closed solid's faces add up to no area in any direction
} measures;

static measures measure(const ke_solid *solid) {
    dvec centre = dlerp(solid->bounds.min, solid->bounds.max, 0.5), sum = {0, 0, 0};
    measures m = {0};
    for (int f = 0; f < solid->faces.count; f++) {
        const ke_face *face = &solid->faces.items[f];
        dvec normal =
            ring_normal(solid->points.items, solid->corners.items + face->first, face->count);
        sum = dadd(sum, normal);
        m.area += dlength(normal) / 2;
        m.volume -= dlength(normal) * dplane_height(face->plane, centre) / 6;
    }
    m.open_area = dlength(sum) / 2;
    return m;
}

static bool is_sheet(const ke_solid *solid) {
    measures m = measure(solid);
    return solid->faces.count < 4 || 2 * fabs(m.volume) < KE_COPLANAR * m.area ||
           m.open_area > 0.5 * m.area;
}

// Holes get faces and T-junctions get corners, so that every slice of the solid is closed.
static void close_holes(ke_solid *solid) {
    ke_patches patches = {0};
    for (int f = 0; f < solid->faces.count; f++) {
        const ke_face *face = &solid->faces.items[f];
        for (int i = 0; i < face->count; i++) {
            ke_array_push(&patches.polygons.corners, ke_face_corner(solid, face, i));
        }
        ke_outlines_close(&patches.polygons, f);
        ke_array_push(&patches.surfaces, (ke_surface){face->plane, face->look});
    }
    ke_skin skin = ke_skin_stitch(&patches, true);
    ke_outlines closed = {0};
    for (int t = 0; t < skin.triangles.count; t++) {
        for (int k = 0; k < 3; k++) {
            ke_array_push(&closed.corners, skin.points.items[skin.triangles.items[t].corners[k]]);
        }
        ke_outlines_close(&closed, skin.surfaces.items[skin.triangles.items[t].surface].look);
    }
    ke_solid_free(solid);
    add_polygons(solid, &closed);
    solid->patched = skin.mended_area > 0.001 * measure(solid).area;
    ke_outlines_free(&closed);
    ke_skin_free(&skin);
}

static bool is_convex(const ke_solid *solid) {
    if (solid->sheet || (int64_t)solid->faces.count * solid->points.count > MAX_CONVEX_STEPS) {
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
    bool closed = add_polygons(&solid, polygons);
    solid.bounds = dbox_around(solid.points.items, solid.points.count);
    if (!closed && !is_sheet(&solid)) {
        close_holes(&solid);
    }
    solid.sheet = is_sheet(&solid);
    if (!solid.sheet && measure(&solid).volume < 0) {
        turn_inside_out(&solid);
    }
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
