// The convex hull of some points, by Qhull.
#include "geometry/build.h"

#include "core/memory.h"
#include "core/system.h"
#include "geometry/precise.h"

#include <libqhull_r/qhull_ra.h>

// The points in hand, and the box about them along their own longest directions.
typedef struct cloud {
    kp_vec3 *points;
    int count;
    kp_vec3 axes[3];
    float low[3], size[3];
} cloud;

// The offset from `from` to the furthest point, apart from what lies along the first axes.
static kp_vec3 furthest_offset(const cloud *c, kp_vec3 from, int ignored_axes) {
    kp_vec3 best = {0, 0, 0};
    for (int i = 0; i < c->count; i++) {
        kp_vec3 offset = kp_sub(c->points[i], from);
        offset = ignored_axes ? kp_reject(offset, c->axes[0]) : offset;
        best = kp_length_squared(offset) > kp_length_squared(best) ? offset : best;
    }
    return best;
}

static double coordinate(const cloud *c, int point, int axis) {
    return kp_ddot(kp_dsub(kp_widen(c->points[point]), kp_widen(c->points[0])),
                   kp_widen(c->axes[axis]));
}

static void measure(cloud *c) {
    for (int axis = 0; axis < 3; axis++) {
        float low = 0, high = 0;
        for (int i = 0; i < c->count; i++) {
            low = kp_min(low, (float)coordinate(c, i, axis));
            high = kp_max(high, (float)coordinate(c, i, axis));
        }
        c->low[axis] = low;
        c->size[axis] = high - low;
    }
}

static void find_axes(cloud *c) {
    kp_vec3 end = kp_add(c->points[0], furthest_offset(c, c->points[0], 0));
    c->axes[0] = kp_normalize(furthest_offset(c, end, 0));
    c->axes[1] = kp_normalize(kp_reject(furthest_offset(c, end, 1), c->axes[0]));
    c->axes[2] = kp_cross(c->axes[0], c->axes[1]);
    measure(c);
}

// There is room for twice the points.
static void thicken(cloud *c, float thickness) {
    float middle = c->low[2] + 0.5f * c->size[2];
    for (int i = c->count - 1; i >= 0; i--) {
        kp_vec3 flat = kp_add_scaled(c->points[i], c->axes[2], middle - (float)coordinate(c, i, 2));
        c->points[c->count + i] = kp_add_scaled(flat, c->axes[2], 0.5f * thickness);
        c->points[i] = kp_add_scaled(flat, c->axes[2], -0.5f * thickness);
    }
    c->count *= 2;
    measure(c);
}

// The index of the point among the polyhedron's vertices, or -1 if there is no room for it.
static int vertex_for(kp_polyhedron *p, int *sources, const cloud *c, int point) {
    for (int i = 0; i < p->vertex_count; i++) {
        if (sources[i] == point) {
            return i;
        }
    }
    if (p->vertex_count == KP_MAX_HULL_VERTICES || point < 0 || point >= c->count) {
        return -1;
    }
    sources[p->vertex_count] = point;
    p->vertices[p->vertex_count] = c->points[point];
    return p->vertex_count++;
}

static bool read_face(qhT *qh, facetT *facet, const cloud *c, int *sources, kp_polyhedron *p) {
    setT *ring = qh_facet3vertex(qh, facet);
    int count = qh_setsize(qh, ring), start = p->starts[p->face_count];
    bool fits =
        count >= 3 && p->face_count < KP_MAX_HULL_FACES && start + count <= KP_MAX_HULL_CORNERS;
    for (int i = 0; fits && i < count; i++) {
        // Qhull lists them clockwise.
        const vertexT *vertex = SETelem_(ring, count - 1 - i);
        int index = vertex_for(p, sources, c, qh_pointid(qh, vertex->point));
        p->corners[start + i] = (uint8_t)index;
        fits = index >= 0;
    }
    qh_settempfree(qh, &ring);
    if (fits) {
        p->starts[++p->face_count] = (uint16_t)(start + count);
    }
    return fits;
}

