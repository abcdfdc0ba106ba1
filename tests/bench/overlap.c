#include "overlap.h"

#include <stdlib.h>

// The icosahedron's, with parallel edges and faces counted once.
enum {
    MOST_CORNERS = 12,
    MOST_EDGES = 15,
    MOST_FACES = 10
};

// Every shape is the hull of a few corners, grown by a radius.
typedef struct convex {
    kp_vec3 corners[MOST_CORNERS], edges[MOST_EDGES], normals[MOST_FACES];
    int corner_count, edge_count, normal_count;
    float radius;
} convex;

static void add_direction(kp_vec3 *list, int *count, kp_vec3 direction) {
    kp_vec3 unit = kp_normalize(direction);
    for (int i = 0; i < *count; i++) {
        if (fabsf(kp_dot(list[i], unit)) > 0.999f) {
            return;
        }
    }
    list[(*count)++] = unit;
}

static convex icosahedron(float radius) {
    convex c = {.corner_count = MOST_CORNERS};
    const kp_vec3 *p = c.corners;
    icosahedron_points(radius, c.corners);
    // Only neighbouring corners are less than a right angle apart.
    for (int i = 0; i < MOST_CORNERS; i++) {
        for (int j = 0; j < i; j++) {
            if (kp_dot(p[i], p[j]) < 0) {
                continue;
            }
            add_direction(c.edges, &c.edge_count, kp_sub(p[i], p[j]));
            for (int k = 0; k < j; k++) {
                if (kp_dot(p[i], p[k]) > 0 && kp_dot(p[j], p[k]) > 0) {
                    add_direction(c.normals, &c.normal_count, kp_add(p[i], kp_add(p[j], p[k])));
                }
            }
        }
    }
    return c;
}

static convex box(kp_vec3 half) {
    convex c = {.edges = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                .normals = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                .corner_count = 8,
                .edge_count = 3,
                .normal_count = 3};
    for (int i = 0; i < 8; i++) {
        c.corners[i] = kp_mul(half, kp_v3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1));
    }
    return c;
}

static convex convex_of(const scene_shape *shape) {
    if (shape->kind == SHAPE_BOX) {
        return box(shape->half_extents);
    }
    if (shape->kind == SHAPE_ICOSAHEDRON) {
        return icosahedron(shape->radius);
    }
    if (shape->kind != SHAPE_CAPSULE) {
        return (convex){.corner_count = 1, .radius = shape->radius};
    }
    kp_vec3 along = engine_capsules_lie_along_z ? kp_v3(0, 0, 1) : kp_v3(0, 1, 0);
    kp_vec3 end = kp_scale(along, shape->half_length);
    return (convex){.corners = {end, kp_neg(end)},
                    .edges = {along},
                    .corner_count = 2,
                    .edge_count = 1,
                    .radius = shape->radius};
}

static convex triangle(const scene *s, int index) {
    convex c = {.corner_count = 3, .edge_count = 3, .normal_count = 1};
    for (int i = 0; i < 3; i++) {
        c.corners[i] = s->vertices[s->triangles[3 * index + i]];
    }
    for (int i = 0; i < 3; i++) {
        c.edges[i] = kp_normalize(kp_sub(c.corners[(i + 1) % 3], c.corners[i]));
    }
    c.normals[0] = kp_normalize(kp_cross(c.edges[0], c.edges[1]));
    return c;
}

static convex placed(convex c, kp_pose pose) {
    for (int i = 0; i < c.corner_count; i++) {
        c.corners[i] = kp_to_world(pose, c.corners[i]);
    }
    for (int i = 0; i < c.edge_count; i++) {
        c.edges[i] = kp_rotate(pose.rotation, c.edges[i]);
    }
    for (int i = 0; i < c.normal_count; i++) {
        c.normals[i] = kp_rotate(pose.rotation, c.normals[i]);
    }
    return c;
}

typedef struct span {
    float low, high;
} span;

static span span_along(const convex *c, kp_vec3 unit) {
    span along = {INFINITY, -INFINITY};
    for (int i = 0; i < c->corner_count; i++) {
        float at = kp_dot(c->corners[i], unit);
        along = (span){kp_min(along.low, at), kp_max(along.high, at)};
    }
    return (span){along.low - c->radius, along.high + c->radius};
}

// Any direction bounds the depth from above, so trying too many does no harm.
static void try_direction(const convex *a, const convex *b, kp_vec3 direction, float *depth) {
    if (*depth <= 0 || kp_length_squared(direction) < 1e-12f) {
        return;
    }
    kp_vec3 unit = kp_normalize(direction);
    span first = span_along(a, unit), second = span_along(b, unit);
    *depth = kp_min(*depth, kp_min(first.high - second.low, second.high - first.low));
}

// A round shape can also be nearest to a corner or an edge.
static void try_corners(const convex *a, const convex *b, float *depth) {
    for (int i = 0; i < a->corner_count * b->corner_count; i++) {
        kp_vec3 apart = kp_sub(a->corners[i % a->corner_count], b->corners[i / a->corner_count]);
        try_direction(a, b, apart, depth);
        for (int k = 0; k < a->edge_count + b->edge_count; k++) {
            kp_vec3 edge = k < a->edge_count ? a->edges[k] : b->edges[k - a->edge_count];
            try_direction(a, b, kp_add_scaled(apart, edge, -kp_dot(apart, edge)), depth);
        }
    }
}

