// Bodies that start inside something that they collide with, and so will be thrown out of it.
#include "karma/ragdoll/ragdoll.h"
#include "tools/inspect/start_checks.h"

enum {
    MOST_OVERLAPS = 100,
    MOST_BASES = 16,
};

typedef struct search {
    const ke_level *level;
    ke_log *log;
    ke_map reported; // pairs of culprits
} search;

// The two are told to pass through each other only by the first step.
static bool is_attached(const ke_actor *actor, const ke_actor *body) {
    for (int i = 0; i < MOST_BASES && actor && !ke_k_is_simulated(actor); i++) {
        actor = actor->base;
    }
    return actor == body;
}

static bool is_body(void *wanted, kp_body_id body, uint64_t user) {
    (void)user;
    return KP_SAME_ID(body, *(const kp_body_id *)wanted);
}

// In UU. A ragdoll keeps no shape to ask with, and gives 0.
static float depth_in(const ke_actor *actor, kp_body_id obstacle) {
    kp_query_filter filter = kp_default_query_filter();
    filter.accept = is_body;
    filter.user = &obstacle;
    kp_hit deepest = {0};
    int count = 0;
    kp_overlap_shape(ke_level_world(actor->level), ke_shape_id(actor->karma->body.shape),
                     ke_pose_to_metres(ke_actor_pose(actor)), 0, &filter, &deepest, 1, &count);
    return -deepest.distance * KE_UU_PER_METRE;
}

static bool is_news(search *s, const ke_actor *culprit, const ke_actor *other) {
    uint64_t a = ke_actor_serial(culprit), b = other ? ke_actor_serial(other) : UINT32_MAX;
    uint64_t pair = a < b ? a << 32 | b : b << 32 | a;
    bool known = ke_map_get(&s->reported, pair) != NULL;
    ke_map_put(&s->reported, pair, s);
    return !known;
}

static void check_body(search *s, const ke_actor *actor, kp_body_id body) {
    const kp_world *world = ke_level_world(s->level);
    kp_body_state state;
    kp_body_id obstacle;
    if (kp_get_body_state(world, body, &state) != KP_OK || state.type != KP_BODY_DYNAMIC ||
        kp_overlap_body(world, body, state.pose, &obstacle) != KP_OK || KP_IS_NULL(obstacle)) {
        return;
    }
    const ke_actor *met = ke_body_actor(s->level, obstacle);
    const ke_actor *culprit = ke_culprit(actor), *other = met ? ke_culprit(met) : NULL;
    if (culprit == other || is_attached(met, actor) || !is_news(s, culprit, other)) {
        return;
    }
    ke_text how_far = {0};
    float depth = depth_in(actor, obstacle);
    if (depth > 0) {
        ke_text_printf(&how_far, " %.*f UU", depth < 10, (double)depth);
    }
    ke_warning(s->log, culprit->object.place, "%s starts%s inside %s and will be pushed out; %s",
               ke_actor_name(culprit), ke_text_string(&how_far),
               other ? ke_actor_name(other) : "a wall or floor",
               other ? "move them apart, or join them with bKDisableCollision" : "move it clear");
    ke_text_free(&how_far);
}

bool ke_check_overlaps(const ke_level *level, ke_log *log) {
    search s = {.level = level, .log = log};
    const ke_actor *actor = ke_first_actor(level);
    for (; actor && s.reported.count < MOST_OVERLAPS; actor = ke_next_actor(actor)) {
        const ke_ragdoll *ragdoll = ke_ragdoll_of(actor);
        int count = !actor->block_karma ? 0 : ragdoll ? ragdoll->rig->parts.count : 1;
        for (int i = 0; i < count; i++) {
            check_body(&s, actor, ragdoll ? ragdoll->parts[i].ids.body : ke_actor_body(actor));
        }
    }
    if (actor) {
        ke_note(log, ke_at(ke_level_path(level), 0),
                "after %d overlaps, the other bodies are left unchecked", MOST_OVERLAPS);
    }
    ke_map_free(&s.reported);
    return !actor;
}
