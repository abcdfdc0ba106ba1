#include "asset/csg/box_tree.h"
#include "asset/csg/skin.h"
#include "asset/csg/welder.h"

// Faces that count as coplanar can leave their corners this far apart.
#define WELD (1.25 * KE_COPLANAR)
// A hole with more sides than this is closed without a search for the best way.
enum {
    MAX_SEARCHED_HOLE = 256
};

typedef struct edge {
    int from, to;
    int surface;
} edge;

typedef KE_ARRAY(edge) edges;

// Polygons as runs of point indices.
typedef struct rings {
    ke_index_array corners;
    KE_ARRAY(ke_outline) outlines;
} rings;

void ke_patches_add(ke_patches *patches, const dvec *corners, int count, int surface,
                    bool reversed) {
    for (int i = 0; i < count; i++) {
        ke_array_push(&patches->polygons.corners, corners[reversed ? count - 1 - i : i]);
    }
    ke_outlines_close(&patches->polygons, surface);
}

static void free_rings(rings *r) {
    ke_array_free(&r->corners);
    ke_array_free(&r->outlines);
}

static int lesser(int a, int b) {
    return a < b ? a : b;
}

static int greater(int a, int b) {
    return a > b ? a : b;
}

static int by_ends(const void *left, const void *right) {
    const edge *a = left, *b = right;
    int low = lesser(a->from, a->to) - lesser(b->from, b->to);
    return low ? low : greater(a->from, a->to) - greater(b->from, b->to);
}

static int by_ends_and_surface(const void *left, const void *right) {
    int order = by_ends(left, right);
    return order ? order : ((const edge *)left)->surface - ((const edge *)right)->surface;
}

// The edges that no other runs back along, sorted by their ends.
static edges open_edges(const rings *r) {
    edges all = {0};
    for (int i = 0; i < r->outlines.count; i++) {
        ke_outline outline = r->outlines.items[i];
        const int *ring = r->corners.items + outline.first;
        for (int k = 0; k < outline.count; k++) {
            ke_array_push(&all, (edge){ring[k], ring[(k + 1) % outline.count], outline.look});
        }
    }
    if (all.count > 0) {
        qsort(all.items, all.count, sizeof(edge), by_ends_and_surface);
    }
    int kept = 0;
    for (int start = 0, end = 0; start < all.count; start = end) {
        edge e = all.items[start];
        int low = lesser(e.from, e.to), high = greater(e.from, e.to), rising = 0;
        for (; end < all.count && by_ends(&e, &all.items[end]) == 0; end++) {
            rising += all.items[end].from == low ? 1 : -1;
        }
        for (int n = abs(rising); n > 0; n--) {
            all.items[kept++] = (edge){rising > 0 ? low : high, rising > 0 ? high : low, e.surface};
        }
    }
    all.count = kept;
    return all;
}

// Ends the ring begun at `first`, less any spikes: ways out to a corner and straight back.
static void close_ring(rings *r, int first, int surface) {
    int *ring = r->corners.items + first, count = 0, start = 0;
    for (int i = 0; i < r->corners.count - first; i++) {
        if (count >= 2 && ring[count - 2] == ring[i]) {
            count--;
        } else if (count == 0 || ring[count - 1] != ring[i]) {
            ring[count++] = ring[i];
        }
    }
    while (count - start >= 3) {
        if (ring[start] == ring[count - 1] || ring[start] == ring[count - 2]) {
            count--;
        } else if (ring[start + 1] == ring[count - 1]) {
            start++;
        } else {
            ke_array_push(&r->outlines, (ke_outline){first + start, count - start, surface});
            break;
        }
    }
}

static rings weld_patches(const ke_outlines *polygons, dvec_array *points) {
    ke_welder welder = {.tolerance = WELD};
    rings r = {0};
    for (int i = 0; i < polygons->outlines.count; i++) {
        ke_outline outline = polygons->outlines.items[i];
        int first = r.corners.count;
        for (int k = 0; k < outline.count; k++) {
            ke_array_push(&r.corners, ke_weld(&welder, polygons->corners.items[outline.first + k]));
        }
        close_ring(&r, first, outline.look);
    }
    *points = ke_welder_finish(&welder);
    return r;
}

// Finds the points that lie along an edge of another polygon.
typedef struct junctions {
    const dvec *points;
    ke_index_array ends, found;
    ke_box_tree tree; // of `ends`
    KE_ARRAY(struct stop {
        double along;
        int point;
    })
    stops;
} junctions;

