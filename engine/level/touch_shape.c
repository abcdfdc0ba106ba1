#include "level/touch_shape.h"

#define CONTACT_GAP 1e-3f // UU
#define MAX_REFINEMENTS 32
// A swept shape is a little smaller, so that grazing along a surface is no series of touches.
#define SWEPT_SCALE 0.99f

static void fit_primitive(ke_touch_shape *shape, const ke_primitive *primitive, kp_vec3 scale) {
    kp_vec3 half = shape->box;
    if (primitive->kind == KE_PRIMITIVE_SPHERE) {
        shape->ball = half;
        shape->box = kp_v3(0, 0, 0);
    } else if (primitive->kind == KE_PRIMITIVE_CYLINDER) {
        shape->disc = kp_v3(half.x, half.y, 0);
        shape->box = kp_v3(0, 0, half.z);
    } else if (primitive->kind == KE_PRIMITIVE_CAPSULE) {
        shape->ball = kp_scale(scale, primitive->half_size.x);
        shape->box = kp_v3(0, 0, kp_max(half.z - shape->ball.z, 0));
    }
}

// True of the built-in meshes.
static bool is_one_primitive(const ke_mesh *mesh) {
    const ke_primitive *only = mesh->primitive_count == 1 ? mesh->primitives : NULL;
    if (!only || only->kind == KE_PRIMITIVE_HULL || only->pose.rotation.w != 1) {
        return false;
    }
    kp_vec3 size = kp_sub(mesh->bounds.max, mesh->bounds.min);
    return kp_length(kp_add_scaled(size, only->half_size, -2)) < CONTACT_GAP;
}

ke_touch_shape ke_touch_shape_of(const ke_actor *actor) {
    ke_touch_shape shape = {0};
    ke_placed_mesh placed = ke_actor_mesh(actor);
    const ke_mesh *mesh = placed.mesh;
    if (!mesh || (actor->use_cylinder_collision && !actor->brush)) {
        shape.disc = kp_v3(actor->collision_radius, actor->collision_radius, 0);
        shape.box = kp_v3(0, 0, actor->collision_height);
        shape.upright = true;
    } else {
        kp_vec3 middle = kp_lerp(mesh->bounds.min, mesh->bounds.max, 0.5f);
        shape.center = kp_mul(placed.scale, kp_sub(middle, placed.pivot));
        shape.box = kp_mul(kp_vabs(placed.scale), kp_sub(mesh->bounds.max, middle));
        if (is_one_primitive(mesh)) {
            fit_primitive(&shape, &mesh->primitives[0], kp_vabs(placed.scale));
        } else if (mesh->primitive_count || mesh->surface.point_count) {
            shape.wrapped = placed;
        }
    }
    shape.reach =
        kp_length(shape.center) + kp_length(kp_add(shape.box, kp_add(shape.disc, shape.ball)));
    return shape;
}

static kp_vec3 farthest_on_ellipsoid(kp_vec3 half, kp_vec3 direction) {
    return kp_mul(half, kp_normalize(kp_mul(half, direction)));
}

static kp_vec3 farthest_on_sum(const ke_touch_shape *shape, kp_vec3 direction) {
    kp_vec3 point =
        kp_v3(copysignf(shape->box.x, direction.x), copysignf(shape->box.y, direction.y),
              copysignf(shape->box.z, direction.z));
    point = kp_add(point, farthest_on_ellipsoid(shape->disc, direction));
    return kp_add(point, farthest_on_ellipsoid(shape->ball, direction));
}

static kp_vec3 farthest_of(const kp_vec3 *points, uint32_t count, kp_vec3 direction) {
    kp_vec3 best = points[0];
    for (uint32_t i = 1; i < count; i++) {
        best = kp_dot(points[i], direction) > kp_dot(best, direction) ? points[i] : best;
    }
    return best;
}

static kp_vec3 farthest_on_primitive(const ke_primitive *primitive, kp_vec3 direction) {
    if (primitive->point_count) {
        return farthest_of(primitive->points, primitive->point_count, direction);
    }
    ke_touch_shape sum = {.box = primitive->half_size};
    fit_primitive(&sum, primitive, kp_v3(1, 1, 1));
    kp_quat rotation = primitive->pose.rotation;
    kp_vec3 point = farthest_on_sum(&sum, kp_unrotate(rotation, direction));
    return kp_add(primitive->pose.position, kp_rotate(rotation, point));
}

