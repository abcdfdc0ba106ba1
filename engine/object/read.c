// Structs and arrays, and what all readers share.
#include "object/reader.h"

#include <karmic/engine/units.h>

bool ke_complain(ke_reader *reader, ke_problem problem, const ke_nearest *nearest,
                 const char *format, ...) {
    ke_text cause = {0};
    va_list arguments;
    va_start(arguments, format);
    ke_text_vprintf(&cause, format, arguments);
    va_end(arguments);
    ke_nearest nothing = {.best = NULL};
    reader->problems++;
    reader->report(reader, problem, ke_text_string(&cause), nearest ? nearest : &nothing);
    ke_text_free(&cause);
    return false;
}

bool ke_spend(ke_reader *reader, size_t size) {
    if (reader->spend_limit && reader->registry->spent + size > reader->spend_limit) {
        return ke_complain(reader, KE_BAD_VALUE, NULL,
                           "arrays and inline objects are past the limit of 128 MB and 64 bytes "
                           "for each byte of text");
    }
    reader->registry->spent += size;
    return true;
}

ke_target ke_element_target(const ke_target *array, int index) {
    int count;
    char *elements = ke_elements(&array->property, array->value, &count);
    return (ke_target){ke_element_of(&array->property),
                       elements + index * ke_element_size(&array->property), array->owner};
}

ke_target ke_target_of_member(const ke_target *whole, const ke_property *member) {
    ke_target target = {*member, (char *)whole->value + member->offset, whole->owner};
    if (!member->unit) {
        target.property.unit = whole->property.unit;
    }
    if (!target.property.unit && whole->property.type == KE_ROTATOR) {
        target.property.unit = KE_RU;
    }
    if (!member->range.given) {
        target.property.range = whole->property.range;
    }
    return target;
}

bool ke_member_target(ke_reader *reader, const ke_target *whole, ke_span name, ke_target *member) {
    const ke_struct *structure = ke_struct_of(&whole->property);
    const ke_property *found = structure ? ke_find_member(structure, name) : NULL;
    if (found) {
        *member = ke_target_of_member(whole, found);
        return true;
    }
    ke_nearest nearest = ke_nearest_to(name);
    if (structure && ke_afford_hint(&reader->hints_left, 0)) {
        for (found = structure->members; found->name; found++) {
            ke_nearest_offer(&nearest, found->name);
        }
    }
    reader->name = name;
    ke_complain(reader, KE_UNKNOWN_NAME, &nearest, "%s, a %s, has no member %.*s",
                whole->property.name, ke_type_name(&whole->property), KE_SHOW(name));
    return false;
}

static bool make_room(ke_reader *reader, const ke_target *array, int index) {
    const ke_property *property = &array->property;
    int count;
    ke_elements(property, array->value, &count);
    if (index < count) {
        return true;
    }
    if (!(property->flags & KE_DYNAMIC)) {
        return ke_complain(reader, KE_BAD_LINE, NULL, "%s has no element %d; %s %d", property->name,
                           index, property->count ? "its last is" : "it is no array, and has only",
                           count - 1);
    }
    if (!ke_spend(reader, (size_t)(index + 1 - count) * ke_element_size(property))) {
        return false;
    }
    ke_value_resize(property, array->value, index + 1);
    return true;
}

bool ke_reach_element(ke_reader *reader, const ke_target *array, int index) {
    if (index > KE_MAX_INDEX) {
        return ke_complain(reader, KE_BAD_VALUE, NULL,
                           "the index of %s is past the limit of 65,535", array->property.name);
    }
    return make_room(reader, array, index);
}

static bool is_parenthesised(ke_span text) {
    return text.length >= 2 && text.chars[0] == '(' && text.chars[text.length - 1] == ')';
}

static ke_span inside(ke_span text) {
    return ke_span_trim((ke_span){text.chars + 1, text.length - 2});
}

bool ke_is_list(const ke_property *property, ke_span text) {
    if (!is_parenthesised(text)) {
        return false;
    }
    ke_span items = inside(text);
    if (!items.length) {
        return true;
    }
    if (ke_struct_of(property)) {
        return items.chars[0] == '(' || items.chars[0] == ',';
    }
    return property->type != KE_STRING || items.chars[0] == '"' || items.chars[0] == ',';
}

static bool read_list(ke_reader *reader, const ke_target *array, ke_span items) {
    if (array->property.flags & KE_DYNAMIC) {
        ke_value_clear(&array->property, array->value);
    }
    for (int index = 0; items.length; index++) {
        ke_span item = ke_take_item(&items);
        if (!make_room(reader, array, index)) {
            return false;
        }
        ke_target element = ke_element_target(array, index);
        if (item.length && !ke_read_value(reader, &element, item)) {
            return false;
        }
    }
    return true;
}

// `(1,2,3)`, which has to give every member.
static bool read_in_order(ke_reader *reader, const ke_target *whole, ke_span items) {
    const ke_property *members = ke_struct_of(&whole->property)->members, *member = members;
    for (; member->name && items.length; member++) {
        ke_target target = ke_target_of_member(whole, member);
        if (!ke_read_value(reader, &target, ke_take_item(&items))) {
            return false;
        }
    }
    bool lacks_alpha = whole->property.type == KE_COLOR && member - members == 3;
    if ((member->name && !lacks_alpha) || items.length) {
        return ke_complain(reader, KE_BAD_LINE, NULL, "%s is written like (%s=...)%s",
                           whole->property.name, members->name ? members->name : "",
                           items.length ? ", with no decimal comma" : "");
    }
    return true;
}

