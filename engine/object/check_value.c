// Whether a value that did not come from text is one that its property may hold.
#include "object/reader.h"

static bool check_number(ke_reader *reader, const ke_target *target, double number) {
    ke_bounds range = target->property.range;
    if (target->property.type == KE_FLOAT) {
        // A bound such as 0.1 is met by the float nearest to it.
        range.low = (float)range.low;
        range.high = (float)range.high;
    }
    if (isfinite(number) && ke_is_in_range(number, range)) {
        return true;
    }
    ke_text allowed = {0};
    if (isfinite(number)) {
        ke_describe_range(&allowed, target->property.range);
    }
    const char *name = target->property.name, *whole = target->owner.holder->name;
    ke_complain(reader, KE_BAD_VALUE, NULL, "%s%s%s is %g, but must be %s", name,
                name == whole ? "" : " of ", name == whole ? "" : whole, number,
                allowed.length ? allowed.chars : "a finite number");
    ke_text_free(&allowed);
    return false;
}

static bool check_enum(ke_reader *reader, const ke_target *target, int value) {
    int count = 0;
    while (target->property.values[count]) {
        count++;
    }
    return (value >= 0 && value < count) ||
           ke_complain(reader, KE_BAD_VALUE, NULL, "%s has no value %d", target->property.name,
                       value);
}

bool ke_check_reference(ke_reader *reader, const ke_target *target, const ke_object *object) {
    if (!object || object->hidden->external) {
        const ke_slot *slot = object ? ke_holder_slot(target) : NULL;
        return !object || (slot && slot->field < 0 && target->property.type == KE_OBJECT) ||
               ke_complain(reader, KE_BAD_VALUE, NULL, "%s cannot hold %s, which is not loaded",
                           target->property.name, ke_name_text(object->name));
    }
    const ke_layout *layout = object->hidden->layout;
    bool wants_actor = target->property.type == KE_ACTOR;
    if (layout->is_actor != wants_actor && (wants_actor || !(target->property.flags & KE_SHARED))) {
        return ke_complain(reader, KE_BAD_VALUE, NULL, "%s needs %s, which %s is not",
                           target->property.name, wants_actor ? "an actor" : "an inline object",
                           ke_name_text(object->name));
    }
    return ke_check_class(reader, target, layout);
}

static bool check_members(ke_reader *reader, const ke_target *target) {
    for (const ke_property *row = ke_struct_of(&target->property)->members; row->name; row++) {
        ke_target member = ke_target_of_member(target, row);
        if (!ke_check_value(reader, &member)) {
            return false;
        }
    }
    return true;
}

static bool check_element(ke_reader *reader, const ke_target *target) {
    const void *value = target->value;
    switch (target->property.type) {
    case KE_BYTE:
        return check_number(reader, target, *(const uint8_t *)value);
    case KE_INT:
        return check_number(reader, target, *(const int32_t *)value);
    case KE_INT64: {
        // A saved game holds it as a double would.
        ke_target exact = *target;
        exact.property.range = (ke_bounds)KE_BETWEEN(-0x1p53, 0x1p53);
        return check_number(reader, target, (double)*(const int64_t *)value) &&
               check_number(reader, &exact, (double)*(const int64_t *)value);
    }
    case KE_FLOAT:
        return check_number(reader, target, *(const float *)value);
    case KE_DOUBLE:
        return check_number(reader, target, *(const double *)value);
    case KE_ENUM:
        return check_enum(reader, target, *(const int *)value);
    case KE_OBJECT:
    case KE_ACTOR:
        return ke_check_reference(reader, target, ke_live_object(value));
    case KE_CLASS: {
        const ke_class *cls = *(const ke_class *const *)value;
        return !cls || !cls->layout || !cls->layout->native ||
               ke_check_class(reader, target, cls->layout);
    }
    default:
        return !ke_struct_of(&target->property) || check_members(reader, target);
    }
}

bool ke_check_value(ke_reader *reader, const ke_target *target) {
    int count;
    ke_elements(&target->property, target->value, &count);
    for (int i = 0; i < count; i++) {
        ke_target element = ke_element_target(target, i);
        if (!check_element(reader, &element)) {
            return false;
        }
    }
    return true;
}
