// Time of impact by conservative advancement on the signed distance of each pair of pieces.
#include "geometry/parts.h"
#include "geometry/separation.h"

enum {
    MAX_STEPS = 96,
    TURN_SAMPLES = 32, // turning alone never asks for shorter steps than this many
    MAX_REFINEMENTS = 24,
};

kp_pose kp_sweep_pose(const kp_sweep *sweep, float time) {
    kp_quat turned =
        kp_quat_mul(kp_quat_from_turn(kp_scale(sweep->turn, time)), sweep->start.rotation);
    kp_vec3 swing =
        kp_sub(kp_rotate(sweep->start.rotation, sweep->pivot), kp_rotate(turned, sweep->pivot));
    return (kp_pose){kp_add(sweep->start.position, kp_add_scaled(swing, sweep->travel, time)),
                     turned};
}

// Pieces are placed as at time 0, about the smaller shape's pivot, and along the larger's axes.
typedef struct mover {
    kp_placed placed;
    kp_vec3 pivot, travel, turn;
    float angle;
} mover;

typedef struct impact {
    mover large, small;
    const kp_convex *part_large, *part_small;
    kp_collide_cache cache;
    kp_region region;
    float depth, time;
} impact;

static void move_part(const mover *m, const kp_convex *part, float time, kp_convex *moved) {
    kp_frame motion = kp_frame_at(kp_scale(m->travel, time));
    if (m->angle * time > 0) {
        motion.axes = kp_mat3_from_quat(kp_quat_from_turn(kp_scale(m->turn, time)));
        motion.origin = kp_add(motion.origin, kp_sub(m->pivot, kp_frame_turn(&motion, m->pivot)));
    }
    kp_move_convex(part, &motion, moved);
}

static kp_separation separation_at(impact *im, float time) {
    kp_convex large, small;
    move_part(&im->large, im->part_large, time, &large);
    move_part(&im->small, im->part_small, time, &small);
    kp_separation s;
    kp_separate(&large, &small, INFINITY, &im->cache, &s);
    // The search may have kept to the side by which it came in.
    if (s.distance < -large.radius - small.radius) {
        kp_vec3 axis = kp_best_axis(&large, &small, s.normal);
        float distance = kp_gap_along(&large, &small, axis) - large.radius - small.radius;
        if (distance > s.distance) {
            s.normal = axis;
            s.distance = distance;
        }
    }
    return s;
}

// How fast turning can move the piece's surface along a direction.
static float swing_along(const mover *m, const kp_convex *part, kp_vec3 direction) {
    float arm = kp_distance(part->center, m->pivot) + part->reach - part->radius;
    return kp_length(kp_cross(m->turn, direction)) * arm;
}

static float first_touch(impact *im, float clear, float clear_gap, float sunk, float sunk_gap,
                         float touching) {
    for (int i = 0; i < MAX_REFINEMENTS && clear_gap > touching; i++) {
        float share = i % 2 ? 0.5f : (clear_gap - 0.5f * touching) / (clear_gap - sunk_gap);
        float time = clear + (sunk - clear) * kp_min(share, 1);
        float gap = separation_at(im, time).distance;
        if (gap >= 0) {
            clear = time;
            clear_gap = gap;
        } else {
            sunk = time;
            sunk_gap = gap;
        }
    }
    return clear;
}

static bool is_behind(const kp_convex *triangle, const kp_convex *other) {
    return triangle->core == KP_CORE_TRIANGLE && triangle->one_sided &&
           kp_dot(triangle->normal, kp_sub(other->center, triangle->corners[0])) < 0;
}

