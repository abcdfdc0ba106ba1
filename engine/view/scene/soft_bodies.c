#include "scene/soft_bodies.h"

#include <karmic/engine/karma.h>

#include <stdlib.h>

enum {
    TUBE_SIDES = 8
};

static const kv_color white = {255, 255, 255, 255};

// Joins the last columns * rows vertices, and leaves out the squares that have lost a corner.
static void add_squares(kv_soft_bodies *n, int columns, int rows) {
    int first = n->vertices.count - columns * rows;
    for (int i = 0; i < columns * (rows - 1); i++) {
        int a = first + i,
            corners[6] = {a, a + 1, a + columns, a + 1, a + columns + 1, a + columns};
        bool whole = i % columns + 1 < columns;
        for (int k = 0; k < 6 && whole; k++) {
            whole = kp_is_finite(n->vertices.items[corners[k]].position);
        }
        for (int k = 0; k < 6 && whole; k++) {
            n->indices.items[n->indices.count++] = (uint32_t)corners[k];
        }
    }
}

// The way through a point, from the neighbours that it has on either side.
static kp_vec3 tangent(const kp_vec3 *point, int stride, bool has_before, bool has_after) {
    kp_vec3 before = has_before && kp_is_finite(point[-stride]) ? point[-stride] : *point;
    kp_vec3 after = has_after && kp_is_finite(point[stride]) ? point[stride] : *point;
    return kp_sub(after, before);
}

// The two sides are where the knots' surfaces are, and meet at the hem.
static void add_sheet(kv_soft_bodies *n, ke_network_shape shape, float side) {
    for (int i = 0; i < shape.columns * shape.rows; i++) {
        int row = i / shape.columns, column = i % shape.columns;
        const kp_vec3 *point = &n->points.items[i];
        kp_vec3 normal =
            kp_normalize(kp_cross(tangent(point, 1, column > 0, column + 1 < shape.columns),
                                  tangent(point, shape.columns, row > 0, row + 1 < shape.rows)));
        bool at_hem = row % (shape.rows - 1) == 0 || column % (shape.columns - 1) == 0;
        kp_vec3 position = kp_add_scaled(*point, normal, at_hem ? 0 : side * shape.thickness / 2);
        n->vertices.items[n->vertices.count++] = (kv_vertex){
            position, kp_scale(normal, side), (float)column / (float)(shape.columns - 1),
            (float)row / (float)(shape.rows - 1), white};
    }
    add_squares(n, shape.columns, shape.rows);
}

static void add_tube(kv_soft_bodies *n, ke_network_shape shape) {
    kp_vec3 across = {0};
    for (int i = 0; i < shape.columns; i++) {
        const kp_vec3 *point = &n->points.items[i];
        kp_vec3 along = kp_normalize(tangent(point, 1, i > 0, i + 1 < shape.columns));
        across = kv_carry_across(across, along);
        for (int k = 0; k <= TUBE_SIDES; k++) {
            float share = (float)k / TUBE_SIDES;
            kp_vec3 out = kp_rotate(kp_quat_from_turn(kp_scale(along, 2 * KP_PI * share)), across);
            n->vertices.items[n->vertices.count++] =
                (kv_vertex){kp_add_scaled(*point, out, shape.thickness / 2), out, share,
                            (float)(i + i % 2) / 2, white};
        }
    }
    add_squares(n, TUBE_SIDES + 1, shape.columns);
}

bool kv_draw_soft_body(kv_soft_bodies *soft_bodies, kv_renderer *renderer, const ke_actor *actor,
                       float blend, kv_instance look) {
    ke_network_shape shape;
    if (!ke_k_get_network(actor, blend, &shape, NULL)) {
        return false;
    }
    int count = shape.columns * shape.rows,
        vertices = count * (shape.rows > 1 ? 2 : TUBE_SIDES + 1);
    ke_array_reserve(&soft_bodies->points, count);
    ke_array_reserve(&soft_bodies->vertices, vertices);
    ke_array_reserve(&soft_bodies->indices, 6 * vertices);
    ke_array_reserve(&soft_bodies->meshes, soft_bodies->meshes.count + 1);
    ke_k_get_network(actor, blend, &shape, soft_bodies->points.items);
    soft_bodies->vertices.count = soft_bodies->indices.count = 0;
    if (shape.rows > 1) {
        add_sheet(soft_bodies, shape, 1);
        add_sheet(soft_bodies, shape, -1);
    } else {
        add_tube(soft_bodies, shape);
    }
    look.mesh = kv_add_mesh(
        renderer, (kv_triangles){soft_bodies->vertices.items, soft_bodies->indices.items,
                                 soft_bodies->vertices.count, soft_bodies->indices.count});
    look.pose = kp_pose_identity();
    look.scale = kp_v3(1, 1, 1);
    look.movable = true;
    soft_bodies->meshes.items[soft_bodies->meshes.count++] = look.mesh;
    kv_draw_mesh(renderer, &look);
    return true;
}

void kv_forget_soft_bodies(kv_soft_bodies *soft_bodies, kv_renderer *renderer) {
    while (soft_bodies->meshes.count > 0) {
        kv_remove_mesh(renderer, soft_bodies->meshes.items[--soft_bodies->meshes.count]);
    }
}

void kv_free_soft_bodies(kv_soft_bodies *soft_bodies, kv_renderer *renderer) {
    kv_forget_soft_bodies(soft_bodies, renderer);
    free(soft_bodies->meshes.items);
    free(soft_bodies->points.items);
    free(soft_bodies->vertices.items);
    free(soft_bodies->indices.items);
}
