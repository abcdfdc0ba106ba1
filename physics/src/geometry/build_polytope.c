// Packing a convex surface into a shape.
#include "geometry/build.h"

#include "core/memory.h"
#include "geometry/mass.h"

static kp_vec3 corner_of(const kp_polyhedron *p, int corner) {
    return p->vertices[p->corners[corner]];
}

static void write_vertices(const kp_polyhedron *p, kp_hull *hull) {
    kp_quad3 *vertices = (kp_quad3 *)kp_hull_vertices(hull);
    kp_aabb bounds = {p->vertices[0], p->vertices[0]};
    for (int i = 0; i < 4 * kp_quad_count(p->vertex_count); i++) {
        kp_vec3 vertex = p->vertices[i < p->vertex_count ? i : p->vertex_count - 1];
        kp_quad_set(&vertices[i / 4], i % 4, vertex);
        bounds = kp_aabb_include(bounds, vertex);
    }
    hull->solid.shape.bounds = bounds;
}

static void write_planes(const kp_polyhedron *p, kp_hull *hull) {
    kp_planes *planes = (kp_planes *)kp_hull_planes(hull);
    for (int i = 0; i < 4 * kp_quad_count(p->face_count); i++) {
        int face = i < p->face_count ? i : p->face_count - 1, first = p->starts[face];
        kp_dvec area = {0, 0, 0};
        for (int j = first + 2; j < p->starts[face + 1]; j++) {
            area = kp_dadd_scaled(
                area, kp_area_vector(corner_of(p, first), corner_of(p, j - 1), corner_of(p, j)), 1);
        }
        kp_vec3 normal = kp_narrow(kp_dnormalize(area));
        float offset = -INFINITY;
        for (int j = 0; j < p->vertex_count; j++) {
            offset = kp_max(offset, kp_dot(normal, p->vertices[j]));
        }
        kp_quad_set(&planes[i / 4].normal, i % 4, normal);
        planes[i / 4].offset[i % 4] = offset;
    }
}

// Each edge runs upward in index in one face and downward in another. False if any does not.
static bool write_edges(const kp_polyhedron *p, kp_hull *hull) {
    kp_hull_edge *edges = (kp_hull_edge *)kp_hull_edges(hull);
    int count = 0;
    for (int face = 0; face < p->face_count; face++) {
        for (int i = p->starts[face], last = p->starts[face + 1] - 1; i < p->starts[face + 1];
             last = i++) {
            bool upward = p->corners[last] < p->corners[i];
            uint16_t low = p->corners[upward ? last : i], high = p->corners[upward ? i : last];
            int e = 0;
            while (e < count && (edges[e].vertices[0] != low || edges[e].vertices[1] != high)) {
                e++;
            }
            if (e == hull->edge_count) {
                return false;
            }
            count += e == count;
            edges[e].vertices[0] = low;
            edges[e].vertices[1] = high;
            edges[e].faces[upward] = (uint16_t)face;
        }
    }
    return true;
}

static void write_mass_and_core(const kp_polyhedron *p, kp_hull *hull) {
    kp_solid *solid = &hull->solid;
    kp_moments moments = {.origin = kp_aabb_center(solid->shape.bounds)};
    for (int face = 0; face < p->face_count; face++) {
        int first = p->starts[face];
        for (int i = first + 2; i < p->starts[face + 1]; i++) {
            kp_add_tetrahedron(&moments, corner_of(p, first), corner_of(p, i - 1), corner_of(p, i));
        }
    }
    solid->unit_mass = kp_moments_mass(&moments);
    kp_vec3 center = solid->unit_mass.center;
    float inner = INFINITY;
    for (int face = 0; face < p->face_count; face++) {
        inner =
            kp_min(inner, kp_hull_offset(hull, face) - kp_dot(kp_hull_normal(hull, face), center));
    }
    for (int i = 0; i < p->vertex_count; i++) {
        solid->reach = kp_max(solid->reach, kp_distance(p->vertices[i], center));
    }
    solid->shape.core_center = center;
    solid->shape.core_radius = kp_max(inner, 0);
}

kp_result kp_pack_polyhedron(const kp_allocator *allocator, const kp_polyhedron *polyhedron,
                             kp_shape **shape) {
    int vertices = polyhedron->vertex_count, faces = polyhedron->face_count;
    int corners = polyhedron->starts[faces];
    if (vertices < 4 || faces < 4 || corners % 2) {
        return KP_ERROR_DEGENERATE;
    }
    kp_hull *hull =
        kp_new_shape(allocator, KP_SHAPE_HULL, kp_hull_size(vertices, faces, corners / 2));
    if (!hull) {
        return KP_ERROR_MEMORY;
    }
    hull->vertex_count = vertices;
    hull->face_count = faces;
    hull->edge_count = corners / 2;
    memcpy((void *)kp_hull_face_starts(hull), polyhedron->starts, ((size_t)faces + 1) * 2);
    memcpy((void *)kp_hull_corners(hull), polyhedron->corners, (size_t)corners);
    write_vertices(polyhedron, hull);
    write_planes(polyhedron, hull);
    write_mass_and_core(polyhedron, hull);
    if (!write_edges(polyhedron, hull) || !(hull->solid.unit_mass.mass > 0)) {
        kp_release(allocator, hull);
        return KP_ERROR_DEGENERATE;
    }
    *shape = &hull->solid.shape;
    return KP_OK;
}

kp_result kp_build_box(const kp_allocator *allocator, kp_vec3 half_extents, kp_shape **shape) {
    kp_vec3 half = half_extents;
    if ((half.x < KP_MIN_SIZE) + (half.y < KP_MIN_SIZE) + (half.z < KP_MIN_SIZE) > 1) {
        return KP_ERROR_DEGENERATE;
    }
    float thin = 0.5f * kp_flat_thickness(2 * kp_largest(half));
    half = kp_v3(half.x < KP_MIN_SIZE ? thin : half.x, half.y < KP_MIN_SIZE ? thin : half.y,
                 half.z < KP_MIN_SIZE ? thin : half.z);
    kp_polyhedron box = {
        .vertex_count = 8,
        .face_count = 6,
        .starts = {0, 4, 8, 12, 16, 20, 24},
        .corners = {0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4, 2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6}};
    for (int i = 0; i < 8; i++) {
        box.vertices[i] =
            kp_v3(i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z);
    }
    kp_result result = kp_pack_polyhedron(allocator, &box, shape);
    if (result == KP_OK) {
        kp_solid *solid = (kp_solid *)*shape;
        kp_mat3 inertia = solid->unit_mass.inertia;
        solid->shape.type = KP_SHAPE_BOX;
        solid->half_extents = half;
        // Rounding must not give a symmetric body a lean.
        solid->shape.core_center = solid->unit_mass.center = kp_v3(0, 0, 0);
        solid->unit_mass.inertia = kp_mat3_diagonal(kp_v3(inertia.x.x, inertia.y.y, inertia.z.z));
    }
    return result;
}
