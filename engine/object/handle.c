// Properties by handle and by the address of a field.
#include "object/reader.h"

#include <karmic/engine/property.h>

static const ke_layout *declarer_of(const ke_layout *layout, const ke_slot *slot) {
    while (slot->index < layout->first_slot) {
        layout = layout->parent;
    }
    return layout;
}

static const char *type_text(ke_type type) {
    bool is_named = type >= KE_BOOL && type <= KE_ASSET && type != KE_STRUCT;
    return is_named ? ke_type_name(&(ke_property){.type = type}) : "struct";
}

ke_handle ke_resolve(const ke_class *cls, const char *name, ke_type type, ke_log *log) {
    if (!cls) {
        ke_error(log, ke_at(NULL, 0), "the property %s was asked of no class", name);
        return (ke_handle){0};
    }
    ke_registry_update(cls->registry);
    const ke_slot *slot = ke_find_slot(cls->layout, ke_span_of(name));
    if (!slot) {
        ke_nearest nearest = ke_nearest_to(ke_span_of(name));
        for (int i = 0; i < ke_class_property_count(cls); i++) {
            ke_nearest_offer(&nearest, ke_class_property(cls, i)->name);
        }
        ke_error(log, ke_at(NULL, 0), "%s has no property %s%s", cls->name, name,
                 ke_nearest_hint(&nearest));
        return (ke_handle){0};
    }
    if (type && slot->property->type != type) {
        ke_error(log, ke_at(NULL, 0), "%s.%s is of type %s, and was asked for as %s", cls->name,
                 name, ke_type_name(slot->property), type_text(type));
        return (ke_handle){0};
    }
    return (ke_handle){declarer_of(cls->layout, slot)->cls, ke_intern(cls->registry, name),
                       slot->property->type, cls->layout->generation->number, slot};
}

static const ke_slot *slot_of(const ke_object *object, ke_handle handle) {
    if (!object || !handle.cls || handle.cls->registry != object->cls->registry) {
        return NULL;
    }
    const ke_layout *layout = object->hidden->layout;
    while (layout && layout->cls != handle.cls) {
        layout = layout->parent;
    }
    if (!layout || layout->generation->number == handle.generation) {
        return layout ? handle.slot : NULL;
    }
    const ke_slot *slot = ke_find_slot(layout, ke_span_of(handle.name.text));
    return slot && slot->property->type == handle.type ? slot : NULL;
}

const ke_property *ke_handle_property(const ke_object *object, ke_handle handle) {
    const ke_slot *slot = slot_of(object, handle);
    return slot ? slot->property : NULL;
}

static const ke_slot *typed_slot(const ke_object *object, ke_handle handle, ke_type type,
                                 ke_log *log) {
    const ke_slot *slot = slot_of(object, handle);
    if (!slot) {
        ke_error(log, ke_at(NULL, 0), "%s has no property %s", object ? object->cls->name : "None",
                 ke_name_text(handle.name));
    } else if (slot->property->type != type) {
        ke_error(log, ke_at(NULL, 0), "%s is of type %s, and was used as %s", slot->property->name,
                 ke_type_name(slot->property), type_text(type));
        return NULL;
    }
    return slot;
}

static int length_of(const ke_object *object, const ke_slot *slot) {
    const void *value = ke_slot_value(object, slot);
    int count = 0;
    if (value || !(slot->property->flags & KE_DYNAMIC)) {
        ke_elements(slot->property, value, &count);
    }
    return count;
}

int ke_get_length(const ke_object *object, ke_handle handle) {
    const ke_slot *slot = slot_of(object, handle);
    return slot ? length_of(object, slot) : 0;
}

bool ke_get_value(const ke_object *object, ke_handle handle, ke_type type, int index, void *value) {
    ke_log *log = object ? object->cls->registry->log : NULL;
    const ke_slot *slot = typed_slot(object, handle, type, log);
    if (!object || !slot) {
        return false;
    }
    const ke_property *property = slot->property;
    if (index < 0 || index >= length_of(object, slot)) {
        ke_error(log, ke_at(NULL, 0), "%s has no element %d", property->name, index);
        return false;
    }
    size_t size = ke_element_size(property);
    double computed[KE_LARGEST_COMPUTED / sizeof(double)];
    const void *whole = ke_slot_lend((ke_object *)object, slot);
    if (property->compute && object->hidden->counted) {
        whole = memset(computed, 0, sizeof computed);
        property->compute(object, computed);
    }
    int count;
    if (whole) {
        memcpy(value, ke_elements(property, whole, &count) + (size_t)index * size, size);
    } else {
        memset(value, 0, size);
    }
    if ((type == KE_OBJECT || type == KE_ACTOR) && !ke_live_object(value)) {
        memset(value, 0, size);
    }
    return true;
}

// NULL, with the reason reported, unless the property may be set.
static const ke_slot *writable_slot(ke_reader *reader, ke_object *object, ke_handle handle,
                                    ke_type type, ke_log *log) {
    const ke_slot *slot = typed_slot(object, handle, type, log);
    return slot && ke_may_set(reader, slot->property) ? slot : NULL;
}

