// Three local changes, none of which can open a closed skin: merging a point into a neighbour,
// turning the edge between two triangles, and dropping two triangles that lie back to back.
#include "asset/csg/skin.h"

// How far, in UU, a merge may move a surface or its border.
#define SLACK KE_COPLANAR
// So short an edge goes even if that shifts the border between two surfaces in one plane.
#define SHORT_EDGE 0.5
// A triangle lower than this is a sliver, and may be given to its neighbour's surface.
#define SLIVER (1.25 * KE_COPLANAR)
enum {
    MAX_STAR = 48,
    MAX_PASSES = 24,
    GONE = -1
};

typedef struct simplifier {
    const dvec *points;
    const ke_surface *surfaces;
    ke_skin_triangle *triangles; // the surface of one that has been removed is GONE
    int triangle_count;
    // For each point, a list of the corners at it. A corner is 3 * triangle + 0, 1 or 2.
    int *first, *next;
    // For each point, the last pass that changed a triangle at it.
    int *changed;
    int pass, changes;
    bool closed; // in an open skin, triangles that lie back to back are the two sides of a sheet
} simplifier;

// A triangle as seen from one of its points.
typedef struct wedge {
    int corner, ahead, behind, surface;
} wedge;

typedef struct star {
    int centre, count;
    wedge wedges[MAX_STAR];
} star;

static wedge wedge_at(const simplifier *s, int corner) {
    const ke_skin_triangle *t = &s->triangles[corner / 3];
    return (wedge){corner, t->corners[(corner + 1) % 3], t->corners[(corner + 2) % 3], t->surface};
}

static void put_triangle(simplifier *s, int index, ke_skin_triangle triangle) {
    s->triangles[index] = triangle;
    for (int k = 0; k < 3; k++) {
        int point = triangle.corners[k];
        s->next[3 * index + k] = s->first[point];
        s->first[point] = 3 * index + k;
        s->changed[point] = s->pass;
    }
}

static void remove_triangle(simplifier *s, int index) {
    for (int k = 0; k < 3; k++) {
        int point = s->triangles[index].corners[k], *link = &s->first[point];
        while (*link != 3 * index + k) {
            link = &s->next[*link];
        }
        *link = s->next[*link];
        s->changed[point] = s->pass;
    }
    s->triangles[index].surface = GONE;
    s->changes++;
}

// Counts the triangles with an edge from one point to another, and gives the corner of one.
static int count_edges(const simplifier *s, int from, int to, int *corner) {
    int count = 0;
    for (int c = s->first[from]; c != GONE; c = s->next[c]) {
        if (wedge_at(s, c).ahead == to) {
            *corner = c;
            count++;
        }
    }
    return count;
}

static bool are_joined(const simplifier *s, int a, int b) {
    for (int c = s->first[a]; c != GONE; c = s->next[c]) {
        wedge w = wedge_at(s, c);
        if (w.ahead == b || w.behind == b) {
            return true;
        }
    }
    return false;
}

// Twice the area, and negative if the triangle faces away from its surface.
static double spread(const simplifier *s, int a, int b, int c, int surface) {
    return ddot(s->surfaces[surface].plane.normal,
                dtriangle_normal(s->points[a], s->points[b], s->points[c]));
}

// Over the longest side, and signed as `spread` is.
static double height(const simplifier *s, int a, int b, int c, int surface) {
    dvec ab = dsub(s->points[b], s->points[a]), bc = dsub(s->points[c], s->points[b]);
    dvec ac = dadd(ab, bc);
    double longest = sqrt(dmax(ddot(ab, ab), dmax(ddot(bc, bc), ddot(ac, ac))));
    return longest > 0 ? spread(s, a, b, c, surface) / longest : 0;
}

static bool gather_star(const simplifier *s, int point, star *out) {
    out->centre = point;
    out->count = 0;
    for (int c = s->first[point]; c != GONE; c = s->next[c]) {
        if (out->count == MAX_STAR) {
            return false;
        }
        out->wedges[out->count++] = wedge_at(s, c);
    }
    return out->count > 0;
}

static bool keeps_areas(const simplifier *s, const star *around, int target) {
    double allowed = SLACK * ddistance(s->points[around->centre], s->points[target]);
    bool counted[MAX_STAR] = {false};
    for (int i = 0; i < around->count; i++) {
        double change = 0;
        for (int k = i; k < around->count && (k > i || !counted[i]); k++) {
            wedge w = around->wedges[k];
            if (w.surface == around->wedges[i].surface) {
                counted[k] = true;
                change += spread(s, target, w.ahead, w.behind, w.surface) -
                          spread(s, around->centre, w.ahead, w.behind, w.surface);
            }
        }
        if (fabs(change) > allowed) {
            return false;
        }
    }
    return true;
}

static bool can_merge(const simplifier *s, const star *around, int target) {
    for (int i = 0; i < around->count; i++) {
        if (fabs(dplane_height(s->surfaces[around->wedges[i].surface].plane, s->points[target])) >
            SLACK) {
            return false;
        }
    }
    for (int i = 0; i < around->count; i++) {
        wedge w = around->wedges[i];
        if (w.ahead != target && w.behind != target) {
            double after = height(s, target, w.ahead, w.behind, w.surface);
            if (after < SLIVER && after < height(s, around->centre, w.ahead, w.behind, w.surface)) {
                return false;
            }
        }
    }
    return ddistance(s->points[around->centre], s->points[target]) < SHORT_EDGE ||
           keeps_areas(s, around, target);
}

