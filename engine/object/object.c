#include "object/value.h"

void ke_count_object(ke_object *object, int change) {
    if (object->hidden->counted) {
        object->hidden->layout->generation->objects += change;
        object->hidden->layout->cls->objects += change;
    }
}

static size_t set_bytes(const ke_layout *layout) {
    return ((size_t)layout->field_count + 7) / 8;
}

static void copy_fields(ke_object *object, const ke_object *model) {
    int count = model ? model->hidden->layout->field_count : 0;
    for (int i = 0; i < count; i++) {
        const ke_property *field = object->hidden->layout->fields[i]->property;
        ke_value_copy(field, (char *)object + field->offset, (const char *)model + field->offset,
                      (ke_owner){object, field});
    }
}

ke_object *ke_object_make(const ke_layout *layout, const ke_object *model, ke_name name) {
    ke_registry *registry = layout->cls->registry;
    size_t size = (layout->size + 7) & ~(size_t)7;
    size_t total = size + sizeof(struct ke_object_private) + set_bytes(layout);
    ke_object *object = ke_alloc(1, total);
    registry->spent += total;
    *object =
        (ke_object){.cls = layout->cls, .name = name, .hidden = (void *)((char *)object + size)};
    struct ke_object_private *hidden = object->hidden;
    hidden->layout = layout;
    hidden->archetype = model;
    hidden->references = 1;
    hidden->counted = !registry->linking;
    ke_count_object(object, 1);
    copy_fields(object, model);
    return object;
}

size_t ke_object_weight(const ke_object *model) {
    ke_registry *registry = model->cls->registry;
    size_t before = registry->spent;
    ke_object_free(ke_object_make(model->hidden->layout, model, model->name));
    size_t weight = registry->spent - before;
    registry->spent = before;
    return weight;
}

ke_object *ke_object_new(const ke_class *cls, ke_name name) {
    const ke_object *defaults = ke_class_defaults(cls);
    return defaults ? ke_object_make(cls->layout, defaults, name) : NULL;
}

ke_object *ke_object_clone(const ke_object *object) {
    const struct ke_object_private *old = object->hidden;
    ke_object *copy = ke_object_make(old->layout, object, object->name);
    struct ke_object_private *hidden = copy->hidden;
    copy->place = object->place;
    hidden->external = old->external;
    memcpy(hidden->set, old->set, set_bytes(old->layout));
    if (object == old->layout->defaults) {
        return copy;
    }
    hidden->archetype = old->archetype;
    if (old->origins && !hidden->counted) {
        size_t size = (size_t)old->layout->field_count * sizeof *old->origins;
        hidden->origins = memcpy(ke_alloc(1, size), old->origins, size);
    }
    for (int i = 0; old->variables && i < old->variables->list.count; i++) {
        const ke_variable *variable = old->variables->list.items[i];
        ke_variable *added = ke_add_variable(copy, variable->slot, variable->value);
        added->origin = variable->origin;
        added->set = variable->set;
    }
    return copy;
}

// Calls `run` with the definition of each class of the object, ancestors first.
static void each_definition(const ke_layout *layout, void (*run)(const ke_class_def *, void *),
                            void *context) {
    if (layout) {
        each_definition(layout->parent, run, context);
        if (layout->cls->def) {
            run(layout->cls->def, context);
        }
    }
}

static void run_release(const ke_class_def *def, void *object) {
    if (def->release) {
        def->release(object);
    }
}

void ke_free_variables(ke_variables *variables) {
    if (!variables) {
        return;
    }
    for (int i = 0; i < variables->list.count; i++) {
        ke_variable *variable = variables->list.items[i];
        ke_value_clear(variable->slot->property, variable->value);
        free(variable);
    }
    ke_array_free(&variables->list);
    ke_map_free(&variables->by_index);

    free(variables);
}

