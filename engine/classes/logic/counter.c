#include "classes/logic/logic.h"

#include <karmic/engine/text.h>

typedef struct counter {
    ke_actor actor;
    uint8_t left, began_with;
    bool show_message;
    char *count_message, *complete_message;
} counter;

static void show_count(const counter *c) {
    const char *pattern = c->left > 0 ? c->count_message : c->complete_message;
    if (!c->show_message || !pattern || !*pattern) {
        return;
    }
    ke_text text = {0};
    for (; *pattern; pattern++) {
        if (pattern[0] == '%' && pattern[1] == 'i') {
            ke_text_printf(&text, "%d", c->left);
            pattern++;
        } else {
            ke_text_add_char(&text, *pattern);
        }
    }
    ke_level_show(c->actor.level, ke_text_string(&text));
    ke_text_free(&text);
}

static void count(ke_actor *self, ke_actor *other, ke_actor *instigator) {
    counter *c = (counter *)self;
    if (c->left == 0) {
        return;
    }
    c->left--;
    show_count(c);
    if (c->left == 0) {
        ke_trigger_event(self->level, self->event, other, instigator);
    }
}

static void pre_begin_play(ke_actor *self) {
    ((counter *)self)->began_with = ((counter *)self)->left;
}

static void reset(ke_actor *self) {
    ((counter *)self)->left = ((counter *)self)->began_with;
}

static const ke_property properties[] = {
    {KE_PROPERTY("NumToCount", KE_BYTE, counter, left), .category = "Counter",
     .help = "How many more triggers it waits for."},
    {KE_PROPERTY("bShowMessage", KE_BOOL, counter, show_message), .category = "Counter",
     .help = "Tell the player of each count."},
    {KE_PROPERTY("CountMessage", KE_STRING, counter, count_message), .category = "Counter",
     .help = "Shown while some are left. %i stands for how many."},
    {KE_PROPERTY("CompleteMessage", KE_STRING, counter, complete_message), .category = "Counter",
     .help = "Shown at the last."},
    {KE_PROPERTY("BeganWith", KE_BYTE, counter, began_with), .flags = KE_HIDDEN},
    {0},
};

const ke_class_def ke_counter_class = {
    .name = "Counter",
    .parent = "Triggers",
    .help = "Sends its Event once it has been triggered NumToCount times.",
    .size = sizeof(counter),
    .properties = properties,
    .defaults =
        "NumToCount=2\nCountMessage=\"%i to go\"\nCompleteMessage=\"Done\"\n"
        "bCollideActors=False\n",
    .handlers =
        &(const ke_handlers){.pre_begin_play = pre_begin_play, .reset = reset, .trigger = count},
};
