// Bodies and constraints by their place in the order of creation.
#include "karma/layer.h"

static bool is_listed(const ke_actor *actor, const ke_class *cls) {
    const ke_actor_karma *record = actor->karma;
    if (!record || (cls && !ke_class_is(actor->object.cls, cls))) {
        return false;
    }
    return record->body.started || (record->body.shape && actor->block_karma) ||
           (cls && !KP_IS_NULL(ke_record_joint(record)));
}

int ke_k_count(const ke_level *level, const ke_class *cls) {
    int count = 0;
    for (const ke_actor *actor = ke_first_actor(level); actor; actor = ke_next_actor(actor)) {
        count += is_listed(actor, cls);
    }
    return count;
}

ke_actor *ke_k_find(const ke_level *level, const ke_class *cls, int index) {
    for (ke_actor *actor = ke_first_actor(level); actor && index >= 0;
         actor = ke_next_actor(actor)) {
        if (is_listed(actor, cls) && index-- == 0) {
            return actor;
        }
    }
    return NULL;
}