static void clear_properties(ke_object *object) {
    const ke_layout *layout = object->hidden->layout;
    for (int i = 0; i < layout->field_count; i++) {
        const ke_property *field = layout->fields[i]->property;
        ke_value_clear(field, (char *)object + field->offset);
    }
    ke_free_variables(object->hidden->variables);
    object->hidden->variables = NULL;
    free(object->hidden->dense);
    object->hidden->dense = NULL;
}

void ke_object_revert(ke_object *object) {
    const ke_layout *layout = object->hidden->layout;
    clear_properties(object);
    memset(object->hidden->set, 0, set_bytes(layout));
    copy_fields(object, layout->defaults);
}

void ke_object_empty(ke_object *object) {
    if (object->hidden->emptied) {
        return;
    }
    object->hidden->emptied = true;
    if (object->hidden->counted) {
        each_definition(object->hidden->layout, run_release, object);
    }
    clear_properties(object);
}

static void run_reloaded(const ke_class_def *def, void *object) {
    if (def->reloaded) {
        def->reloaded(object);
    }
}

void ke_object_reloaded(ke_object *object) {
    each_definition(object->hidden->layout, run_reloaded, object);
}

ke_variable *ke_own_variable(const ke_object *object, const ke_slot *slot) {
    const ke_variables *variables = object->hidden->variables;
    return variables ? ke_map_get(&variables->by_index, (uint64_t)slot->index) : NULL;
}

static const ke_variable *find_variable(const ke_object *object, const ke_slot *slot) {
    for (; object; object = object->hidden->archetype) {
        const ke_variable *variable = ke_own_variable(object, slot);
        if (variable) {
            return variable;
        }
    }
    return NULL;
}

ke_variable *ke_add_variable(ke_object *object, const ke_slot *slot, const void *value) {
    struct ke_object_private *hidden = object->hidden;
    size_t size = sizeof(ke_variable) + ke_value_size(slot->property);
    ke_variable *variable = ke_alloc(1, size);
    object->cls->registry->spent += size;
    variable->slot = slot;
    if (value) {
        ke_value_copy(slot->property, variable->value, value, (ke_owner){object, slot->property});
    }
    if (!hidden->variables) {
        hidden->variables = ke_alloc(1, sizeof *hidden->variables);
    }
    ke_array_push(&hidden->variables->list, variable);
    ke_map_put(&hidden->variables->by_index, (uint64_t)slot->index, variable);
    return variable;
}

const void *ke_slot_value(const ke_object *object, const ke_slot *slot) {
    if (slot->field >= 0) {
        return (const char *)object + slot->property->offset;
    }
    const ke_variable *variable = find_variable(object, slot);
    return variable ? variable->value : NULL;
}

void *ke_slot_storage(ke_object *object, const ke_slot *slot) {
    if (slot->field >= 0) {
        return (char *)object + slot->property->offset;
    }
    ke_variable *variable = ke_own_variable(object, slot);
    if (!variable) {
        ke_place origin = ke_slot_origin(object, slot);
        variable = ke_add_variable(object, slot, ke_slot_value(object, slot));
        variable->origin = origin;
    }
    return variable->value;
}

static void note_object(void *found, void *element) {
    *(bool *)found |= *(ke_object **)element != NULL;
}

const void *ke_slot_lend(ke_object *object, const ke_slot *slot) {
    const void *value = ke_slot_value(object, slot);
    bool holds_objects = false;
    if (value && slot->field < 0 && object->hidden->counted) {
        ke_value_visit(slot->property, value, KE_OBJECT, note_object, &holds_objects);
    }
    if (holds_objects) {
        ke_slot_mark(object, slot, true); // so that a live reload leaves them in place
    }
    return holds_objects ? ke_slot_value(object, slot) : value;
}

ke_place ke_slot_origin(const ke_object *object, const ke_slot *slot) {
    if (slot->field < 0) {
        const ke_variable *variable = find_variable(object, slot);
        return variable ? variable->origin : ke_at(NULL, 0);
    }
    for (; object && slot->field < object->hidden->layout->field_count;
         object = object->hidden->archetype) {
        const ke_place *origins = object->hidden->origins;
        if (origins && origins[slot->field].file) {
            return origins[slot->field];
        }
    }
    return ke_at(NULL, 0);
}