static float depth_between(const convex *a, const convex *b) {
    float depth = INFINITY;
    // Balls with one centre have no direction of their own.
    try_direction(a, b, kp_v3(0, 1, 0), &depth);
    for (int i = 0; i < a->normal_count; i++) {
        try_direction(a, b, a->normals[i], &depth);
    }
    for (int i = 0; i < b->normal_count; i++) {
        try_direction(a, b, b->normals[i], &depth);
    }
    for (int i = 0; depth > 0 && i < a->edge_count * b->edge_count; i++) {
        kp_vec3 across = kp_cross(a->edges[i % a->edge_count], b->edges[i / a->edge_count]);
        try_direction(a, b, across, &depth);
    }
    if (depth > 0 && a->radius + b->radius > 0) {
        try_corners(a, b, &depth);
    }
    return kp_max(depth, 0);
}

float overlap_of(const scene_shape *a, kp_pose pose_a, const scene_shape *b, kp_pose pose_b) {
    convex first = placed(convex_of(a), pose_a), second = placed(convex_of(b), pose_b);
    return depth_between(&first, &second);
}

// A body, or a triangle of the mesh.
typedef struct piece {
    kp_aabb bounds;
    int body, triangle;
} piece;

typedef struct survey {
    const scene *scene;
    const body_motion *bodies;
    convex *shapes;
    piece *pieces;
    float *depths;
    int piece_count, depth_count;
} survey;

static convex convex_of_piece(const survey *v, const piece *p) {
    int shape = v->scene->bodies[p->body].shape;
    bool is_mesh = v->scene->shapes[shape].kind == SHAPE_MESH;
    return placed(is_mesh ? triangle(v->scene, p->triangle) : v->shapes[shape],
                  v->bodies[p->body].pose);
}

static void add_pieces(survey *v, int body) {
    const scene *s = v->scene;
    // A body that has blown up is counted as lost.
    if (!kp_is_finite(v->bodies[body].pose.position)) {
        return;
    }
    int count = s->shapes[s->bodies[body].shape].kind == SHAPE_MESH ? s->triangle_count : 1;
    for (int i = 0; i < count; i++) {
        piece *p = &v->pieces[v->piece_count++];
        *p = (piece){.body = body, .triangle = i};
        convex c = convex_of_piece(v, p);
        span x = span_along(&c, kp_v3(1, 0, 0)), y = span_along(&c, kp_v3(0, 1, 0));
        span z = span_along(&c, kp_v3(0, 0, 1));
        p->bounds = (kp_aabb){{x.low, y.low, z.low}, {x.high, y.high, z.high}};
    }
}

static int by_size(const void *first, const void *second) {
    float a = *(const float *)first, b = *(const float *)second;
    return (a > b) - (a < b);
}

static int by_left_edge(const void *first, const void *second) {
    return by_size(&((const piece *)first)->bounds.min.x, &((const piece *)second)->bounds.min.x);
}

static bool may_hit(const scene_body *a, const scene_body *b) {
    if (a->mass > 0 && b->mass > 0) {
        return !a->hits_only_static && !b->hits_only_static;
    }
    return a->mass > 0 || b->mass > 0;
}

static bool may_overlap(const survey *v, const piece *a, const piece *b) {
    const scene *s = v->scene;
    return a->bounds.min.z < b->bounds.max.z && b->bounds.min.z < a->bounds.max.z &&
           a->bounds.min.y < b->bounds.max.y && b->bounds.min.y < a->bounds.max.y &&
           may_hit(&s->bodies[a->body], &s->bodies[b->body]) &&
           joint_between(s, a->body, b->body) == NO_JOINT;
}

static void find_depths(survey *v) {
    qsort(v->pieces, v->piece_count, sizeof *v->pieces, by_left_edge);
    const piece *end = v->pieces + v->piece_count;
    for (const piece *a = v->pieces; a < end; a++) {
        convex first = convex_of_piece(v, a);
        for (const piece *b = a + 1; b < end && b->bounds.min.x < a->bounds.max.x; b++) {
            if (!may_overlap(v, a, b)) {
                continue;
            }
            convex second = convex_of_piece(v, b);
            float depth = depth_between(&first, &second);
            if (depth > 0) {
                v->depths = room_for_one_more(v->depths, v->depth_count, sizeof depth);
                v->depths[v->depth_count++] = depth;
            }
        }
    }
}

overlaps measure_overlaps(const scene *s, const body_motion *bodies) {
    overlaps found = {0};
    if (!s->collisions) {
        return found;
    }
    survey v = {.scene = s,
                .bodies = bodies,
                .shapes = allocate_zeroed(s->shape_count, sizeof(convex)),
                .pieces = allocate_zeroed(s->body_count + s->triangle_count, sizeof(piece))};
    for (int i = 0; i < s->shape_count; i++) {
        v.shapes[i] = convex_of(&s->shapes[i]);
    }
    for (int i = 0; i < s->body_count; i++) {
        add_pieces(&v, i);
    }
    find_depths(&v);
    if (v.depth_count > 0) {
        qsort(v.depths, v.depth_count, sizeof *v.depths, by_size);
        found = (overlaps){v.depths[v.depth_count - 1], v.depths[(int)(0.99 * v.depth_count)]};
    }
    free(v.shapes);
    free(v.pieces);
    free(v.depths);
    return found;
}