static void merge(simplifier *s, const star *around, int target) {
    for (int i = 0; i < around->count; i++) {
        wedge w = around->wedges[i];
        remove_triangle(s, w.corner / 3);
        if (w.ahead != target && w.behind != target) {
            put_triangle(s, w.corner / 3,
                         (ke_skin_triangle){{target, w.ahead, w.behind}, w.surface});
        }
    }
}

// Into the nearest neighbour that will do, which keeps the triangles evenly spread.
static void try_merging(simplifier *s, int point) {
    star around;
    if (!gather_star(s, point, &around)) {
        return;
    }
    int best = GONE;
    double nearest = INFINITY;
    for (int i = 0; i < around.count; i++) {
        int target = around.wedges[i].ahead;
        double distance = ddistance(s->points[point], s->points[target]);
        if (distance < nearest && (distance < SLIVER || can_merge(s, &around, target))) {
            nearest = distance;
            best = target;
        }
    }
    if (best != GONE) {
        merge(s, &around, best);
    }
}

// Whether the angles at c and d, which face the edge from a to b, add up to over half a turn.
static bool breaks_delaunay(dvec a, dvec b, dvec c, dvec d) {
    double cos_c = ddot(dsub(a, c), dsub(b, c)), sin_c = dlength(dtriangle_normal(c, a, b));
    double cos_d = ddot(dsub(a, d), dsub(b, d)), sin_d = dlength(dtriangle_normal(d, a, b));
    return sin_c * cos_d + cos_c * sin_d < -1e-6 * (sin_c * sin_d + fabs(cos_c * cos_d));
}

// The triangles are a, b, c and b, a, d, and would become a, d, c and d, b, c on `twin`'s surface.
static bool should_turn(const simplifier *s, int a, wedge own, wedge twin) {
    int b = own.ahead, c = own.behind, d = twin.behind;
    const dvec *p = s->points;
    bool is_sliver = dlength(dtriangle_normal(p[a], p[b], p[c])) < SLIVER * ddistance(p[a], p[b]) &&
                     ddot(dsub(p[c], p[a]), dsub(p[c], p[b])) < 0;
    double own_height = height(s, a, b, c, own.surface);
    bool is_bad = is_sliver || (own.surface == twin.surface && own_height < 0);
    if (!is_bad && (own.surface != twin.surface || !breaks_delaunay(p[a], p[b], p[c], p[d]))) {
        return false;
    }
    double before = dmin(own_height, height(s, b, a, d, twin.surface));
    double after = dmin(height(s, a, d, c, twin.surface), height(s, d, b, c, twin.surface));
    return after > dmin(before + 1e-9, is_bad ? INFINITY : SLIVER) && c != d &&
           !are_joined(s, c, d);
}

static void improve_edge(simplifier *s, int corner) {
    int a = s->triangles[corner / 3].corners[corner % 3], twin_corner = GONE, unused = GONE;
    wedge own = wedge_at(s, corner);
    for (int c = s->first[own.ahead]; s->closed && c != GONE; c = s->next[c]) {
        wedge other = wedge_at(s, c);
        if (other.ahead == a && other.behind == own.behind) {
            remove_triangle(s, corner / 3);
            remove_triangle(s, c / 3);
            return;
        }
    }
    if (count_edges(s, own.ahead, a, &twin_corner) != 1) {
        return;
    }
    wedge twin = wedge_at(s, twin_corner);
    if (should_turn(s, a, own, twin) && count_edges(s, a, own.ahead, &unused) == 1) {
        remove_triangle(s, corner / 3);
        remove_triangle(s, twin_corner / 3);
        put_triangle(s, corner / 3, (ke_skin_triangle){{a, twin.behind, own.behind}, twin.surface});
        put_triangle(s, twin_corner / 3,
                     (ke_skin_triangle){{twin.behind, own.ahead, own.behind}, twin.surface});
    }
}

static bool is_fresh(const simplifier *s, int point) {
    return s->changed[point] >= s->pass - 1;
}

static void run_pass(simplifier *s, int point_count) {
    // The last points are the middles of fans, and the best to lose first.
    for (int point = point_count - 1; point >= 0; point--) {
        if (is_fresh(s, point)) {
            try_merging(s, point);
        }
    }
    for (int corner = 0; corner < 3 * s->triangle_count; corner++) {
        const ke_skin_triangle *t = &s->triangles[corner / 3];
        if (t->surface != GONE && is_fresh(s, t->corners[corner % 3]) &&
            is_fresh(s, t->corners[(corner + 1) % 3])) {
            improve_edge(s, corner);
        }
    }
}

void ke_skin_simplify(ke_skin *skin, bool closed) {
    simplifier s = {.points = skin->points.items,
                    .surfaces = skin->surfaces.items,
                    .triangles = skin->triangles.items,
                    .triangle_count = skin->triangles.count,
                    .closed = closed,
                    .first = ke_alloc(skin->points.count, sizeof(int)),
                    .next = ke_alloc(skin->triangles.count, 3 * sizeof(int)),
                    .changed = ke_alloc(skin->points.count, sizeof(int))};
    for (int point = 0; point < skin->points.count; point++) {
        s.first[point] = GONE;
    }
    for (int t = 0; t < s.triangle_count; t++) {
        put_triangle(&s, t, s.triangles[t]);
    }
    do {
        s.pass++;
        s.changes = 0;
        run_pass(&s, skin->points.count);
    } while (s.changes > 0 && s.pass < MAX_PASSES);

    skin->triangles.count = 0;
    for (int t = 0; t < s.triangle_count; t++) {
        if (s.triangles[t].surface != GONE) {
            s.triangles[skin->triangles.count++] = s.triangles[t];
        }
    }
    free(s.first);
    free(s.next);
    free(s.changed);
}
