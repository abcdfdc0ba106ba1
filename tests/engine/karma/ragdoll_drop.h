// Measures of a ragdoll's joints, and a drop in a seeded orientation.
#pragma once

#include <karmic/engine/containers.h>
#include <karmic/engine/karma.h>
#include <karmic/engine/skeleton.h>
#include <karmic/physics.h>

typedef struct joint_errors {
    float gap;    // metres
    float excess; // degrees past a limit
} joint_errors;

static inline float past_limit(kp_limit limit, float angle) {
    return limit.enabled ? kp_max(kp_max(limit.low - angle, angle - limit.high), 0) : 0;
}

// To first order.
static inline float past_cone(const kp_cone_def *cone, kp_vec3 angles) {
    float y = angles.y / kp_max(cone->swing_y, 1e-4f), z = angles.z / kp_max(cone->swing_z, 1e-4f);
    float out = sqrtf(y * y + z * z);
    kp_vec3 slope = kp_v3(0, y / kp_max(cone->swing_y, 1e-4f), z / kp_max(cone->swing_z, 1e-4f));
    return out > 1 ? (out - 1) * out / kp_length(slope) : 0;
}

static inline joint_errors worst_joint(const ke_actor *doll) {
    const kp_world *world = ke_level_world(doll->level);
    joint_errors worst = {0, 0};
    for (int i = 0; !KP_IS_NULL(ke_ragdoll_body(doll, i)); i++) {
        kp_joint_def def;
        kp_joint_state state;
        if (kp_get_joint_def(world, ke_ragdoll_joint(doll, i), &def) != KP_OK ||
            kp_get_joint_state(world, ke_ragdoll_joint(doll, i), &state) != KP_OK) {
            continue;
        }
        float excess = def.type == KP_JOINT_HINGE ? past_limit(def.hinge.limit, state.position)
                       : def.type == KP_JOINT_CONE
                           ? kp_max(past_limit(def.cone.twist, state.position),
                                    past_cone(&def.cone, state.angles))
                           : 0;
        worst.gap = kp_max(worst.gap, kp_distance(state.frame_a.position, state.frame_b.position));
        worst.excess = kp_max(worst.excess, excess * 180 / KP_PI);
    }
    return worst;
}

typedef struct drop_result {
    float seconds;    // until it slept; INFINITY if it did not in 8
    float widest_gap; // at any tick
    joint_errors end;
} drop_result;

static inline void note_lowest(void *context, const ke_primitive *shape) {
    *(float *)context = kp_min(*(float *)context, shape->pose.position.z - shape->half_size.z);
}

// Its lowest point starts 2 m above Z = 0, where the level has its floor.
static inline drop_result drop_ragdoll(ke_level *level, const char *asset, uint32_t seed) {
    uint32_t bits = (seed + 1) * 2654435761u;
    char *line =
        ke_format("spawn KRagdoll Doll KParams.KSkeleton=\"%s\" Rotation=(Pitch=%u,Yaw=%u,Roll=%u)",
                  asset, bits >> 16, bits & 0xffff, bits * 40503u >> 16);
    ke_level_command(level, line, KE_FROM_USER);
    free(line);
    ke_actor *doll = ke_find_actor(level, "Doll");
    float lowest = INFINITY;
    drop_result result = {INFINITY, 0, {0, 0}};
    if (!doll || !ke_visit_ragdoll_shapes(doll, 1, note_lowest, &lowest)) {
        return result;
    }
    ke_actor_teleport(doll, (kp_pose){{0, 0, 100 - lowest}, doll->orientation});
    for (int tick = 1; tick <= 8 * KE_TICKS_PER_SECOND && isinf(result.seconds); tick++) {
        ke_level_tick(level);
        doll = ke_find_actor(level, "Doll");
        if (!doll) {
            return (drop_result){INFINITY, INFINITY, {INFINITY, INFINITY}};
        }
        result.end = worst_joint(doll);
        result.widest_gap = kp_max(result.widest_gap, result.end.gap);
        result.seconds = doll->k_awake ? INFINITY : (float)tick / KE_TICKS_PER_SECOND;
    }
    ke_destroy(doll);
    return result;
}
