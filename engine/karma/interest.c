#include "karma/interest.h"

#include "karma/manual_move.h"

enum {
    MOST_PATCHES = 64
};

typedef struct interest {
    ke_actor actor;
    ke_actor *subjects[2];
    float threshold, frequency;
    double next_time;
    ke_collision last;
    int32_t reports;

    ke_actor_karma *filed[2]; // the records that list it
} interest;

extern const ke_class_def ke_collision_interest_class;

// The interest at that place in the record's list, if the record is its first actor's.
static interest *own_interest(const ke_actor_karma *record, int index) {
    interest *found = (interest *)record->interests.items[index];
    return found->filed[0] == record ? found : NULL;
}

void ke_apply_interests(const ke_actor_karma *record, kp_body_settings *settings) {
    for (int i = 0; i < record->interests.count; i++) {
        const interest *own = own_interest(record, i);
        if (own) {
            settings->hit_speed = kp_min(settings->hit_speed, ke_metres(own->threshold));
            settings->reports_contacts |= own->threshold == 0;
        }
    }
}

static void refresh_body(ke_actor *actor) {
    ke_karma *karma = ke_level_karma(actor->level);
    if (ke_is_alive(actor) && !KP_IS_NULL(ke_actor_body(actor)) &&
        !ke_defer(karma, (ke_deferred){KE_DEFER_FUNCTION, actor, .function = refresh_body})) {
        ke_sync_body_settings(karma, actor->karma);
    }
}

static void unfile(ke_actor *actor) {
    interest *self = (interest *)actor;
    for (int end = 0; end < 2; end++) {
        ke_actor_karma *record = self->filed[end];
        self->filed[end] = NULL;
        for (int i = 0; record && i < record->interests.count; i++) {
            if (record->interests.items[i] == actor) {
                ke_array_remove(&record->interests, i);
                refresh_body(record->actor);
                break;
            }
        }
    }
}

// Each list is in order of creation, which a saved game keeps.
static void file(ke_actor *actor) {
    interest *self = (interest *)actor;
    unfile(actor);
    for (int end = 0; end < 2 && ke_is_alive(self->subjects[end]); end++) {
        ke_actor_karma *record = ke_karma_record(ke_level_karma(actor->level), self->subjects[end]);
        if (record == self->filed[0]) {
            break;
        }
        self->filed[end] = record;
        ke_array_push(&record->interests, actor);
        ke_actor **listed = record->interests.items;
        for (int i = record->interests.count - 1;
             i > 0 && ke_actor_serial(listed[i - 1]) > ke_actor_serial(actor); i--) {
            listed[i] = listed[i - 1];
            listed[i - 1] = actor;
        }
        refresh_body(record->actor);
    }
}

void ke_drop_interests(ke_actor_karma *record) {
    while (record->interests.count > 0) {
        ke_actor *last = record->interests.items[record->interests.count - 1];
        unfile(last);
        ke_destroy(last);
    }
}

// True only the first time in a tick that it is asked about this actor or interest and the other.
static bool is_news(ke_karma *karma, const ke_actor *one, const ke_actor *other) {
    uint64_t key = ke_actor_serial(one) << 32 ^ (other ? ke_actor_serial(other) : 0);
    bool news = !ke_map_get(&karma->reported, key);
    ke_map_put(&karma->reported, key, karma);
    return news;
}

static void offer(ke_karma *karma, interest *self, const ke_collision *collision) {
    double now = ke_level_time(karma->level), rounding = 1e-6;
    if ((self->subjects[1] && self->subjects[1] != collision->other) ||
        collision->speed < self->threshold || now + rounding < self->next_time ||
        !is_news(karma, &self->actor, collision->other)) {
        return;
    }
    self->next_time = self->frequency > 0 ? now + 1.0 / self->frequency : 0;
    if (is_news(karma, collision->actor, collision->other)) {
        ke_array_push(&karma->collisions, *collision);
    }
    ke_post_notice(karma, (ke_pending_event){.kind = KE_PENDING_COLLISION,
                                             .actor = &self->actor,
                                             .collision = *collision});
}

// A contact that begins with no blow, as between bodies that start inside each other.
static bool find_touch(const ke_karma *karma, kp_body_id body, kp_body_id other,
                       ke_collision *collision) {
    kp_contact_info patches[MOST_PATCHES];
    int count = 0;
    kp_get_body_contacts(karma->world, body, patches, MOST_PATCHES, &count);
    for (int i = 0; i < count && i < MOST_PATCHES; i++) {
        if (KP_SAME_ID(patches[i].other, other)) {
            collision->position = ke_to_uu(patches[i].point);
            collision->normal = patches[i].normal;
            return true;
        }
    }
    return false;
}

void ke_note_collision(ke_karma *karma, const kp_event *event) {
    const kp_body_id bodies[2] = {event->body_a, event->body_b};
    for (int side = 0; side < 2; side++) {
        const ke_actor_karma *record = ke_karma_owner(karma, bodies[side]);
        if (!record || record->interests.count == 0) {
            continue;
        }
        ke_collision collision = {record->actor, ke_body_actor(karma->level, bodies[!side]),
                                  ke_to_uu(event->point),
                                  side ? event->normal : kp_sub(kp_v3(0, 0, 0), event->normal),
                                  event->value * KE_UU_PER_METRE};
        bool found = event->type == KP_EVENT_HIT ||
                     find_touch(karma, bodies[side], bodies[!side], &collision);
        for (int i = 0; found && i < record->interests.count; i++) {
            interest *own = own_interest(record, i);
            if (own) {
                offer(karma, own, &collision);
            }
        }
    }
}

