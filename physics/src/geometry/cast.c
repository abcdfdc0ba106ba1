// Shapes that travel in a straight line. The distance between two convex pieces is then a convex
// function of time, so Newton's method reaches the first touch from below and never overshoots.
#include "geometry/cast.h"

#include "geometry/seams.h"
#include "geometry/separation.h"

enum {
    MAX_STEPS = 32
};

// Travel at a smaller sine than this to a surface that is touched slides along it.
#define SLIDING_SINE 1e-4f
// The same at a triangle's edge, whose normal may lean a little and still be taken for real.
#define EDGE_SLIDING_SINE 3e-3f

typedef struct cast {
    kp_placed target;
    const kp_convex *moving;
    kp_region region;
    float length;
    bool found;
    kp_shape_hit hit;
} cast;

// At a seam, the normal that counts is the face's.
static bool settle_normal(const cast *c, const kp_convex *part, const kp_convex *moved,
                          kp_vec3 point, kp_vec3 *normal) {
    bool triangle = part->core == KP_CORE_TRIANGLE;
    if (triangle && part->one_sided && kp_dot(*normal, part->normal) < -0.01f) {
        return false;
    }
    bool on_face = kp_snap_to_face(part, point, normal);
    if (!(triangle && on_face) && kp_is_ghost_normal(&c->target, part, point, *normal)) {
        if (!triangle) {
            return false;
        }
        bool front = kp_dot(kp_sub(moved->center, point), part->normal) >= 0;
        *normal = front ? part->normal : kp_neg(part->normal);
        // Beside a sharp edge the face is not what was met.
        float gap = kp_gap_along(part, moved, *normal) - moved->radius;
        if ((!front && part->one_sided) || gap < -0.5f * moved->inner_radius) {
            return false;
        }
    }
    float facing = triangle ? fabsf(kp_dot(*normal, part->normal)) : 1;
    float sliding = facing < 0.99999f ? EDGE_SLIDING_SINE : SLIDING_SINE;
    return kp_dot(c->region.travel, *normal) < -sliding * c->length &&
           !(triangle && facing > 0.99f &&
             kp_is_buried_face(&c->target, part, point, *normal, moved->center,
                               kp_burial_depth(moved)));
}

static bool visit_target(void *context, const kp_convex *part) {
    cast *c = context;
    kp_vec3 travel = c->region.travel;
    kp_collide_cache cache = {{0, 0}};
    float time = 0, size = kp_min(part->reach, c->moving->reach);
    for (int step = 0;; step++) {
        kp_convex moved;
        kp_frame shift = kp_frame_at(kp_scale(travel, time));
        kp_move_convex(c->moving, &shift, &moved);
        kp_separation s;
        kp_separate(part, &moved, INFINITY, &cache, &s);
        float touching = 2e-5f * size + 3e-7f * (time * c->length + part->reach);
        if (s.distance <= touching || step == MAX_STEPS) {
            kp_vec3 point = kp_add_scaled(s.on_a, s.normal, part->radius);
            if ((!c->found || time < c->region.fraction) &&
                settle_normal(c, part, &moved, point, &s.normal)) {
                c->found = true;
                c->hit = (kp_shape_hit){point, s.normal, time};
                c->region.fraction = time;
            }
            return true;
        }
        float closing = -kp_dot(travel, s.normal);
        if (!(closing * (c->region.fraction - time) >= s.distance - touching)) {
            return true;
        }
        time = kp_min(time + (s.distance - 0.5f * touching) / closing, c->region.fraction);
    }
}

static bool visit_moving(void *context, const kp_convex *part) {
    cast *c = context;
    kp_aabb bounds = kp_convex_bounds(part);
    c->moving = part;
    c->region.center = kp_aabb_center(bounds);
    c->region.half = kp_aabb_half_extents(bounds);
    kp_visit_parts(&c->target, &c->region, visit_target, c);
    return true;
}

// The work is done about the point where the travel starts.
static cast start_cast(const kp_shape *shape, kp_vec3 start, kp_vec3 travel) {
    return (cast){.target = {shape, kp_frame_at(kp_neg(start))},
                  .region = {.travel = travel, .margin = 1e-4f, .fraction = 1},
                  .length = kp_length(travel)};
}

static bool finish_cast(const cast *c, kp_vec3 start, kp_shape_hit *hit) {
    if (c->found) {
        *hit = c->hit;
        hit->point = kp_add(hit->point, start);
    }
    return c->found;
}

bool kp_shape_cast(const kp_shape *shape, const kp_shape *moving, kp_pose pose, kp_vec3 travel,
                   kp_shape_hit *hit) {
    cast c = start_cast(shape, pose.position, travel);
    kp_placed placed = {moving, {kp_mat3_from_quat(pose.rotation), {0, 0, 0}}};
    kp_region passed = kp_region_of(kp_frame_place_box(&c.target.frame, shape->bounds), 1e-4f);
    passed.travel = kp_neg(travel);
    kp_visit_parts(&placed, &passed, visit_moving, &c);
    return finish_cast(&c, pose.position, hit);
}

bool kp_shape_cast_ball(const kp_shape *shape, kp_vec3 origin, float radius, kp_vec3 travel,
                        kp_shape_hit *hit) {
    if (radius <= 0) {
        return kp_shape_ray(shape, origin, travel, false, hit);
    }
    cast c = start_cast(shape, origin, travel);
    kp_convex ball;
    kp_make_ball(kp_v3(0, 0, 0), radius, &ball);
    visit_moving(&c, &ball);
    return finish_cast(&c, origin, hit);
}

typedef struct nearest_search {
    kp_region region;
    kp_nearest best;
    bool found;
} nearest_search;

static bool visit_nearest(void *context, const kp_convex *part) {
    nearest_search *search = context;
    kp_nearest own = kp_convex_nearest(part, search->region.center);
    if (search->found ? own.distance < search->best.distance
                      : own.distance <= search->region.margin) {
        search->found = true;
        search->best = own;
        search->region.margin = kp_max(own.distance, 0);
    }
    return true;
}

bool kp_shape_nearest(const kp_shape *shape, kp_vec3 point, float max_distance,
                      kp_nearest *nearest) {
    nearest_search search = {.region = kp_region_of((kp_aabb){point, point}, max_distance)};
    search.region.margin = kp_min(max_distance, 1e15f);
    search.region.nearest_first = true;
    kp_placed placed = {shape, kp_frame_at(kp_v3(0, 0, 0))};
    kp_visit_parts(&placed, &search.region, visit_nearest, &search);
    *nearest = search.best;
    return search.found;
}