static bool read_member(ke_reader *reader, const ke_target *whole, ke_span item) {
    ke_span key, value;
    if (!ke_split_assignment(item, &key, &value)) {
        return ke_complain(reader, KE_BAD_LINE, NULL,
                           ke_is_digit(item.chars[0])
                               ? "%s has a decimal comma before `%.*s`; write a point"
                               : "%s holds `%.*s`, which is not Member=Value",
                           whole->property.name, KE_SHOW(item));
    }
    ke_target member = *whole;
    do {
        ke_target outer = member;
        if (ke_is_array(&outer.property)) {
            return ke_complain(reader, KE_BAD_LINE, NULL, "%s needs an index", outer.property.name);
        }
        if (!ke_member_target(reader, &outer, ke_take_word(&key), &member)) {
            return true; // the other members still count
        }
        int index = ke_take_index(&key);
        if (index >= 0) {
            if (!ke_reach_element(reader, &member, index)) {
                return false;
            }
            member = ke_element_target(&member, index);
        }
    } while (ke_take_char(&key, '.'));
    return ke_read_value(reader, &member, value);
}

static bool read_struct(ke_reader *reader, const ke_target *whole, ke_span text);

static bool read_rotator_as_quat(ke_reader *reader, const ke_target *quat, ke_span text) {
    ke_rotator rotator = {0};
    ke_target target = {{.name = quat->property.name, .type = KE_ROTATOR}, &rotator, quat->owner};
    bool ok = read_struct(reader, &target, text);
    *(kp_quat *)quat->value = ke_rotator_to_quat(rotator);
    return ok;
}

static bool read_struct(ke_reader *reader, const ke_target *whole, ke_span text) {
    ke_span items = is_parenthesised(text) ? inside(text) : text, rest = items, key, value;
    ke_span first = ke_take_item(&rest);
    if (first.length && !ke_split_assignment(first, &key, &value)) {
        return read_in_order(reader, whole, items);
    }
    if (first.length && whole->property.type == KE_QUAT &&
        ke_find_member(ke_struct_of(&(ke_property){.type = KE_ROTATOR}), key)) {
        return read_rotator_as_quat(reader, whole, text);
    }
    while (items.length) {
        ke_span item = ke_take_item(&items);
        if (item.length && !read_member(reader, whole, item)) {
            return false;
        }
    }
    return true;
}

bool ke_read_value(ke_reader *reader, const ke_target *target, ke_span text) {
    const ke_property *property = &target->property;
    if (ke_is_array(property)) {
        if (ke_is_list(property, text)) {
            return read_list(reader, target, inside(text));
        }
        if (property->flags & KE_DYNAMIC && (!text.length || ke_span_is(text, "None"))) {
            return read_list(reader, target, ke_span_of(""));
        }
        if (!make_room(reader, target, 0)) {
            return false;
        }
        ke_target first = ke_element_target(target, 0);
        return ke_read_value(reader, &first, text);
    }
    if (ke_struct_of(property)) {
        return read_struct(reader, target, text);
    }
    return property->type >= KE_OBJECT ? ke_read_reference(reader, target, text)
                                       : ke_read_scalar(reader, target, text);
}

static void report_error(ke_reader *reader, ke_problem problem, const char *cause,
                         const ke_nearest *nearest) {
    (void)problem;
    ke_error(((ke_strict_reader *)reader)->scope.log, reader->place, "%s%s", cause, nearest->hint);
}

static bool find_in_scope(ke_reader *reader, const char *name, ke_object **actor) {
    const ke_scope *scope = &((ke_strict_reader *)reader)->scope;
    *actor = scope->find_actor ? scope->find_actor(scope->context, name) : NULL;
    return *actor || ke_complain(reader, KE_DANGLING, NULL, "no actor is called %.120s", name);
}

// `Actor.Path`, or an actor whose name is no class's.
static bool find_object_in_scope(ke_reader *reader, const char *path, ke_object **object) {
    const ke_scope *scope = &((ke_strict_reader *)reader)->scope;
    const char *shared = ke_after_package(path, KE_SHARED_ACTOR), *dot = strchr(path, '.');
    if (!scope->find_actor || (!dot && ke_find_layout(reader->registry, ke_span_of(path)))) {
        return false;
    }
    if (shared || !dot) {
        *object = scope->find_actor(scope->context, shared ? shared : path);
        return *object != NULL;
    }
    char *name = ke_copy_chars(path, (size_t)(dot - path));
    ke_object *actor = scope->find_actor(scope->context, name);
    free(name);
    return actor && ke_object_at(actor, ke_span_of(dot + 1), object);
}

ke_strict_reader ke_strict_reader_for(ke_registry *registry, const ke_scope *scope) {
    ke_scope given = scope ? *scope : (ke_scope){0};
    return (ke_strict_reader){{.registry = registry,
                               .author = KE_BY_COMMAND,
                               .place = given.place,
                               .bare_strings = true,
                               .spend_limit = registry->spent + ((size_t)128 << 20),
                               .hints_left = given.log ? 4 : 0,
                               .report = report_error,
                               .find_actor = find_in_scope,
                               .find_object = find_object_in_scope},
                              given};
}

bool ke_parse_value(ke_registry *registry, const ke_property *property, const char *text,
                    void *value, const ke_scope *scope) {
    ke_strict_reader strict = ke_strict_reader_for(registry, scope);
    ke_target target = {*property, value, {NULL, property}};
    return ke_read_value(&strict.reader, &target, ke_span_trim(ke_span_of(text))) &&
           !strict.reader.problems;
}
