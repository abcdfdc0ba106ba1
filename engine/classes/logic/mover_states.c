#include "classes/logic/mover.h"

// The mover, if it can still be set going. A slave shares its master's Tag, but only rides.
static ke_mover *willing(ke_actor *self) {
    ke_mover *m = (ke_mover *)self;
    return m->spent || (m->slave && ke_is_alive(self->base)) ? NULL : m;
}

static bool is_opening_or_open(const ke_mover *m) {
    return m->phase != KE_MOVER_CLOSED && m->phase != KE_MOVER_CLOSING &&
           m->phase != KE_MOVER_HALTED;
}

static void open_if_idle(ke_actor *self, ke_actor *other, ke_actor *instigator) {
    (void)other;
    ke_mover *m = willing(self);
    if (m &&
        (m->phase == KE_MOVER_CLOSED || m->phase == KE_MOVER_OPEN || m->phase == KE_MOVER_HALTED)) {
        ke_mover_open(m, instigator);
    }
}

static void open_on_contact(ke_actor *self, ke_actor *other) {
    if (ke_mover_accepts((ke_mover *)self, other)) {
        open_if_idle(self, other, ke_instigator_of(other));
    }
}

static void open_on_bump(ke_actor *self, ke_actor *other) {
    ke_mover_bump(self, other);
    open_on_contact(self, other);
}

static void open_when_stood_on(ke_actor *self, ke_actor *other) {
    ke_mover_attach(self, other);
    if (other && other->physics == KE_PHYS_WALKING) {
        open_on_contact(self, other);
    }
}

// A Karma body takes no Base, so one that lands on the mover counts as standing there.
static void open_when_landed_on(ke_actor *self, ke_actor *other) {
    ke_mover_bump(self, other);
    if (other && other->physics == KE_PHYS_KARMA && other->location.z > self->location.z) {
        open_on_contact(self, other);
    }
}

static void toggle(ke_actor *self, ke_actor *other, ke_actor *instigator) {
    (void)other;
    ke_mover *m = willing(self);
    if (m && is_opening_or_open(m)) {
        ke_mover_close(m);
    } else if (m) {
        ke_mover_open(m, instigator);
    }
}

static void hold_open(ke_actor *self, ke_actor *other, ke_actor *instigator) {
    (void)other;
    ke_mover *m = willing(self);
    if (m && m->triggers < INT32_MAX && m->triggers++ == 0 && !is_opening_or_open(m)) {
        ke_mover_open(m, instigator);
    }
}

// The mover, if that was the last trigger holding it.
static ke_mover *let_go(ke_actor *self) {
    ke_mover *m = willing(self);
    if (m && m->triggers > 0) {
        m->triggers--;
    }
    return m && m->triggers == 0 ? m : NULL;
}

static void let_close(ke_actor *self, ke_actor *other, ke_actor *instigator) {
    (void)other, (void)instigator;
    ke_mover *m = let_go(self);
    if (m && is_opening_or_open(m)) {
        ke_mover_close(m);
    }
}

static void let_halt(ke_actor *self, ke_actor *other, ke_actor *instigator) {
    (void)other, (void)instigator;
    ke_mover *m = let_go(self);
    if (m) {
        ke_mover_halt(m);
    }
}

static void start_loop(ke_actor *self, ke_actor *other, ke_actor *instigator) {
    (void)other;
    if (willing(self)) {
        self->instigator = instigator;
        ke_mover_loop((ke_mover *)self);
    }
}

static void end_loop(ke_actor *self, ke_actor *other, ke_actor *instigator) {
    (void)other, (void)instigator;
    ke_mover *m = (ke_mover *)self;
    m->spent = m->spent || (m->once_only && m->phase == KE_MOVER_LOOPING);
    ke_mover_end_loop(m);
}

static void toggle_loop(ke_actor *self, ke_actor *other, ke_actor *instigator) {
    bool loops = ((ke_mover *)self)->phase == KE_MOVER_LOOPING;
    (loops ? end_loop : start_loop)(self, other, instigator);
}

static void follow(ke_actor *self, ke_mover_plan plan) {
    ke_mover *m = (ke_mover *)self;
    m->plan = plan;
    m->triggers = 0;
    ke_mover_end_loop(m);
}

static void plan_timed(ke_actor *self) {
    follow(self, KE_PLAN_TIMED);
}

static void plan_hold(ke_actor *self) {
    follow(self, KE_PLAN_HOLD);
}

static void plan_pound(ke_actor *self) {
    follow(self, KE_PLAN_POUND);
}

static void plan_button(ke_actor *self) {
    follow(self, KE_PLAN_BUTTON);
}

static void plan_loop(ke_actor *self) {
    follow(self, KE_PLAN_LOOP);
}

static void plan_constant_loop(ke_actor *self) {
    follow(self, KE_PLAN_LOOP);
    ke_mover_loop((ke_mover *)self);
}

static void plan_lead_in(ke_actor *self) {
    follow(self, KE_PLAN_LEAD_IN);
}

static void plan_spin(ke_actor *self) {
    follow(self, KE_PLAN_SPIN);
}

#define STATE(name_, help_, ...)                                                                   \
    { .name = (name_), .help = (help_), .handlers = &(const ke_handlers){__VA_ARGS__}, }

const ke_state ke_mover_states[] = {
    STATE("BumpOpenTimed", "When bumped it opens, waits StayOpenTime and closes.",
          .begin_state = plan_timed, .bump = open_on_bump),
    STATE("StandOpenTimed", "When stood on it opens, waits StayOpenTime and closes.",
          .begin_state = plan_timed, .attach = open_when_stood_on, .bump = open_when_landed_on),
    STATE("TriggerOpenTimed", "When triggered it opens, waits StayOpenTime and closes.",
          .begin_state = plan_timed, .trigger = open_if_idle),
    STATE("TriggerToggle", "Each trigger reverses it.", .begin_state = plan_hold,
          .trigger = toggle),
    STATE("TriggerControl", "It is open while triggers outnumber untriggers.",
          .begin_state = plan_hold, .trigger = hold_open, .untrigger = let_close),
    STATE("TriggerPound",
          "While triggers outnumber untriggers it opens, waits OtherTime, closes, waits "
          "StayOpenTime, and starts again.",
          .begin_state = plan_pound, .trigger = hold_open, .untrigger = let_close),
    STATE("TriggerAdvance", "It opens while triggers outnumber untriggers, and otherwise stands.",
          .begin_state = plan_hold, .trigger = hold_open, .untrigger = let_halt),
    STATE("BumpButton", "When bumped it opens, and it closes when the movers it set off are done.",
          .begin_state = plan_button, .bump = open_on_bump),
    STATE("LoopMove", "It goes round its keys from a trigger until the key after an untrigger.",
          .begin_state = plan_loop, .trigger = start_loop, .untrigger = end_loop),
    STATE("ConstantLoop", "It goes round its keys for ever.", .begin_state = plan_constant_loop),
    STATE("LeadInOutLooper",
          "A trigger sends it round its keys from 1 on, and the next brings it back to key 0.",
          .begin_state = plan_lead_in, .trigger = toggle_loop),
    STATE("RotatingMover", "It spins at RotationRate while the mover that it rides on travels.",
          .begin_state = plan_spin),
    {0},
};
