#include "edit/links.h"

#include "edit/joints.h"
#include "edit/names.h"
#include "object/value.h"

enum {
    // An export gives whole classes one Tag, and arrows to them all would say nothing.
    MOST_RECEIVERS = 64
};

typedef struct event_visit {
    ed_event_visitor *visit;
    void *context;
    bool hears;
} event_visit;

static void visit_name(void *context, void *element) {
    const event_visit *self = context;
    if (((ke_name *)element)->text) {
        self->visit(self->context, *(ke_name *)element, self->hears);
    }
}

static void visit_inner(void *context, void *element) {
    const event_visit *self = context;
    if (*(ke_object **)element) {
        ed_visit_events(*(ke_object **)element, self->visit, self->context);
    }
}

static void visit_slot(const ke_object *object, const ke_slot *slot, event_visit *self) {
    const ke_property *property = slot->property;
    if (property->type == KE_OBJECT) {
        ke_value_visit(property, ke_slot_value(object, slot), KE_OBJECT, visit_inner, self);
    } else if (property->type == KE_NAME &&
               (ke_is_array(property) || ((const ke_name *)ke_slot_value(object, slot))->text)) {
        self->hears = property->role == KE_HEARD_EVENT;
        if (self->hears || property->role == KE_SENT_EVENT) {
            ke_value_visit(property, ke_slot_value(object, slot), KE_NAME, visit_name, self);
        }
    }
}

void ed_visit_events(const ke_object *object, ed_event_visitor *visit, void *context) {
    event_visit self = {visit, context, false};
    const ke_layout *layout = object->hidden->layout;
    const ke_variables *variables = object->hidden->variables;
    for (int i = 0; i < layout->field_count; i++) {
        visit_slot(object, layout->fields[i], &self);
    }
    for (int i = 0; variables && i < variables->list.count; i++) {
        visit_slot(object, variables->list.items[i]->slot, &self);
    }
}

typedef struct volume_index {
    int slot;
    ed_links sent;
    ke_map hearers; // an ed_slots for each event
    KE_ARRAY(ed_slots *) lists;
} volume_index;

static void note_event(void *context, ke_name event, bool hears) {
    volume_index *self = context;
    if (!hears) {
        ke_array_push(&self->sent, (ed_link){self->slot, ED_NO_SLOT, event});
        return;
    }
    ed_slots *list = ke_map_get(&self->hearers, event.id);
    if (!list) {
        list = ke_alloc(1, sizeof *list);
        ke_array_push(&self->lists, list);
        ke_map_put(&self->hearers, event.id, list);
    }
    if (list->count < MOST_RECEIVERS) {
        ke_array_push(list, self->slot);
    }
}

void ed_find_links(ed_document *document, ed_links *links) {
    volume_index self = {0};
    for (; self.slot < document->slots.count; self.slot++) {
        const ke_actor *actor = ed_actor(document, self.slot);
        if (actor) {
            ed_visit_events(&actor->object, note_event, &self);
        }
    }
    links->count = 0;
    for (int i = 0; i < self.sent.count; i++) {
        ed_link link = self.sent.items[i];
        const ed_slots *list = ke_map_get(&self.hearers, link.event.id);
        for (int k = 0; k < (list ? list->count : 1); k++) {
            link.receiver = list ? list->items[k] : ED_NO_SLOT;
            ke_array_push(links, link);
        }
    }
    for (int i = 0; i < self.lists.count; i++) {
        ke_array_free(self.lists.items[i]);
        free(self.lists.items[i]);
    }
    ke_array_free(&self.lists);
    ke_array_free(&self.sent);
    ke_map_free(&self.hearers);
}

static void select_together(ed_document *document, int a, int b) {
    if (a != ED_NO_SLOT && b != ED_NO_SLOT &&
        (document->slots.items[a].selected || document->slots.items[b].selected)) {
        ed_select(document, a, true);
        ed_select(document, b, true);
    }
}

