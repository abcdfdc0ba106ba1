#include "object/reader.h"

const ke_property *ke_object_property(const ke_object *object, ke_span name) {
    const ke_slot *slot = ke_find_slot(object->hidden->layout, name);
    return slot ? slot->property : NULL;
}

static const ke_slot *stored_slot(const ke_object *object, const ke_property *property) {
    const ke_slot *slot = ke_find_slot(object->hidden->layout, ke_span_of(property->name));
    return slot && !slot->property->compute ? slot : NULL;
}

const void *ke_property_value(const ke_object *object, const ke_property *property) {
    const ke_slot *slot = stored_slot(object, property);
    return slot ? ke_slot_value(object, slot) : NULL;
}

void *ke_property_storage(ke_object *object, const ke_property *property) {
    const ke_slot *slot = stored_slot(object, property);
    return slot ? ke_slot_storage(object, slot) : NULL;
}

void ke_visit_own_values(const ke_object *object, ke_value_visitor *visit, void *context) {
    const ke_layout *layout = object->hidden->layout;
    const ke_variables *variables = object->hidden->variables;
    for (int i = 0; i < layout->field_count; i++) {
        visit(context, layout->fields[i]->property, ke_slot_value(object, layout->fields[i]));
    }
    for (int i = 0; variables && i < variables->list.count; i++) {
        visit(context, variables->list.items[i]->slot->property, variables->list.items[i]->value);
    }
}

bool ke_object_is_external(const ke_object *object) {
    return object->hidden->external;
}

bool ke_object_assign(ke_object *object, const char *path, const char *value,
                      const ke_scope *scope) {
    ke_strict_reader strict = ke_strict_reader_for(object->cls->registry, scope);
    strict.reader.author = KE_BY_MAP;
    return ke_assign(&strict.reader, object, ke_span_of(path), ke_span_trim(ke_span_of(value))) &&
           !strict.reader.problems;
}

void ke_class_attach(const ke_class *cls, const void *data) {
    cls->registry->classes.items[cls->index]->attachment = data;
}

const void *ke_class_attachment(const ke_class *cls) {
    return cls->attachment;
}
