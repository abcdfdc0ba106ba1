// The work is done along the larger shape's axes and about the smaller one's origin, where both
// keep the most precision.
#include "geometry/composite.h"
#include "geometry/patch.h"

static void collide_convex(const kp_placed *a, const kp_placed *b, float margin,
                           kp_collide_cache *cache, kp_collision *collision) {
    kp_convex convex_a, convex_b;
    kp_make_convex(a->shape, &a->frame, &convex_a);
    kp_make_convex(b->shape, &b->frame, &convex_b);
    kp_separation separation;
    collision->count = kp_separate(&convex_a, &convex_b, margin, cache, &separation);
    collision->clearance = kp_max(separation.distance, 0);
    if (collision->count) {
        kp_clip_polygon patch;
        kp_make_patch(&convex_a, &convex_b, &separation, margin, &patch);
        kp_reduce_patch(patch.normal, patch.points, patch.count, collision->manifolds);
    }
}

static void collide_with_ball(const kp_shape *a, const kp_frame *frame, kp_vec3 center,
                              float radius, float margin, kp_collide_cache *cache,
                              kp_collision *collision) {
    kp_convex convex, ball;
    kp_make_convex(a, frame, &convex);
    kp_make_ball(center, radius, &ball);
    kp_separation s;
    collision->count = kp_separate(&convex, &ball, margin, cache, &s);
    collision->clearance = kp_max(s.distance, 0);
    collision->manifolds[0] = (kp_manifold){
        s.normal, 1, {kp_add_scaled(center, s.normal, -radius - 0.5f * s.distance)}, {s.distance}};
}

static void collide_balls(float radius_a, kp_vec3 center, float radius_b, float margin,
                          kp_collision *collision) {
    float length = kp_length(center), distance = length - radius_a - radius_b;
    kp_vec3 normal = length > 1e-15f ? kp_scale(center, 1 / length) : kp_v3(0, 0, 1);
    collision->count = distance <= margin;
    collision->clearance = kp_max(distance, 0);
    collision->manifolds[0] =
        (kp_manifold){normal, 1, {kp_scale(normal, radius_a + 0.5f * distance)}, {distance}};
}

static void collide_with_larger(const kp_shape *large, const kp_shape *small, kp_pose pose,
                                float margin, kp_collide_cache *cache, kp_collision *collision) {
    kp_placed a = {large, kp_frame_at(kp_neg(pose.position))};
    kp_placed b = {small, {kp_mat3_from_quat(pose.rotation), {0, 0, 0}}};
    if (kp_is_convex(large)) {
        collide_convex(&a, &b, margin, cache, collision);
    } else {
        kp_collide_composite(&a, &b, margin, collision);
    }
}

static bool should_swap(const kp_shape *a, const kp_shape *b) {
    if (kp_is_convex(a) != kp_is_convex(b)) {
        return kp_is_convex(a);
    }
    return kp_solid_of(b)->reach > (kp_is_convex(a) ? 4.0f : 1.0f) * kp_solid_of(a)->reach;
}

void kp_collide(const kp_shape *a, const kp_shape *b, kp_pose b_in_a, float margin,
                kp_collide_cache *cache, kp_collision *collision) {
    if (a->type == KP_SHAPE_SPHERE && b->type == KP_SHAPE_SPHERE) {
        collide_balls(a->core_radius, b_in_a.position, b->core_radius, margin, collision);
        return;
    }
    if (b->type == KP_SHAPE_SPHERE && kp_is_convex(a)) {
        kp_frame home = kp_frame_at(kp_v3(0, 0, 0));
        collide_with_ball(a, &home, b_in_a.position, b->core_radius, margin, cache, collision);
        return;
    }
    if (a->type == KP_SHAPE_SPHERE && kp_is_convex(b)) {
        kp_frame frame = kp_frame_of(b_in_a);
        collide_with_ball(b, &frame, kp_v3(0, 0, 0), a->core_radius, margin, cache, collision);
        collision->manifolds[0].normal = kp_neg(collision->manifolds[0].normal);
        return;
    }
    kp_vec3 between = kp_sub(kp_to_world(b_in_a, b->core_center), a->core_center);
    float apart = kp_length(between) - kp_solid_of(a)->reach - kp_solid_of(b)->reach;
    if (apart > margin) {
        collision->count = 0;
        collision->clearance = apart;
        return;
    }
    bool swap = should_swap(a, b);
    if (swap) {
        kp_pose a_in_b = kp_pose_relative(b_in_a, kp_pose_identity());
        collide_with_larger(b, a, a_in_b, margin, cache, collision);
    } else {
        collide_with_larger(a, b, b_in_a, margin, cache, collision);
    }
    for (int i = 0; i < collision->count; i++) {
        kp_manifold *manifold = &collision->manifolds[i];
        if (swap) {
            manifold->normal = kp_neg(kp_rotate(b_in_a.rotation, manifold->normal));
        }
        for (int j = 0; j < manifold->count; j++) {
            manifold->points[j] = swap ? kp_rotate(b_in_a.rotation, manifold->points[j])
                                       : kp_add(manifold->points[j], b_in_a.position);
        }
    }
}