void ed_select_contraption(ed_document *document) {
    ed_links links = {0};
    ed_find_links(document, &links);
    for (int slot = 0; slot < document->slots.count; slot++) {
        const ke_actor *actor = ed_actor(document, slot);
        const ke_constraint *joint = actor ? ke_constraint_of(actor) : NULL;
        const ke_actor *others[] = {actor ? actor->base : NULL, joint ? joint->actors[0] : NULL,
                                    joint ? joint->actors[1] : NULL};
        for (int i = 0; i < KE_COUNT(others); i++) {
            if (others[i]) {
                ke_array_push(
                    &links, (ed_link){.sender = slot, .receiver = ed_slot_of(document, others[i])});
            }
        }
    }
    for (int count = 0; count < document->selection.count;) {
        count = document->selection.count;
        for (int i = 0; i < 2 * links.count; i++) {
            const ed_link *link = &links.items[i < links.count ? i : 2 * links.count - 1 - i];
            select_together(document, link->sender, link->receiver);
        }
    }
    ke_array_free(&links);
}

int ed_receiver_for(ed_document *document, int slot) {
    const ke_actor *body = ed_actor(document, slot);
    int found = slot;
    for (int i = 0; body && i < document->slots.count; i++) {
        const ke_powered *joint = ed_powered_of(ed_actor(document, i));
        if (joint && joint->constraint.actors[0] == body &&
            (found == slot || joint->type != KE_HT_NORMAL)) {
            found = i;
        }
    }
    return found;
}

static bool is_linked(const ed_links *links, ke_name event) {
    for (int i = 0; i < links->count; i++) {
        if (ke_name_equal(links->items[i].event, event) && links->items[i].receiver != ED_NO_SLOT) {
            return true;
        }
    }
    return false;
}

static bool set_name(ed_document *document, int slot, const char *path, const char *name) {
    ke_text quoted = {0};
    ke_add_quoted(&quoted, name);
    bool done = ed_set(document, slot, path, quoted.chars);
    ke_text_free(&quoted);
    return done;
}

// The first of its outputs that is free.
static char *dispatcher_output(const ke_actor *dispatcher) {
    const ke_property *outputs = ke_class_find_property(dispatcher->object.cls, "OutEvents");
    const ke_name *events = (const ke_name *)((const char *)dispatcher + outputs->offset);
    int index = 0;
    while (index < outputs->count - 1 && events[index].text) {
        index++;
    }
    return ke_format("OutEvents(%d)", index);
}

// Links that either actor already has are kept wherever one name can serve both.
static bool share_event(ed_document *document, int sender, int receiver) {
    ed_links links = {0};
    ed_find_links(document, &links);
    const ke_actor *from = ed_actor(document, sender), *to = ed_actor(document, receiver);
    bool dispatches = ke_actor_is(from, "Dispatcher");
    char *output = dispatches ? dispatcher_output(from) : ke_copy_string("Event");
    bool done;
    if (to->tag.text && is_linked(&links, to->tag)) {
        done = set_name(document, sender, output, to->tag.text);
    } else if (!dispatches && from->event.text && is_linked(&links, from->event)) {
        done = set_name(document, receiver, "Tag", from->event.text);
    } else {
        ed_namer namer = ed_namer_for(document);
        char *wanted = ke_format("%sOn", ke_actor_name(to));
        bool is_own = to->tag.text && !ke_same_text(to->tag.text, ke_class_name(to->object.cls));
        const char *event = is_own ? to->tag.text : ed_fresh_name(&namer, wanted);
        done =
            set_name(document, receiver, "Tag", event) && set_name(document, sender, output, event);
        free(wanted);
        ed_namer_free(&namer);
    }
    free(output);
    ke_array_free(&links);
    return done;
}

bool ed_wire(ed_document *document, int sender, int receiver) {
    if (!ed_actor(document, sender) || !ed_actor(document, receiver) || sender == receiver) {
        return false;
    }
    ed_begin(document, "Wire");
    bool done = share_event(document, sender, receiver);
    // Only what also untriggers can hold something open.
    bool holds = ke_actor_is(ed_actor(document, sender), "Trigger");
    const ke_actor *target = ed_actor(document, receiver);
    if (done && ed_powered_of(target)) {
        ed_make_triggerable(document, receiver, holds);
    } else if (done && ke_actor_is(target, "Mover") &&
               !ke_field_is_set(&target->object, &target->initial_state)) {
        ed_set(document, receiver, "InitialState", holds ? "TriggerControl" : "TriggerToggle");
    }
    ed_commit(document);
    return done;
}