static kp_result read_faces(qhT *qh, const cloud *c, kp_polyhedron *p) {
    // Qhull leaves by a long jump when it runs out of memory.
    if (setjmp(qh->errexit)) {
        qh->NOerrexit = True;
        return KP_ERROR_MEMORY;
    }
    qh->NOerrexit = False;
    int sources[KP_MAX_HULL_VERTICES];
    p->vertex_count = p->face_count = p->starts[0] = 0;
    facetT *facet = qh->facet_list;
    while (facet && facet->next && read_face(qh, facet, c, sources, p)) {
        facet = facet->next;
    }
    qh->NOerrexit = True;
    return facet && facet->next ? KP_ERROR_DEGENERATE : KP_OK;
}

// Faces merge when they are flat to within the rounding of the points, or a small share of the
// size.
static int merge_tolerance_ppm(const cloud *c) {
    float distance = kp_largest(kp_vabs(c->points[0])) + c->size[0];
    return (int)kp_clamp(0.2f * distance / c->size[0], 10, 1000);
}

static kp_result run_qhull(const cloud *c, double *coordinates, kp_polyhedron *p) {
    for (int i = 0; i < 3 * c->count; i++) {
        coordinates[i] = (coordinate(c, i / 3, i % 3) - c->low[i % 3]) / c->size[0];
    }
    // Qhull has to be given a file for its messages.
    char messages[64], options[64];
    FILE *sink = kp_open_buffer(messages, sizeof messages);
    if (!sink) {
        return KP_ERROR_MEMORY;
    }
    // It adds the furthest point each time, so stopping early leaves out the least.
    kp_format(
        options, sizeof options, "qhull Pp Q12 C-%de-7 TA%d%s",
        (int)kp_clamp(1e6f * c->size[2] / c->size[0], 1, 10.0f * (float)merge_tolerance_ppm(c)),
        KP_MAX_HULL_VERTICES - 4, c->count > KP_MAX_HULL_VERTICES ? " Q9" : "");
    qhT qh;
    qh_zero(&qh, sink);
    int status = qh_new_qhull(&qh, 3, c->count, coordinates, False, options, NULL, sink);
    kp_result result = status == qh_ERRnone  ? read_faces(&qh, c, p)
                       : status == qh_ERRmem ? KP_ERROR_MEMORY
                                             : KP_ERROR_DEGENERATE;
    int long_count, long_bytes;
    qh_freeqhull(&qh, False);
    qh_memfreeshort(&qh, &long_count, &long_bytes);
    (void)fclose(sink);
    return result;
}

static kp_result build_from_cloud(const kp_allocator *allocator, cloud *c, kp_shape **shape) {
    find_axes(c);
    if (!(c->size[1] >= kp_max(KP_MIN_SIZE, 1e-5f * c->size[0]))) {
        return KP_ERROR_DEGENERATE;
    }
    float thickness = kp_flat_thickness(c->size[0]);
    if (c->size[2] < 0.1f * thickness) {
        thicken(c, thickness);
    }
    double *coordinates = kp_allocate(allocator, 3 * (size_t)c->count * sizeof(double));
    if (!coordinates) {
        return KP_ERROR_MEMORY;
    }
    kp_polyhedron polyhedron;
    kp_result result = run_qhull(c, coordinates, &polyhedron);
    kp_release(allocator, coordinates);
    return result == KP_OK ? kp_pack_polyhedron(allocator, &polyhedron, shape) : result;
}

kp_result kp_build_hull(const kp_allocator *allocator, const kp_vec3 *points, int count,
                        kp_mat3 map, kp_shape **shape) {
    if (count < 3) {
        return KP_ERROR_DEGENERATE;
    }
    cloud c = {.points = kp_allocate(allocator, 2 * (size_t)count * sizeof(kp_vec3)),
               .count = count};
    if (!c.points) {
        return KP_ERROR_MEMORY;
    }
    for (int i = 0; i < count; i++) {
        c.points[i] = kp_mat3_apply(map, points[i]);
    }
    kp_result result = build_from_cloud(allocator, &c, shape);
    kp_release(allocator, c.points);
    return result;
}
