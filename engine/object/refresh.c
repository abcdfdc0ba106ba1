// Moves an object to the newest generation, taking up the defaults that changed.
#include "object/reader.h"

static void refresh(ke_object *object, const ke_object *was, const ke_object *now);

// An object that a map or a command made follows its own class.
static void refresh_alone(void *context, void *element) {
    (void)context;
    ke_object *object = ke_live_object(element);
    if (!object || object->hidden->layout->is_actor) {
        return;
    }
    ke_registry *registry = object->cls->registry;
    if (registry->refresh_depth < KE_MAX_NESTING) {
        ke_object_refresh(object);
    } else {
        ke_array_push(&registry->unrefreshed, ke_object_retain(object));
    }
}

static bool same_kind(const ke_object *a, const ke_object *b) {
    return a && b && a->cls == b->cls;
}

// `was` and `now` are the old and the new default.
static void refresh_field(ke_object *object, const ke_slot *slot, const void *was,
                          const void *now) {
    const ke_property *property = slot->property;
    void *value = ke_slot_storage(object, slot);
    bool is_set = ke_slot_is_set(object, slot);
    if (!is_set && property->type == KE_OBJECT && !ke_is_array(property)) {
        ke_object *inner = *(ke_object **)value;
        const ke_object *old_inner = *(ke_object *const *)was,
                        *new_inner = *(ke_object *const *)now;
        // One that was made for want of a default has followed its class until now.
        if (same_kind(inner, new_inner) && (!old_inner || same_kind(inner, old_inner))) {
            refresh(inner, old_inner ? old_inner : inner->hidden->layout->defaults, new_inner);
            return;
        }
    }
    if (is_set || ke_value_equal(property, was, now)) {
        ke_value_visit(property, value, KE_OBJECT, refresh_alone, NULL);
        return;
    }
    ke_value_clear(property, value);
    ke_value_copy(property, value, now, (ke_owner){object, property});
    ke_object_notify(object, property);
}

static bool same_shape(const ke_property *a, const ke_property *b) {
    if (a->type != b->type || a->type == KE_ENUM || a->count != b->count || a->flags != b->flags) {
        return false;
    }
    if (a->type != KE_STRUCT) {
        return true;
    }
    const ke_property *first = a->structure->members, *second = b->structure->members;
    while (first->name && ke_same_text(first->name, second->name) && same_shape(first, second)) {
        first++;
        second++;
    }
    return !first->name && !second->name;
}

// A variable whose type changed keeps what can still be read from its text.
static void carry_variable(ke_object *object, const ke_variable *old) {
    const ke_property *property = old->slot->property;
    const ke_slot *slot = ke_find_slot(object->hidden->layout, ke_span_of(property->name));
    if (!slot || slot->field >= 0 || slot->property->compute) {
        return;
    }
    void *value = ke_slot_storage(object, slot);
    if (same_shape(property, slot->property)) {
        ke_value_clear(slot->property, value);
        ke_value_copy(slot->property, value, old->value, (ke_owner){object, slot->property});
        ke_value_visit(slot->property, value, KE_OBJECT, refresh_alone, NULL);
        ke_slot_mark(object, slot, true);
        return;
    }
    ke_text text = {0};
    ke_value_format((ke_formatter){.out = &text}, property, old->value);
    ke_strict_reader silent = ke_strict_reader_for(object->cls->registry, NULL);
    silent.reader.author = KE_BY_MAP;
    ke_assign(&silent.reader, object, ke_span_of(property->name), ke_span_of(text.chars));
    ke_text_free(&text);
}

static void refresh_variables(ke_object *object, const ke_object *now) {
    ke_variables *old = object->hidden->variables;
    const ke_variables *given =
        now == now->hidden->layout->defaults ? NULL : now->hidden->variables;
    object->hidden->variables = NULL;
    free(object->hidden->dense);
    object->hidden->dense = NULL;
    for (int i = 0; given && i < given->list.count; i++) {
        ke_add_variable(object, given->list.items[i]->slot, given->list.items[i]->value);
    }
    for (int i = 0; old && i < old->list.count; i++) {
        if (old->list.items[i]->set) {
            carry_variable(object, old->list.items[i]);
        }
    }
    ke_free_variables(old);
}

static void refresh(ke_object *object, const ke_object *was, const ke_object *now) {
    const ke_layout *layout = now->hidden->layout;
    ke_count_object(object, -1);
    object->hidden->layout = layout;
    object->hidden->archetype = layout->defaults;
    ke_count_object(object, 1);
    refresh_variables(object, now);
    for (int i = 0; i < layout->field_count; i++) {
        size_t offset = layout->fields[i]->property->offset;
        refresh_field(object, layout->fields[i], (const char *)was + offset,
                      (const char *)now + offset);
    }
    ke_object_reloaded(object);
}

static void refresh_if_old(ke_object *object) {
    const ke_layout *old = object->hidden->layout;
    const ke_object *defaults = ke_class_defaults(object->cls);
    if (defaults && old != object->cls->layout && old->native == object->cls->layout->native) {
        refresh(object, old->defaults, defaults);
    }
}

void ke_object_refresh(ke_object *object) {
    ke_registry *registry = object->cls->registry;
    registry->refresh_depth++;
    refresh_if_old(object);
    while (registry->refresh_depth == 1 && registry->unrefreshed.count) {
        ke_object *next = registry->unrefreshed.items[--registry->unrefreshed.count];
        refresh_if_old(next);
        ke_object_free(next);
    }
    registry->refresh_depth--;
}