static kp_vec3 farthest_on_mesh(const ke_placed_mesh *placed, kp_vec3 direction) {
    const ke_mesh *mesh = placed->mesh;
    direction = kp_mul(placed->scale, direction);
    kp_vec3 best = mesh->primitive_count
                       ? farthest_on_primitive(&mesh->primitives[0], direction)
                       : farthest_of(mesh->surface.points, mesh->surface.point_count, direction);
    for (uint32_t i = 1; i < mesh->primitive_count; i++) {
        kp_vec3 point = farthest_on_primitive(&mesh->primitives[i], direction);
        best = kp_dot(point, direction) > kp_dot(best, direction) ? point : best;
    }
    return kp_mul(placed->scale, kp_sub(best, placed->pivot));
}

// The point of the shape that lies farthest along a direction, measured from the Location.
static kp_vec3 farthest(const ke_touch_shape *shape, kp_quat rotation, kp_vec3 direction,
                        float scale) {
    kp_vec3 local = shape->upright ? direction : kp_unrotate(rotation, direction);
    kp_vec3 point = shape->wrapped.mesh
                        ? kp_sub(farthest_on_mesh(&shape->wrapped, local), shape->center)
                        : farthest_on_sum(shape, local);
    point = kp_add_scaled(shape->center, point, scale);
    return shape->upright ? point : kp_rotate(rotation, point);
}

kp_aabb ke_touch_shape_bounds(const ke_touch_shape *shape, kp_pose pose) {
    kp_vec3 half = kp_add(shape->box, kp_add(shape->disc, shape->ball));
    kp_vec3 center = shape->center;
    if (!shape->upright) {
        kp_mat3 axes = kp_mat3_from_quat(pose.rotation);
        center = kp_mat3_apply(axes, center);
        half = kp_mat3_apply((kp_mat3){kp_vabs(axes.x), kp_vabs(axes.y), kp_vabs(axes.z)}, half);
    }
    center = kp_add(center, pose.position);
    return (kp_aabb){kp_sub(center, half), kp_add(center, half)};
}

// The search below is Gilbert, Johnson and Keerthi's. It runs in doubles because a tiny actor may
// meet a trigger as wide as the level.
typedef struct point {
    double at[3];
} point;

