// What runs in each substep. The solver's bodies cannot be changed then, so whatever a handler does
// to actors reaches the physics when the step is over.
#include "karma/manual_move.h"

static bool is_steered(const ke_actor_karma *record) {
    const ke_body_params *params = ke_body_params_of(record->actor);
    return record->body.started && params && params->corrector.enabled;
}

static void run_substep(void *user, kp_world *world, float seconds) {
    (void)world;
    ke_karma *karma = user;
    karma->in_substep = true;
    for (int i = 0; i < karma->scripted.count; i++) {
        const ke_actor_karma *record = ke_karma_find(karma, karma->scripted.items[i]);
        ke_actor *actor = record ? record->actor : NULL;
        if (ke_is_alive(actor) && is_steered(record)) {
            ke_run_corrector(actor, seconds);
        }
        ke_send(actor, KE_EVENT_K_SUBSTEP, &(ke_arguments){.seconds = seconds});
    }
    karma->in_substep = false;
}

void ke_choose_substep_callback(ke_karma *karma) {
    bool wanted = false;
    for (int i = 0; i < karma->scripted.count && !wanted; i++) {
        const ke_actor_karma *record = ke_karma_find(karma, karma->scripted.items[i]);
        wanted =
            record && (is_steered(record) || ke_actor_handles(record->actor, KE_EVENT_K_SUBSTEP));
    }
    if (wanted != karma->has_callback) {
        karma->has_callback = wanted;
        kp_set_substep_callback(karma->world, wanted ? run_substep : NULL, karma);
    }
}

bool ke_defer(ke_karma *karma, ke_deferred call) {
    bool waits = karma && karma->in_substep;
    if (waits) {
        ke_array_push(&karma->deferred, call);
    }
    return waits;
}

static void run_call(ke_karma *karma, const ke_deferred *call) {
    switch (call->kind) {
    case KE_DEFER_BEGIN:
        ke_karma_actor_begins(karma, call->actor);
        break;
    case KE_DEFER_CHANGE:
        ke_karma_actor_changed(karma, call->actor, call->property);
        break;
    case KE_DEFER_MOVE:
        ke_karma_actor_moved(karma, call->actor, call->jumped);
        break;
    case KE_DEFER_END:
        ke_karma_actor_ends(karma, call->actor);
        break;
    case KE_DEFER_FUNCTION:
        call->function(call->actor);
        break;
    case KE_DEFER_PAIR:
        call->pair_function(call->actor, call->other);
        break;
    }
}

void ke_run_deferred(ke_karma *karma) {
    for (int i = 0; i < karma->deferred.count; i++) {
        const ke_deferred *call = &karma->deferred.items[i];
        if (ke_is_alive(call->actor) || call->kind == KE_DEFER_END) {
            run_call(karma, call);
        }
    }
    if (karma->deferred.count > 0) {
        karma->deferred.count = 0;
        ke_karma_actors_begun(karma);
    }
}