static bool visit_large(void *context, const kp_convex *large) {
    impact *im = context;
    const kp_convex *small = im->part_small;
    if (is_behind(large, small) || is_behind(small, large)) {
        return true;
    }
    im->part_large = large;
    im->cache = (kp_collide_cache){{0, 0}};
    // Thin pieces pass right through each other without ever overlapping by much.
    float thickness = large->inner_radius + small->inner_radius;
    float depth = thickness > 0 ? kp_min(im->depth, 0.5f * thickness) : im->depth;
    float touching = 1e-4f * kp_min(large->reach, small->reach) + 1e-6f * large->reach;
    kp_vec3 travel = kp_sub(im->small.travel, im->large.travel);
    float time = 0, clear = 0, clear_gap = 0;
    for (int step = 0; step < MAX_STEPS && clear < im->time; step++) {
        kp_separation s = separation_at(im, time);
        if (s.distance > 0) {
            clear = time;
            clear_gap = s.distance;
        } else if (step == 0) {
            break;
        } else if (s.distance < -depth) {
            im->time =
                kp_min(im->time, first_touch(im, clear, clear_gap, time, s.distance, touching));
            break;
        }
        float room = s.distance + 1.1f * depth + touching, closing = -kp_dot(travel, s.normal);
        float speed = closing + swing_along(&im->large, large, s.normal) +
                      swing_along(&im->small, small, s.normal);
        if (time == 1 || !(speed * (1 - time) > s.distance + depth)) {
            break;
        }
        float straight =
            closing * (1.0f / TURN_SAMPLES) > room ? room / closing : 1.0f / TURN_SAMPLES;
        time = kp_min(time + kp_max(room / speed, straight), 1);
    }
    return true;
}

// How far a point `arm` from the pivot can stray from a straight path.
static float stray(const mover *m, float arm) {
    return kp_min(m->angle, 2) * arm;
}

// Where the box may be, as seen from `other`.
static kp_region path_of(const mover *own, const mover *other, kp_aabb box, float core_arm) {
    kp_region region = kp_region_of(box, 0);
    region.travel = kp_sub(own->travel, other->travel);
    float own_stray = stray(own, core_arm);
    float arm = kp_distance(region.center, other->pivot) + kp_length(region.half) +
                kp_length(region.travel) + own_stray;
    region.margin = own_stray + stray(other, arm);
    return region;
}

static bool visit_small(void *context, const kp_convex *part) {
    impact *im = context;
    im->part_small = part;
    float arm = kp_distance(part->center, im->small.pivot) + part->reach - part->radius;
    im->region = path_of(&im->small, &im->large, kp_convex_bounds(part), arm);
    im->region.fraction = im->time;
    kp_visit_parts(&im->large.placed, &im->region, visit_large, im);
    return true;
}

static mover make_mover(const kp_shape *shape, const kp_sweep *sweep, kp_pose work) {
    kp_pose pose = kp_pose_relative(work, sweep->start);
    return (mover){{shape, kp_frame_of(pose)},
                   kp_to_world(pose, sweep->pivot),
                   kp_unrotate(work.rotation, sweep->travel),
                   kp_unrotate(work.rotation, sweep->turn),
                   kp_length(sweep->turn)};
}

float kp_time_of_impact(const kp_shape *a, const kp_sweep *sweep_a, const kp_shape *b,
                        const kp_sweep *sweep_b, float depth) {
    if (kp_solid_of(b)->reach > kp_solid_of(a)->reach) {
        return kp_time_of_impact(b, sweep_b, a, sweep_a, depth);
    }
    kp_pose work = {kp_to_world(sweep_b->start, sweep_b->pivot), sweep_a->start.rotation};
    impact im = {.large = make_mover(a, sweep_a, work),
                 .small = make_mover(b, sweep_b, work),
                 .depth = depth,
                 .time = 1};
    float arm = kp_distance(a->core_center, sweep_a->pivot) + kp_solid_of(a)->reach;
    kp_aabb bounds = kp_frame_place_box(&im.large.placed.frame, a->bounds);
    kp_region near = path_of(&im.large, &im.small, bounds, arm);
    kp_visit_parts(&im.small.placed, &near, visit_small, &im);
    return im.time;
}