static junctions find_loose_ends(const dvec_array *points, const edges *open) {
    junctions j = {.points = points->items};
    bool *seen = ke_alloc(points->count, sizeof(bool));
    dbox *boxes = ke_alloc(open->count, sizeof(dbox));
    for (int i = 0; i < open->count; i++) {
        int point = open->items[i].from;
        if (!seen[point]) {
            seen[point] = true;
            boxes[j.ends.count] = dbox_at(points->items[point]);
            ke_array_push(&j.ends, point);
        }
    }
    j.tree = ke_box_tree_build(boxes, j.ends.count);
    free(boxes);
    free(seen);
    return j;
}

static int by_place(const void *left, const void *right) {
    const struct stop *a = left, *b = right;
    return a->along != b->along ? (a->along < b->along ? -1 : 1) : a->point - b->point;
}

// Both ways along an edge find the same points.
static void add_junctions(junctions *j, edge e, ke_index_array *corners) {
    dvec a = j->points[lesser(e.from, e.to)], b = j->points[greater(e.from, e.to)];
    dvec way = dsub(b, a);
    ke_box_tree_find(&j->tree, dbox_grow(dbox_join(dbox_at(a), dbox_at(b)), WELD), &j->found);
    j->stops.count = 0;
    for (int i = 0; i < j->found.count; i++) {
        int point = j->ends.items[j->found.items[i]];
        double along = ddot(dsub(j->points[point], a), way) / ddot(way, way);
        if (point != e.from && point != e.to && along > 0 && along < 1 &&
            ddistance(dlerp(a, b, along), j->points[point]) < WELD) {
            ke_array_push(&j->stops, (struct stop){along, point});
        }
    }
    if (j->stops.count > 1) {
        qsort(j->stops.items, j->stops.count, sizeof(struct stop), by_place);
    }
    for (int i = 0; i < j->stops.count; i++) {
        ke_array_push(corners, j->stops.items[e.from < e.to ? i : j->stops.count - 1 - i].point);
    }
}

static void remove_t_junctions(rings *r, const dvec_array *points) {
    edges open = open_edges(r);
    if (open.count > 0) {
        junctions j = find_loose_ends(points, &open);
        rings split = {0};
        for (int i = 0; i < r->outlines.count; i++) {
            ke_outline outline = r->outlines.items[i];
            const int *ring = r->corners.items + outline.first;
            int first = split.corners.count;
            for (int k = 0; k < outline.count; k++) {
                edge e = {ring[k], ring[(k + 1) % outline.count], 0};
                ke_array_push(&split.corners, e.from);
                if (bsearch(&e, open.items, open.count, sizeof e, by_ends)) {
                    add_junctions(&j, e, &split.corners);
                }
            }
            close_ring(&split, first, outline.look);
        }
        free_rings(r);
        *r = split;
        ke_array_free(&j.ends);
        ke_array_free(&j.found);
        ke_array_free(&j.stops);
        ke_box_tree_free(&j.tree);
    }
    ke_array_free(&open);
}

// A fan from a new point in the middle has no flat triangles, however many corners are in line.
// Simplifying takes the point out again.
static void add_ring(ke_skin *skin, const int *ring, int count, int surface) {
    if (count == 3) {
        ke_array_push(&skin->triangles, (ke_skin_triangle){{ring[0], ring[1], ring[2]}, surface});
        return;
    }
    dvec sum = {0, 0, 0};
    double total = 0;
    for (int i = 0; i < count; i++) {
        int next = ring[(i + 1) % count];
        dvec a = skin->points.items[ring[i]], b = skin->points.items[next];
        sum = dadd(sum, dscale(dadd(a, b), ddistance(a, b)));
        total += 2 * ddistance(a, b);
        ke_array_push(&skin->triangles,
                      (ke_skin_triangle){{ring[i], next, skin->points.count}, surface});
    }
    ke_array_push(&skin->points, dscale(sum, 1 / total));
}

static dvec corner_normal(const ke_skin *skin, const edges *hole, int i) {
    edge in = hole->items[i], out = hole->items[(i + 1) % hole->count];
    const dvec *points = skin->points.items;
    return dtriangle_normal(points[out.to], points[in.to], points[in.from]);
}

