#pragma once

#include <karmic/engine/mesh.h>

// What the surface encloses; negative if it faces inward.
static inline double mesh_volume(const ke_mesh *mesh) {
    double sum = 0;
    for (uint32_t t = 0; t < mesh->surface.triangle_count; t++) {
        const uint32_t *corners = mesh->surface.indices + 3 * t;
        const kp_vec3 *p = mesh->surface.points;
        sum += kp_dot(p[corners[0]], kp_cross(p[corners[1]], p[corners[2]]));
    }
    return sum / 6;
}

// Whether every drawn triangle faces the way of its vertices' normals.
static inline bool normals_agree(const ke_mesh *mesh) {
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        const uint32_t *corners = mesh->indices + i - i % 3;
        kp_vec3 a = mesh->vertices[corners[0]].position;
        kp_vec3 facing = kp_cross(kp_sub(mesh->vertices[corners[1]].position, a),
                                  kp_sub(mesh->vertices[corners[2]].position, a));
        if (kp_dot(kp_normalize(facing), mesh->vertices[mesh->indices[i]].normal) < 0.9f) {
            return false;
        }
    }
    return true;
}