bool ke_slot_is_set(const ke_object *object, const ke_slot *slot) {
    if (slot->field >= 0) {
        return object->hidden->set[slot->field / 8] >> slot->field % 8 & 1;
    }
    const ke_variable *variable = ke_own_variable(object, slot);
    return variable && variable->set;
}

void ke_slot_mark(ke_object *object, const ke_slot *slot, bool set) {
    if (slot->field >= 0) {
        uint8_t *byte = &object->hidden->set[slot->field / 8],
                bit = (uint8_t)(1 << slot->field % 8);
        *byte = (uint8_t)(set ? *byte | bit : *byte & ~bit);
    } else if (!slot->property->compute) {
        ke_slot_storage(object, slot);
        ke_own_variable(object, slot)->set = set;
    }
}

bool ke_object_is_set(const ke_object *object, const char *property) {
    const ke_slot *slot = ke_find_slot(object->hidden->layout, ke_span_of(property));
    return slot && ke_slot_is_set(object, slot);
}

void ke_object_mark_set(ke_object *object, const char *property, bool set) {
    const ke_slot *slot = ke_find_slot(object->hidden->layout, ke_span_of(property));
    if (slot) {
        ke_slot_mark(object, slot, set);
    }
}

void ke_object_visit(const ke_object *object, ke_type type,
                     void (*visit)(void *context, void *element), void *context) {
    const ke_layout *layout = object->hidden->layout;
    for (int i = 0; i < layout->field_count; i++) {
        const ke_property *field = layout->fields[i]->property;
        if (field->type == type || field->type == KE_STRUCT) {
            ke_value_visit(field, (const char *)object + field->offset, type, visit, context);
        }
    }
    const ke_variables *variables = object->hidden->variables;
    for (int i = 0; variables && i < variables->list.count; i++) {
        const ke_variable *variable = variables->list.items[i];
        ke_value_visit(variable->slot->property, variable->value, type, visit, context);
    }
}

void ke_object_adopt(ke_object *owner, void *field, ke_object *object) {
    ke_object *old;
    memcpy(&old, field, sizeof(void *));
    memcpy(field, &object, sizeof(void *));
    ke_release_reference(&(ke_property){.type = KE_OBJECT}, old);
    if (!object) {
        return;
    }
    object->owner = owner;
    const ke_layout *layout = owner->hidden->layout;
    for (int i = 0; i < layout->field_count; i++) {
        const ke_property *property = layout->fields[i]->property;
        int count;
        uintptr_t start =
            (uintptr_t)ke_elements(property, (char *)owner + property->offset, &count);
        if ((uintptr_t)field - start < (size_t)count * ke_element_size(property)) {
            object->hidden->holder = property;
        }
    }
}

static void run_changed(const ke_class_def *def, void *context) {
    const ke_owner *change = context;
    if (def->changed) {
        def->changed(change->object, change->holder);
    }
}

void ke_object_notify(ke_object *object, const ke_property *property) {
    for (ke_owner change = {object, property}; change.object && change.holder;) {
        ke_owner next = {change.object->owner, change.object->hidden->holder};
        each_definition(change.object->hidden->layout, run_changed, &change);
        change = next;
    }
}

typedef struct check {
    const ke_object *object;
    ke_log *log;
} check;

static void run_check(const ke_class_def *def, void *context) {
    const check *c = context;
    if (def->check) {
        def->check(c->object, c->log);
    }
}

static void check_one(void *log, ke_object *object) {
    each_definition(object->hidden->layout, run_check, &(check){object, log});
}

void ke_object_check(const ke_object *object, ke_log *log) {
    ke_walk walk = {0};
    ke_walk_from(&walk, object, check_one, log);
    ke_walk_free(&walk);
}
