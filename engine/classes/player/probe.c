#include "classes/player/pawn.h"

#include <karmic/engine/karma.h>

ke_probe ke_open_probe(const ke_actor *pawn) {
    ke_probe probe = {.level = pawn->level,
                      .world = ke_level_world(pawn->level),
                      .filter = kp_default_query_filter()};
    probe.filter.mask = pawn->collide_world ? KE_BLOCKS_ACTORS : 0;
    probe.filter.ignore = ke_actor_body(pawn);
    float radius = kp_max(kp_min(pawn->collision_radius, pawn->collision_height), 1);
    float straight = pawn->collision_height - radius;
    kp_shape_def def = kp_default_shape_def(straight > 0 ? KP_SHAPE_CAPSULE : KP_SHAPE_SPHERE);
    def.radius = radius / KE_UU_PER_METRE;
    def.half_height = straight / KE_UU_PER_METRE;
    kp_create_shape(probe.world, &def, &probe.capsule);
    return probe;
}

void ke_close_probe(ke_probe *probe) {
    kp_destroy_shape(probe->world, probe->capsule);
}

static bool is_another(void *passed, kp_body_id body, uint64_t serial) {
    (void)serial;
    return !KP_SAME_ID(body, *(kp_body_id *)passed);
}

static ke_obstacle obstacle(const ke_probe *probe, const kp_hit *hit) {
    if (KP_IS_NULL(hit->body)) {
        return (ke_obstacle){0};
    }
    return (ke_obstacle){.found = true,
                         .actor = ke_body_actor(probe->level, hit->body),
                         .point = kp_scale(hit->point, KE_UU_PER_METRE),
                         .normal = hit->normal,
                         .distance = hit->distance * KE_UU_PER_METRE};
}

ke_obstacle ke_probe_sweep(const ke_probe *probe, kp_vec3 from, kp_vec3 travel) {
    kp_query_filter filter = probe->filter;
    kp_body_id passed = probe->passes ? ke_actor_body(probe->passes) : (kp_body_id){0};
    filter.accept = is_another;
    filter.user = &passed;
    kp_hit hit = {0};
    kp_cast_shape(probe->world, probe->capsule, kp_pose_at(ke_in_metres(from)),
                  ke_in_metres(travel), &filter, &hit);
    return obstacle(probe, &hit);
}

ke_obstacle ke_probe_ray(const ke_probe *probe, kp_vec3 from, kp_vec3 travel) {
    kp_hit hit = {0};
    kp_cast_ray(probe->world, ke_in_metres(from), ke_in_metres(travel), &probe->filter, &hit);
    return obstacle(probe, &hit);
}

int ke_probe_overlaps(const ke_probe *probe, kp_vec3 at, ke_obstacle found[KE_PAWN_OVERLAPS]) {
    kp_hit hits[KE_PAWN_OVERLAPS];
    int count = 0;
    kp_overlap_shape(probe->world, probe->capsule, kp_pose_at(ke_in_metres(at)), 0, &probe->filter,
                     hits, KE_PAWN_OVERLAPS, &count);
    count = count < KE_PAWN_OVERLAPS ? count : KE_PAWN_OVERLAPS;
    for (int i = 0; i < count; i++) {
        found[i] = obstacle(probe, &hits[i]);
    }
    return count;
}