static ke_target target_of(ke_object *object, const ke_slot *slot) {
    return (ke_target){*slot->property, ke_slot_storage(object, slot), {object, slot->property}};
}

static void finish_write(ke_object *object, const ke_slot *slot) {
    ke_slot_mark(object, slot, true);
    ke_object_notify(object, slot->property);
}

// The value may lie in what it replaces, so it is copied before anything moves.
static bool store(ke_reader *reader, const ke_target *whole, int index, const void *value) {
    ke_property element = ke_element_of(&whole->property);
    size_t size = ke_element_size(&element);
    double small[8] = {0};
    ke_target copy = {element, size <= sizeof small ? small : ke_alloc(1, size), whole->owner};
    if (element.type == KE_OBJECT) {
        ke_assign_object(&copy, ke_live_object(value));
    } else if (element.type != KE_ACTOR || ke_live_object(value)) {
        ke_value_copy(&element, copy.value, value, whole->owner);
    }
    bool ok = ke_reach_element(reader, whole, index);
    if (ok) {
        void *place = ke_element_target(whole, index).value;
        ke_value_clear(&element, place);
        memcpy(place, copy.value, size);
    } else {
        ke_value_clear(&element, copy.value);
    }
    if (copy.value != small) {
        free(copy.value);
    }
    return ok;
}

static bool holds_already(const ke_target *whole, int index, const void *value) {
    int count;
    ke_elements(&whole->property, whole->value, &count);
    return whole->property.type == KE_OBJECT && index < count &&
           ke_live_object(ke_element_target(whole, index).value) == ke_live_object(value);
}

bool ke_set_value(ke_object *object, ke_handle handle, ke_type type, int index, const void *value,
                  ke_log *log) {
    if (!object) {
        return typed_slot(object, handle, type, log) != NULL;
    }
    ke_strict_reader strict = ke_strict_reader_for(object->cls->registry, &(ke_scope){.log = log});
    const ke_slot *slot = writable_slot(&strict.reader, object, handle, type, log);
    if (!slot) {
        return false;
    }
    if (index < 0) {
        return ke_complain(&strict.reader, KE_BAD_VALUE, NULL, "%s has no element %d",
                           slot->property->name, index);
    }
    ke_target given = {ke_element_of(slot->property), (void *)value, {object, slot->property}};
    if (!ke_check_value(&strict.reader, &given)) {
        return false;
    }
    ke_target whole = target_of(object, slot);
    if (!holds_already(&whole, index, value) && !store(&strict.reader, &whole, index, value)) {
        return false;
    }
    finish_write(object, slot);
    return true;
}

bool ke_set_length(ke_object *object, ke_handle handle, int length, ke_log *log) {
    if (!object) {
        return typed_slot(object, handle, handle.type, log) != NULL;
    }
    ke_strict_reader strict = ke_strict_reader_for(object->cls->registry, &(ke_scope){.log = log});
    const ke_slot *slot = writable_slot(&strict.reader, object, handle, handle.type, log);
    if (!slot) {
        return false;
    }
    if (!(slot->property->flags & KE_DYNAMIC) || length < 0) {
        return ke_complain(&strict.reader, KE_BAD_VALUE, NULL, "%s cannot have a length of %d",
                           slot->property->name, length);
    }
    ke_target whole = target_of(object, slot);
    if (length > 0 && !ke_reach_element(&strict.reader, &whole, length - 1)) {
        return false;
    }
    ke_value_resize(slot->property, whole.value, length);
    finish_write(object, slot);
    return true;
}

void ke_object_changed(ke_object *object, ke_handle handle) {
    const ke_slot *slot = typed_slot(object, handle, handle.type, object->cls->registry->log);
    if (slot) {
        ke_object_notify(object, slot->property);
    }
}

static const ke_slot *slot_at_address(const ke_object *object, const void *field) {
    const ke_layout *layout = object->hidden->layout;
    size_t offset = (uintptr_t)field - (uintptr_t)object;
    int number = offset < layout->size ? layout->field_numbers[offset] : 0;
    return number ? layout->fields[number - 1] : NULL;
}

const ke_slot *ke_field_slot(const ke_object *object, const void *field) {
    const ke_slot *slot = slot_at_address(object, field);
    if (!slot) {
        ke_error(object->cls->registry->log, ke_at(NULL, 0),
                 "no property of this %s starts at the address that was given", object->cls->name);
    }
    return slot;
}

const ke_property *ke_field_property(const ke_object *object, const void *field) {
    const ke_slot *slot = slot_at_address(object, field);
    return slot ? slot->property : NULL;
}

void ke_field_changed(ke_object *object, const void *field) {
    const ke_slot *slot = ke_field_slot(object, field);
    if (slot) {
        ke_object_notify(object, slot->property);
    }
}

bool ke_field_is_set(const ke_object *object, const void *field) {
    const ke_slot *slot = ke_field_slot(object, field);
    return slot && ke_slot_is_set(object, slot);
}

void ke_field_mark_set(ke_object *object, const void *field) {
    const ke_slot *slot = ke_field_slot(object, field);
    if (slot) {
        ke_slot_mark(object, slot, true);
    }
}
