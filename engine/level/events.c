// Events between actors, and the guard against loops of them.
#include "level/internal.h"

// An actor may be triggered again by what it triggered, as a counter that feeds itself is, but
// only this many times over. It is more than a Counter can count.
#define MAX_REENTRY 260
// These bound the stack, and the time that a cascade with no loop in it can take.
#define MAX_CHAIN 2000
#define MAX_DELIVERIES 2000000
#define NAMES_IN_A_WARNING 8

static bool has_tag(ke_actor *actor, const void *id) {
    return actor->tag.id == *(const uint32_t *)id;
}

void ke_file_under_tag(ke_actor *actor) {
    ke_level *level = actor->level;
    int id = (int)actor->tag.id;
    if (id == 0) {
        return;
    }
    if (id >= level->by_tag.count) {
        ke_array_resize(&level->by_tag, id + 1);
    }
    ke_tagged *tagged = &level->by_tag.items[id];
    if (tagged->actors.count == tagged->actors.capacity) {
        // A Tag that keeps changing must not make the list grow.
        ke_roster_tidy(&tagged->actors, has_tag, &actor->tag.id);
        ke_array_reserve(&tagged->actors, 2 * tagged->actors.count);
    }
    int count = tagged->actors.count;
    tagged->untidy |=
        count > 0 && ke_actor_serial(tagged->actors.items[count - 1]) >= ke_actor_serial(actor);
    ke_array_push(&tagged->actors, actor);
}

void ke_tidy_tags(ke_level *level) {
    for (uint32_t id = 1; id < (uint32_t)level->by_tag.count; id++) {
        ke_roster_tidy(&level->by_tag.items[id].actors, has_tag, &id);
    }
}

// Sorted, but it may still hold actors that are destroyed or have another Tag by now.
static const ke_roster *filed_under(ke_level *level, ke_name tag) {
    static const ke_roster nobody = {0};
    if (tag.id == 0 || tag.id >= (uint32_t)level->by_tag.count) {
        return &nobody;
    }
    ke_tagged *tagged = &level->by_tag.items[tag.id];
    if (tagged->untidy) {
        ke_roster_tidy(&tagged->actors, has_tag, &tag.id);
        tagged->untidy = false;
    }
    return &tagged->actors;
}

ke_actor *ke_next_with_tag(ke_level *level, ke_name tag, const ke_actor *after) {
    const ke_roster *roster = filed_under(level, tag);
    for (int i = after ? ke_roster_seek(roster, after) : 0; i < roster->count; i++) {
        ke_actor *actor = roster->items[i];
        if (actor != after && ke_is_alive(actor) && ke_name_equal(actor->tag, tag)) {
            return actor;
        }
    }
    return NULL;
}

void ke_actor_log_event(const ke_actor *actor, ke_event event, const ke_actor *other) {
    const ke_host *host = &actor->level->def.host;
    if (host->event) {
        host->event(host->context, actor, event, other);
    }
}

// Names the actors from the last time that the chain passed through this one.
static void warn_of_loop(const ke_cascade *cascade, const ke_actor *actor) {
    int start = cascade->chain.count - 1;
    while (cascade->chain.items[start] != actor) {
        start--;
    }
    ke_text names = {0};
    for (int i = start; i < cascade->chain.count && i < start + NAMES_IN_A_WARNING; i++) {
        ke_text_printf(&names, "%s -> ", ke_actor_name(cascade->chain.items[i]));
    }
    ke_actor_warn(
        actor, "stopped a loop of triggers with no delay in it: %s%s%s", ke_text_string(&names),
        cascade->chain.count > start + NAMES_IN_A_WARNING ? "... -> " : "", ke_actor_name(actor));
    ke_text_free(&names);
}

// Once a loop is found, the actors in the chain hear no more of this cascade, and the others hear
// of it once, so that what hangs off the loop still works and the cascade soon ends.
static bool may_deliver(ke_cascade *cascade, ke_actor *actor) {
    ke_actor_link *link = actor->link;
    bool too_deep = cascade->chain.count >= MAX_CHAIN;
    if (!cascade->stopped && link->events_under_way > (too_deep ? 0 : MAX_REENTRY)) {
        warn_of_loop(cascade, actor);
        cascade->stopped = true;
    }
    if (++cascade->deliveries > MAX_DELIVERIES || too_deep) {
        if (!cascade->stopped) {
            ke_actor_warn(cascade->chain.count ? cascade->chain.items[0] : actor,
                          "stopped the triggers that it set off, which %s with no delay, at %s",
                          too_deep ? "passed through 2,000 actors" : "came to 2,000,000 events",
                          ke_actor_name(actor));
        }
        cascade->exhausted |= !cascade->stopped || cascade->deliveries > MAX_DELIVERIES;
        return false;
    }
    if (!cascade->stopped) {
        return true;
    }
    bool first_time = link->stopped_cascade != cascade->number && !link->events_under_way;
    link->stopped_cascade = cascade->number;
    return first_time;
}