static void call_handler(ke_actor *listener, const ke_collision *collision) {
    ke_send(listener, KE_EVENT_K_COLLISION, &(ke_arguments){.collision = *collision});
}

void ke_send_collision(ke_karma *karma, const ke_pending_event *notice) {
    interest *self = (interest *)notice->actor;
    self->last = notice->collision;
    self->reports += self->reports < INT32_MAX;
    ke_actor_log_event(&self->actor, KE_EVENT_K_COLLISION, self->last.other);
    call_handler(&self->actor, &notice->collision);
    call_handler(self->actor.owner, &notice->collision);
    ke_trigger_event(karma->level, self->actor.event, &self->actor, notice->collision.other);
}

void ke_karma_tick_begins(ke_karma *karma) {
    karma->collisions.count = 0;
    ke_map_free(&karma->reported);
}

const ke_collision *ke_k_get_collisions(const ke_level *level, int *count) {
    const ke_karma *karma = ke_level_karma(level);
    *count = karma ? karma->collisions.count : 0;
    return karma ? karma->collisions.items : NULL;
}

ke_actor *ke_k_register_interest(ke_actor *actor, ke_actor *other, float threshold, float frequency,
                                 ke_actor *listener) {
    if (!ke_is_alive(actor) || actor == other || (other && !ke_is_alive(other)) ||
        !ke_k_accepts(actor, threshold >= 0 && frequency >= 0 && isfinite(threshold + frequency),
                      __func__, "the threshold and the frequency must be finite and at least 0")) {
        return NULL;
    }
    const ke_class *cls =
        ke_registry_find_class(ke_level_registry(actor->level), ke_collision_interest_class.name);
    interest *self = (interest *)ke_spawn_begin(actor->level, cls, NULL);
    if (!self) {
        return NULL;
    }
    self->subjects[0] = actor;
    self->subjects[1] = other;
    self->threshold = threshold;
    self->frequency = frequency;
    self->actor.owner = listener;
    return ke_spawn_finish(&self->actor) ? &self->actor : NULL;
}

bool ke_k_remove_interest(ke_actor *actor) {
    for (int i = 0; actor && actor->karma && i < actor->karma->interests.count; i++) {
        interest *oldest = own_interest(actor->karma, i);
        if (oldest) {
            ke_destroy(&oldest->actor);
            return true;
        }
    }
    return false;
}

static void changed(ke_object *object, const ke_property *property) {
    interest *self = (interest *)object;
    if (self->actor.karma && property->effects & KE_AFFECTS_REPORTS) {
        file(&self->actor);
    }
}

// Its record marks it as begun.
static void begin(ke_actor *self) {
    ke_karma_record(ke_level_karma(self->level), self);
    file(self);
}

static void check(const ke_object *object, ke_log *log) {
    const interest *self = (const interest *)object;
    ke_check_event(&self->actor, self->actor.event, "Event", log);
    if (!self->subjects[0] || self->subjects[0] == self->subjects[1]) {
        ke_warning(log, object->place,
                   "%s reports nothing: name an actor in KActor1, and another or none in KActor2",
                   ke_name_text(object->name));
    }
}

#define ROW(name, type, field)                                                                     \
    KE_PROPERTY(name, type, interest, field), .category = "Interest", .effects = KE_AFFECTS_REPORTS
#define OUTPUT(name, type, field)                                                                  \
    KE_PROPERTY(name, type, interest, field), .category = "Last report", .flags = KE_READ_ONLY

static const ke_property properties[] = {
    {ROW("KActor1", KE_ACTOR, subjects[0]), .help = "The actor whose collisions it reports."},
    {ROW("KActor2", KE_ACTOR, subjects[1]), .help = "Only those with this actor; None is all."},
    {ROW("KThreshold", KE_FLOAT, threshold), .unit = KE_UU_PER_S, .range = KE_AT_LEAST(0),
     .help = "The least closing speed that it reports. At 0 it reports every new touch."},
    {ROW("KFrequency", KE_FLOAT, frequency), .unit = KE_PER_S, .range = KE_AT_LEAST(0),
     .help = "The most reports in a second; the rest are dropped. 0 is no limit."},
    {OUTPUT("KReports", KE_INT, reports), .help = "How many it has made."},
    {OUTPUT("KOther", KE_ACTOR, last.other), .help = "What was hit; None for the brushes."},
    {OUTPUT("KPoint", KE_VECTOR, last.position), .unit = KE_UU, .help = "Where they met."},
    {OUTPUT("KNormal", KE_VECTOR, last.normal), .help = "From the other actor toward KActor1."},
    {OUTPUT("KSpeed", KE_FLOAT, last.speed), .unit = KE_UU_PER_S,
     .help = "Of closing, before the bounce."},
    {ROW("KNextReportTime", KE_DOUBLE, next_time), .flags = KE_HIDDEN},
    {0},
};

static const ke_handlers handlers = {.begin_play = begin, .restored = begin, .destroyed = unfile};

const ke_class_def ke_collision_interest_class = {
    .name = "KCollisionInterest",
    .parent = "Info",
    .help = "Sends its Event when an actor collides. It is destroyed with either of its actors.",
    .size = sizeof(interest),
    .properties = properties,
    .handlers = &handlers,
    .changed = changed,
    .check = check,
};
