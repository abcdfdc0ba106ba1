#include "classes/player/use_trigger.h"

#include "classes/player/pawn.h"

static void used_by(ke_actor *self, ke_actor *user) {
    ke_use_trigger *trigger = (ke_use_trigger *)self;
    if (trigger->held_down) {
        return;
    }
    if (trigger->hold_to_use) {
        trigger->held_down = true;
        trigger->user = user;
        ke_set_ticking(self, true);
    }
    ke_trigger_event(self->level, self->event, self, user);
}

static void release(ke_actor *self) {
    ke_use_trigger *trigger = (ke_use_trigger *)self;
    ke_actor *user = ke_is_alive(trigger->user) ? trigger->user : NULL;
    ke_set_ticking(self, false);
    if (trigger->held_down) {
        trigger->held_down = false;
        trigger->user = NULL;
        ke_untrigger_event(self->level, self->event, self, user);
    }
}

static void post_tick(ke_actor *self, float seconds) {
    (void)seconds;
    if (!ke_keeps_using(((ke_use_trigger *)self)->user, self)) {
        release(self);
    }
}

static void touch(ke_actor *self, ke_actor *other) {
    if (ke_is_player_pawn(other)) {
        ke_level_show(self->level, ((ke_use_trigger *)self)->message);
    } else if (ke_is_pawn(other)) {
        ke_use(self, other);
    }
}

#define ROW(name, type, field) KE_PROPERTY(name, type, ke_use_trigger, field)

static const ke_property properties[] = {
    {ROW("Message", KE_STRING, message), .category = "UseTrigger",
     .help = "Shown when the player comes within it."},
    {ROW("Prompt", KE_STRING, prompt), .category = "UseTrigger",
     .help = "What using it does, such as \"Lower the bridge\". Shown while Use would reach it."},
    {ROW("bHoldToUse", KE_BOOL, hold_to_use), .category = "UseTrigger",
     .help = "It untriggers its Event when the user lets go of Use, or walks away."},
    {ROW("HeldDownBy", KE_ACTOR, user), .flags = KE_HIDDEN},
    {ROW("bHeldDown", KE_BOOL, held_down), .flags = KE_READ_ONLY, .category = "UseTrigger",
     .help = "With bHoldToUse, whether it is being held down."},
    {0},
};

const ke_class_def ke_use_trigger_class = {
    .name = "UseTrigger",
    .parent = "Triggers",
    .help =
        "Sends its Event when a player presses Use within it, or when another pawn enters. With a "
        "StaticMesh and bBlockActors it is a button, to be looked at and used.",
    .size = sizeof(ke_use_trigger),
    .properties = properties,
    .handlers =
        &(const ke_handlers){
            .used_by = used_by, .touch = touch, .post_tick = post_tick, .destroyed = release},
};