// The corner of least area, if possible among those that face as the hole does.
static int best_corner(const ke_skin *skin, const edges *hole) {
    const dvec *points = skin->points.items;
    dvec facing = {0, 0, 0};
    for (int i = 0; i < hole->count; i++) {
        edge e = hole->items[i];
        facing = dadd(facing,
                      dtriangle_normal(points[hole->items[0].from], points[e.to], points[e.from]));
    }
    int best = 0;
    double least = INFINITY;
    for (int i = 0; i < hole->count; i++) {
        dvec normal = corner_normal(skin, hole, i);
        double cost = dlength(normal) + (ddot(normal, facing) < 0 ? dlength(facing) : 0);
        if (cost < least) {
            least = cost;
            best = i;
        }
    }
    return best;
}

// A crack belongs to the surface beside it. A patch with any width gets a plane of its own.
static int surface_of_patch(ke_skin *skin, edge beside, dvec normal, double length) {
    if (dlength(normal) < WELD * length) {
        return beside.surface;
    }
    ke_surface own = {dplane_through(skin->points.items[beside.from], dnormalize(normal)),
                      skin->surfaces.items[beside.surface].look};
    ke_array_push(&skin->surfaces, own);
    return skin->surfaces.count - 1;
}

static void fill_hole(ke_skin *skin, edges *hole) {
    while (hole->count >= 3) {
        int best = hole->count <= MAX_SEARCHED_HOLE ? best_corner(skin, hole) : hole->count - 2;
        int next = (best + 1) % hole->count;
        edge *in = &hole->items[best], out = hole->items[next];
        const dvec *points = skin->points.items;
        dvec normal = corner_normal(skin, hole, best);
        double length = dmax(ddistance(points[in->from], points[in->to]),
                             ddistance(points[out.from], points[out.to]));
        int surface = surface_of_patch(skin, *in, normal, length);
        ke_array_push(&skin->triangles, (ke_skin_triangle){{out.to, in->to, in->from}, surface});
        skin->mended_area += dlength(normal) / 2;
        in->to = out.to;
        ke_array_remove(hole, next);
    }
}

// As many open edges leave a point as reach it, so a walk along them always meets itself.
static void fill_holes(ke_skin *skin, const edges *open) {
    int *first_out = ke_alloc(skin->points.count, sizeof(int)); // these hold indices plus 1
    int *next_out = ke_alloc(open->count, sizeof(int));
    int *step_from = ke_alloc(skin->points.count, sizeof(int));
    for (int i = 0; i < open->count; i++) {
        next_out[i] = first_out[open->items[i].from];
        first_out[open->items[i].from] = i + 1;
    }
    edges walk = {0}, hole = {0};
    for (int i = 0; i < open->count; i++) {
        for (int at = open->items[i].from; first_out[at];) {
            edge e = open->items[first_out[at] - 1];
            first_out[at] = next_out[first_out[at] - 1];
            ke_array_push(&walk, e);
            step_from[at] = walk.count;
            at = e.to;
            if (step_from[at]) {
                int start = step_from[at] - 1;
                hole.count = 0;
                for (int k = start; k < walk.count; k++) {
                    step_from[walk.items[k].from] = 0;
                    ke_array_push(&hole, walk.items[k]);
                }
                walk.count = start;
                fill_hole(skin, &hole);
            }
        }
    }
    ke_array_free(&walk);
    ke_array_free(&hole);
    free(first_out);
    free(next_out);
    free(step_from);
}

ke_skin ke_skin_stitch(ke_patches *patches, bool closed) {
    ke_skin skin = {.surfaces = patches->surfaces};
    rings r = weld_patches(&patches->polygons, &skin.points);
    ke_outlines_free(&patches->polygons);
    *patches = (ke_patches){0};
    // An edge that has been bent through one point can come to pass another.
    for (int pass = 0; pass < 2; pass++) {
        remove_t_junctions(&r, &skin.points);
    }
    for (int i = 0; i < r.outlines.count; i++) {
        ke_outline outline = r.outlines.items[i];
        add_ring(&skin, r.corners.items + outline.first, outline.count, outline.look);
    }
    if (closed) {
        edges open = open_edges(&r);
        fill_holes(&skin, &open);
        ke_array_free(&open);
    }
    free_rings(&r);
    ke_skin_simplify(&skin, closed);
    return skin;
}

void ke_skin_free(ke_skin *skin) {
    ke_array_free(&skin->points);
    ke_array_free(&skin->triangles);
    ke_array_free(&skin->surfaces);
}
