// What a body would meet if it were put somewhere, or taken there.
#include <karmic/physics/query.h>

#include "geometry/cast.h"
#include "world/body.h"
#include "world/contact.h"
#include "world/lookup.h"

// Bodies at rest overlap by less than this, so it is no more than a touch.
#define TOUCHING_DEPTH 0.005f

typedef struct trial {
    const kp_world *world;
    const kp_body *body;
    int index;
    kp_sweep sweep; // of the body's origin
    float depth;    // that is allowed
    float fraction;
    kp_body_id obstacle;
} trial;

static bool is_obstacle(const trial *t, const kp_candidate *other) {
    const kp_body_settings *own = &t->body->settings, *theirs = other->settings;
    int index = (int)other->id.index;
    return index != t->index && !own->sensor && !theirs->sensor &&
           (own->filter.mask & theirs->filter.category) &&
           (theirs->filter.mask & own->filter.category) &&
           kp_pair_is_enabled(t->world, t->index, index);
}

// Bodies are visited in no fixed order, so equals are ranked by id.
static void record_obstacle(trial *t, const kp_candidate *other, float fraction) {
    if (fraction < t->fraction ||
        (fraction == t->fraction && other->id.index < t->obstacle.index)) {
        t->fraction = fraction;
        t->obstacle = other->id;
    }
}

static float visit_place(void *context, const kp_candidate *other) {
    trial *t = context;
    kp_collision collision = {.count = 0};
    if (is_obstacle(t, other)) {
        kp_collide(other->shape, t->body->shape, kp_pose_relative(other->pose, t->sweep.start), 0,
                   &(kp_collide_cache){{0, 0}}, &collision);
    }
    for (int i = 0; i < collision.count; i++) {
        for (int k = 0; k < collision.manifolds[i].count; k++) {
            if (collision.manifolds[i].separations[k] < -t->depth) {
                record_obstacle(t, other, 0);
            }
        }
    }
    return 1;
}

static float visit_path(void *context, const kp_candidate *other) {
    trial *t = context;
    if (!is_obstacle(t, other)) {
        return 1;
    }
    kp_shape_hit hit;
    if (!kp_is_bounded(t->sweep.turn, 1e-6f)) {
        kp_sweep still = {.start = other->pose};
        record_obstacle(
            t, other, kp_time_of_impact(other->shape, &still, t->body->shape, &t->sweep, t->depth));
    } else if (kp_shape_cast(other->shape, t->body->shape,
                             kp_pose_relative(other->pose, t->sweep.start),
                             kp_unrotate(other->pose.rotation, t->sweep.travel), &hit)) {
        record_obstacle(t, other, hit.fraction);
    }
    return 1;
}

static kp_result begin(trial *t, const kp_world *world, kp_body_id body, kp_pose pose) {
    *t = (trial){world, kp_find_body(world, body), (int)body.index, .fraction = 1};
    if (!t->body || !kp_is_pose(pose)) {
        return t->body ? KP_ERROR_VALUE : KP_ERROR_ID;
    }
    t->depth = kp_max(TOUCHING_DEPTH, world->settings.tolerance) + world->settings.rest_overlap;
    t->sweep.start = (kp_pose){pose.position, kp_quat_normalize(pose.rotation)};
    return KP_OK;
}

kp_result kp_overlap_body(const kp_world *world, kp_body_id body, kp_pose pose,
                          kp_body_id *obstacle) {
    trial t;
    kp_result result = obstacle ? begin(&t, world, body, pose) : KP_ERROR_VALUE;
    if (result != KP_OK) {
        return result;
    }
    if (t.body->shape) {
        kp_visit_bodies(world, kp_shape_bounds(t.body->shape, t.sweep.start), kp_v3(0, 0, 0),
                        visit_place, &t);
    }
    *obstacle = t.obstacle;
    return KP_OK;
}

kp_result kp_cast_body(const kp_world *world, kp_body_id body, kp_pose pose, float *fraction,
                       kp_body_id *obstacle) {
    trial t;
    kp_result result = fraction && obstacle ? begin(&t, world, body, pose) : KP_ERROR_VALUE;
    if (result != KP_OK) {
        return result;
    }
    kp_quat turn = kp_quat_mul(t.sweep.start.rotation, kp_conjugate(t.body->rotation));
    t.sweep = (kp_sweep){.start = kp_body_pose(t.body),
                         .travel = kp_sub(pose.position, t.body->position),
                         .turn = kp_quat_to_turn(turn)};
    if (t.body->shape) {
        float reach = t.body->radius + kp_length(t.body->local_center);
        kp_aabb box = kp_shape_bounds(t.body->shape, t.sweep.start);
        kp_visit_bodies(world, kp_aabb_grow(box, kp_min(kp_length(t.sweep.turn), 2) * reach),
                        t.sweep.travel, visit_path, &t);
    }
    *fraction = t.fraction;
    *obstacle = t.obstacle;
    return KP_OK;
}
