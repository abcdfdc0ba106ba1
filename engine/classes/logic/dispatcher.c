#include "classes/logic/logic.h"

enum {
    SLOTS = 8
};

typedef struct dispatcher {
    ke_actor actor;
    ke_name events[SLOTS];
    float delays[SLOTS];

    bool busy;
    uint8_t slot; // whose delay is running
    double clock;
} dispatcher;

// `waited` says that the delay of the first slot is over.
static void go_on(dispatcher *d, bool waited) {
    ke_actor *self = &d->actor;
    for (; d->busy && d->slot < SLOTS && ke_is_alive(self); d->slot++, waited = false) {
        if (d->events[d->slot].text && d->delays[d->slot] > 0 && !waited) {
            ke_wait_from(self, &d->clock, d->delays[d->slot]);
            return;
        }
        ke_trigger_event(self->level, d->events[d->slot], self, self->instigator);
    }
    d->busy = false;
}

static void start(ke_actor *self, ke_actor *other, ke_actor *instigator) {
    (void)other;
    dispatcher *d = (dispatcher *)self;
    if (!d->busy) {
        d->busy = true;
        d->slot = 0;
        d->clock = ke_level_time(self->level);
        self->instigator = instigator;
        go_on(d, false);
    }
}

static void timer(ke_actor *self) {
    go_on((dispatcher *)self, true);
}

static void reset(ke_actor *self) {
    ((dispatcher *)self)->busy = false;
    ke_set_timer(self, 0, false);
}

static void check(const ke_object *object, ke_log *log) {
    const dispatcher *d = (const dispatcher *)object;
    for (int i = 0; i < SLOTS; i++) {
        ke_check_event(&d->actor, d->events[i], "entry in OutEvents", log);
    }
}

static const ke_property properties[] = {
    {KE_PROPERTY("OutEvents", KE_NAME, dispatcher, events), .role = KE_SENT_EVENT, .count = SLOTS,
     .category = "Dispatcher", .help = "Sent in order. An empty one is skipped, with its delay."},
    {KE_PROPERTY("OutDelays", KE_FLOAT, dispatcher, delays), .count = SLOTS, .unit = KE_SECONDS,
     .category = "Dispatcher", .help = "The wait before each event, from the one before it."},
    {KE_PROPERTY("bBusy", KE_BOOL, dispatcher, busy), .flags = KE_HIDDEN},
    {KE_PROPERTY("Slot", KE_BYTE, dispatcher, slot), .flags = KE_HIDDEN},
    {KE_PROPERTY("WaitClock", KE_DOUBLE, dispatcher, clock), .flags = KE_HIDDEN},
    {0},
};

const ke_class_def ke_dispatcher_class = {
    .name = "Dispatcher",
    .parent = "Triggers",
    .help = "When triggered, sends a series of events. It ignores triggers until it is done.",
    .size = sizeof(dispatcher),
    .properties = properties,
    .defaults = "bCollideActors=False\n",
    .handlers = &(const ke_handlers){.trigger = start, .timer = timer, .reset = reset},
    .check = check,
};