static void enter_cascade(ke_cascade *cascade) {
    if (cascade->senders++ == 0) {
        cascade->number++;
        cascade->deliveries = 0;
        cascade->stopped = cascade->exhausted = false;
    }
}

static void deliver(ke_actor *actor, bool on, ke_actor *other, ke_actor *instigator) {
    ke_cascade *cascade = &actor->level->cascade;
    ke_event event = on ? KE_EVENT_TRIGGER : KE_EVENT_UNTRIGGER;
    bool handles = ke_handles(actor, event);
    // Scenery often shares a Tag with what should hear it.
    if ((actor->is_static && !handles) || !may_deliver(cascade, actor)) {
        return;
    }
    ke_actor_log_event(actor, event, other);
    if (handles) {
        ke_array_push(&cascade->chain, actor);
        actor->link->events_under_way++;
        ke_send(actor, event, &(ke_arguments){.trigger = {other, instigator}});
        actor->link->events_under_way--;
        cascade->chain.count--;
    }
}

// Actors that the handlers spawn come too late to hear it.
static void broadcast(ke_level *level, ke_name event, bool on, ke_actor *other,
                      ke_actor *instigator) {
    uint64_t newest = (uint64_t)level->info->next_serial;
    enter_cascade(&level->cascade);
    for (ke_actor *actor = ke_next_with_tag(level, event, NULL);
         actor && ke_actor_serial(actor) <= newest && !level->cascade.exhausted;
         actor = ke_next_with_tag(level, event, actor)) {
        deliver(actor, on, other, instigator);
    }
    level->cascade.senders--;
}

static void send(ke_actor *actor, bool on, ke_actor *other, ke_actor *instigator) {
    if (ke_is_alive(actor)) {
        ke_cascade *cascade = &actor->level->cascade;
        enter_cascade(cascade);
        if (!cascade->exhausted) {
            deliver(actor, on, other, instigator);
        }
        cascade->senders--;
    }
}

void ke_trigger_event(ke_level *level, ke_name event, ke_actor *other, ke_actor *instigator) {
    broadcast(level, event, true, other, instigator);
}

void ke_untrigger_event(ke_level *level, ke_name event, ke_actor *other, ke_actor *instigator) {
    broadcast(level, event, false, other, instigator);
}

void ke_trigger(ke_actor *actor, ke_actor *other, ke_actor *instigator) {
    send(actor, true, other, instigator);
}

void ke_untrigger(ke_actor *actor, ke_actor *other, ke_actor *instigator) {
    send(actor, false, other, instigator);
}

void ke_bump(ke_actor *actor, ke_actor *other) {
    ke_send(actor, KE_EVENT_BUMP, &(ke_arguments){.other = other});
}

void ke_use(ke_actor *actor, ke_actor *user) {
    ke_send(actor, KE_EVENT_USED_BY, &(ke_arguments){.other = user});
}

void ke_take_damage(ke_actor *actor, const ke_damage *damage) {
    ke_send(actor, KE_EVENT_TAKE_DAMAGE, &(ke_arguments){.damage = *damage});
}

void ke_check_event(const ke_actor *sender, ke_name event, const char *property, ke_log *log) {
    if (!event.text || !sender->level || ke_next_with_tag(sender->level, event, NULL)) {
        return;
    }
    ke_nearest nearest = ke_nearest_to(ke_span_of(event.text));
    for (ke_actor *actor = ke_first_actor(sender->level); actor; actor = ke_next_actor(actor)) {
        if (sender->level->modules->waits_for(actor, event)) {
            return;
        }
        if (actor->tag.text) {
            ke_nearest_offer(&nearest, actor->tag.text);
        }
    }
    ke_warning(log, sender->object.place, "%s's %s is %s, which is no actor's Tag%s",
               ke_actor_name(sender), property, event.text, ke_nearest_hint(&nearest));
}