static double dot(point a, point b) {
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static point add_scaled(point a, point b, double scale) {
    return (point){
        {a.at[0] + b.at[0] * scale, a.at[1] + b.at[1] * scale, a.at[2] + b.at[2] * scale}};
}

// Drops the origin onto the line, plane or space through the corners. False if it lands outside
// them, or they are degenerate.
static bool project_origin(const point *corners, int count, point *nearest) {
    point edges[3];
    double along[3][3], weights[3] = {0}, rest = 1;
    *nearest = corners[0];
    for (int i = 0; i < count - 1; i++) {
        point edge = add_scaled(corners[i + 1], corners[0], -1);
        edges[i] = edge;
        for (int j = 0; j < i; j++) {
            along[i][j] = dot(edges[i], edges[j]) / dot(edges[j], edges[j]);
            edges[i] = add_scaled(edges[i], edges[j], -along[i][j]);
        }
        if (dot(edges[i], edges[i]) <= dot(edge, edge) * 1e-20) {
            return false;
        }
        weights[i] = -dot(*nearest, edges[i]) / dot(edges[i], edges[i]);
        *nearest = add_scaled(*nearest, edges[i], weights[i]);
    }
    for (int i = count - 2; i >= 0; i--) {
        if (weights[i] < 0) {
            return false;
        }
        for (int j = 0; j < i; j++) {
            weights[j] -= weights[i] * along[i][j];
        }
        rest -= weights[i];
    }
    return rest >= 0;
}

// Adds a corner, keeps the face with it that is nearest the origin, and gives its nearest point.
static point extend_simplex(point *corners, int *count, point newest) {
    point best[4] = {newest}, nearest = newest;
    int best_count = 1;
    for (int subset = 1; subset < 1 << *count; subset++) {
        point face[4] = {newest}, candidate;
        int size = 1;
        for (int i = 0; i < *count; i++) {
            if (subset >> i & 1) {
                face[size++] = corners[i];
            }
        }
        if (project_origin(face, size, &candidate) &&
            dot(candidate, candidate) < dot(nearest, nearest)) {
            nearest = candidate;
            best_count = size;
            for (int i = 1; i < size; i++) {
                best[i] = face[i];
            }
        }
    }
    for (*count = 0; *count < best_count; ++*count) {
        corners[*count] = best[*count];
    }
    return nearest;
}

static point widen(kp_vec3 v) {
    return (point){{v.x, v.y, v.z}};
}

// Settles without a search the commonest case: the middle of a shape inside a trigger's cylinder.
static bool holds_middle(const ke_touch_shape *cylinder, kp_vec3 place, const ke_touch_shape *other,
                         kp_pose other_pose) {
    if (!cylinder->upright || other->wrapped.mesh) {
        return false;
    }
    kp_vec3 way = kp_sub(kp_to_world(other_pose, other->center), place);
    return fabsf(way.z) < cylinder->box.z &&
           way.x * way.x + way.y * way.y < cylinder->disc.x * cylinder->disc.x;
}

bool ke_touch_shapes_meet(const ke_touch_shape *a, kp_pose a_pose, const ke_touch_shape *b,
                          kp_pose b_pose, kp_vec3 travel) {
    float scale = kp_length_squared(travel) > 0 ? SWEPT_SCALE : 1;
    if (scale == 1 && (holds_middle(a, a_pose.position, b, b_pose) ||
                       holds_middle(b, b_pose.position, a, a_pose))) {
        return true;
    }
    point offset = add_scaled(widen(a_pose.position), widen(b_pose.position), -1);
    point corners[4] = {0}, nearest = dot(offset, offset) > 0 ? offset : (point){{1, 0, 0}};
    int count = 0;
    for (int i = 0; i < MAX_REFINEMENTS; i++) {
        kp_vec3 away = kp_v3((float)nearest.at[0], (float)nearest.at[1], (float)nearest.at[2]);
        point corner =
            add_scaled(offset, widen(farthest(a, a_pose.rotation, kp_neg(away), scale)), 1);
        corner = add_scaled(corner, widen(farthest(b, b_pose.rotation, away, scale)), -1);
        corner = add_scaled(corner, widen(travel), kp_dot(travel, away) > 0 ? -1 : 0);
        if (dot(corner, nearest) > 0) {
            return false;
        }
        nearest = extend_simplex(corners, &count, corner);
        if (count == 4 || dot(nearest, nearest) < CONTACT_GAP * CONTACT_GAP) {
            return true;
        }
    }
    return true;
}

static bool line_crosses_triangle(kp_vec3 from, kp_vec3 to, kp_vec3 a, kp_vec3 b, kp_vec3 c) {
    kp_vec3 normal = kp_cross(kp_sub(b, a), kp_sub(c, a)), line = kp_sub(to, from);
    if (kp_dot(kp_sub(from, a), normal) * kp_dot(kp_sub(to, a), normal) >= 0) {
        return false;
    }
    a = kp_sub(a, from);
    b = kp_sub(b, from);
    c = kp_sub(c, from);
    float u = kp_dot(line, kp_cross(a, b)), v = kp_dot(line, kp_cross(b, c));
    float w = kp_dot(line, kp_cross(c, a));
    return (u >= 0 && v >= 0 && w >= 0) || (u <= 0 && v <= 0 && w <= 0);
}

bool ke_line_crosses_mesh(const ke_actor *actor, kp_vec3 from, kp_vec3 to) {
    ke_placed_mesh placed = ke_actor_mesh(actor);
    if (!placed.mesh) {
        return false;
    }
    const ke_triangles *surface = &placed.mesh->surface;
    from = kp_to_local(ke_actor_pose(actor), from);
    to = kp_to_local(ke_actor_pose(actor), to);
    for (uint32_t i = 0; i < surface->triangle_count; i++) {
        kp_vec3 corners[3];
        for (uint32_t corner = 0; corner < 3; corner++) {
            kp_vec3 in_mesh = surface->points[surface->indices[3 * i + corner]];
            corners[corner] = kp_mul(placed.scale, kp_sub(in_mesh, placed.pivot));
        }
        if (line_crosses_triangle(from, to, corners[0], corners[1], corners[2])) {
            return true;
        }
    }
    return false;
}
