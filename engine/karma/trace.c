// The physics library's queries, in terms of actors and UU.
#include "karma/box_trace.h"
#include "karma/layer.h"

#include <karmic/engine/trace.h>

#define LEAST_EXTENT 0.5f // UU, so that a flat box is still a solid

static kp_query_filter filter_for(uint32_t mask, const ke_actor *ignore) {
    kp_query_filter filter = kp_default_query_filter();
    filter.mask = mask;
    if (ignore) {
        filter.ignore = ke_actor_body(ignore);
    }
    return filter;
}

// False, with `hit` saying so too, if nothing was found.
static bool convert_hit(const ke_level *level, const kp_hit *found, ke_hit *hit) {
    if (KP_IS_NULL(found->body)) {
        *hit = (ke_hit){.fraction = 1};
        return false;
    }
    *hit = (ke_hit){ke_body_actor(level, found->body), ke_to_uu(found->point), found->normal,
                    found->fraction, found->distance * KE_UU_PER_METRE};
    return true;
}

bool ke_trace_ray(const ke_level *level, kp_vec3 from, kp_vec3 travel, const ke_actor *ignore,
                  ke_hit *hit) {
    const kp_world *world = ke_level_world(level);
    kp_query_filter filter = filter_for(KE_BLOCKS_RAYS, ignore);
    kp_hit found = {0};
    if (world) {
        kp_cast_ray(world, ke_to_metres(from), ke_to_metres(travel), &filter, &found);
    }
    return convert_hit(level, &found, hit);
}

bool ke_trace_box(const ke_level *level, kp_vec3 from, kp_vec3 travel, kp_vec3 extent,
                  const ke_actor *ignore, ke_hit *hit) {
    kp_world *world = ke_level_world(level);
    kp_query_filter filter = filter_for(KE_BLOCKS_ACTORS, ignore);
    kp_shape_def def = kp_default_shape_def(KP_SHAPE_BOX);
    def.half_extents = ke_to_metres(kp_v3(kp_max(fabsf(extent.x), LEAST_EXTENT),
                                          kp_max(fabsf(extent.y), LEAST_EXTENT),
                                          kp_max(fabsf(extent.z), LEAST_EXTENT)));
    kp_shape_id box;
    kp_hit found = {0};
    if (world && kp_create_shape(world, &def, &box) == KP_OK) {
        kp_cast_shape(world, box, (kp_pose){ke_to_metres(from), kp_quat_identity()},
                      ke_to_metres(travel), &filter, &found);
        kp_destroy_shape(world, box);
    }
    bool hits = convert_hit(level, &found, hit);
    hit->point = kp_add_scaled(from, travel, hit->fraction);
    return hits;
}

bool ke_sweep_actor(const ke_actor *actor, kp_pose pose, kp_vec3 travel, ke_hit *hit) {
    kp_query_filter filter = filter_for(KE_BLOCKS_ACTORS, actor);
    kp_hit found = {0};
    if (actor->karma) {
        kp_cast_shape(ke_level_world(actor->level), ke_shape_id(actor->karma->body.shape),
                      ke_pose_to_metres(pose), ke_to_metres(travel), &filter, &found);
    }
    return convert_hit(actor->level, &found, hit);
}

int ke_overlap_actor(const ke_actor *actor, kp_pose pose, float margin, ke_hit *hits,
                     int capacity) {
    kp_query_filter filter = filter_for(KE_BLOCKS_ACTORS, actor);
    kp_hit found[KE_MAX_OVERLAPS];
    int count = 0;
    if (actor->karma) {
        kp_overlap_shape(ke_level_world(actor->level), ke_shape_id(actor->karma->body.shape),
                         ke_pose_to_metres(pose), ke_metres(margin), &filter, found,
                         KE_MAX_OVERLAPS, &count);
    }
    int written = 0;
    for (; written < count && written < capacity && written < KE_MAX_OVERLAPS; written++) {
        convert_hit(actor->level, &found[written], &hits[written]);
    }
    return written;
}

static bool sweep_capsule(ke_karma *karma, const ke_actor *actor, kp_vec3 travel, ke_hit *hit) {
    kp_query_filter filter = filter_for(KE_BLOCKS_KARMA, actor);
    kp_vec3 from = ke_to_metres(actor->location);
    kp_shape_def def = kp_default_shape_def(KP_SHAPE_CAPSULE);
    def.radius = ke_metres(kp_min(actor->collision_radius, actor->collision_height));
    def.half_height = ke_metres(actor->collision_height) - def.radius;

    kp_hit found = {0};
    kp_shape_id capsule;
    if (kp_create_shape(karma->world, &def, &capsule) == KP_OK) {
        kp_cast_shape(karma->world, capsule, kp_pose_at(from), ke_to_metres(travel), &filter,
                      &found);
        kp_destroy_shape(karma->world, capsule);
    } else {
        kp_cast_ray(karma->world, from, ke_to_metres(travel), &filter, &found);
    }
    return convert_hit(karma->level, &found, hit);
}

// An actor that blocks has a shape in the physics to sweep. For the rest a capsule stands in.
bool ke_karma_sweep(ke_karma *karma, const ke_actor *actor, kp_pose pose, kp_vec3 travel,
                    ke_sweep_hit *hit) {
    ke_hit found;
    bool blocked = actor->collide_actors && actor->block_actors
                       ? ke_sweep_actor(actor, pose, travel, &found)
                       : sweep_capsule(karma, actor, travel, &found);
    *hit = (ke_sweep_hit){found.actor, found.fraction, found.normal};
    return blocked;
}
