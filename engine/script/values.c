// Copying, converting and comparing values while script runs.
//
// A class or an asset that is held as an Object is an external object, whose name is the reference
// as a map would write it: Sound'Package.Name'.
#include "script/vm.h"

enum {
    SMALL_VALUE = 8
}; // doubles

static bool afford(ke_vm *vm, size_t bytes) {
    return ke_charge_items(vm, bytes / 4) && ke_charge_memory(vm, bytes);
}

void ke_vm_copy(ke_vm *vm, const ke_property *type, void *to, const void *from) {
    size_t size = ke_value_size(type), weight = ke_value_weight(type, from);
    if (weight + size > 64 ? !afford(vm, weight + size) : !ke_charge_memory(vm, weight)) {
        return;
    }
    // One may be a part of the other.
    double small[SMALL_VALUE];
    void *copy = size <= sizeof small ? small : ke_alloc(1, size);
    ke_value_copy(type, copy, from, (ke_owner){0});
    ke_value_clear(type, to);
    memcpy(to, copy, size);
    if (copy != small) {
        free(copy);
    }
}

void ke_vm_set_text(ke_vm *vm, void *string, ke_span text) {
    if (text.length > KE_LONGEST_STRING) {
        ke_run_away(vm, "a string is past 1,000,000 characters");
    } else if (ke_charge_items(vm, text.length) && ke_charge_memory(vm, text.length)) {
        char *copy = text.length ? ke_copy_chars(text.chars, text.length) : NULL;
        free(*(char **)string);
        *(char **)string = copy;
    }
}

void ke_vm_set_object(void *reference, ke_object *object) {
    ke_object *old = *(ke_object **)reference;
    *(ke_object **)reference = ke_object_retain(object);
    ke_object_free(old);
}

static bool check_float(float *value) {
    bool is_finite = isfinite(*value);
    *value = is_finite ? *value : 0;
    return is_finite;
}

void ke_vm_make_finite(ke_vm *vm, const ke_property *type, void *value) {
    int count = ke_is_array(type)         ? 0
                : type->type == KE_FLOAT  ? 1
                : type->type == KE_VECTOR ? 3
                : type->type == KE_QUAT   ? 4
                                          : 0;
    for (int i = 0; i < count; i++) {
        if (!check_float((float *)value + i)) {
            ke_vm_warn(vm, "a result is not a finite number, so it becomes 0");
        }
    }
}

ke_rotator ke_direction_to_rotator(kp_vec3 direction) {
    float largest = kp_max(fabsf(direction.x), kp_max(fabsf(direction.y), fabsf(direction.z)));
    if (!(largest > 0)) {
        return (ke_rotator){0};
    }
    kp_vec3 v = kp_v3(direction.x / largest, direction.y / largest, direction.z / largest);
    return (ke_rotator){
        ke_truncate(roundf(kp_atan2(v.z, sqrtf(v.x * v.x + v.y * v.y)) / KE_RADIANS_PER_RU)),
        ke_truncate(roundf(kp_atan2(v.y, v.x) / KE_RADIANS_PER_RU)), 0};
}

static double number_in(ke_span text) {
    double number = 0;
    text = ke_span_trim(text);
    return ke_read_number(text, &number) ? number : 0;
}

static double number_of(const ke_property *type, const void *value) {
    static const char zero[sizeof(kp_vec3)];
    switch (type->type) {
    case KE_BOOL:
    case KE_BYTE:
        return *(const uint8_t *)value;
    case KE_INT:
    case KE_ENUM:
        return *(const int32_t *)value;
    case KE_INT64:
        return (double)*(const int64_t *)value;
    case KE_FLOAT:
        return *(const float *)value;
    case KE_DOUBLE:
        return *(const double *)value;
    case KE_STRING:
        return number_in(ke_string_at(value));
    case KE_NAME:
    case KE_ASSET:
        return ((const ke_name *)value)->id != 0;
    case KE_VECTOR:
        return kp_length_squared(*(const kp_vec3 *)value) > 0;
    case KE_ROTATOR:
        return memcmp(value, zero, sizeof zero) != 0;
    case KE_OBJECT:
    case KE_ACTOR:
        return ke_live_object(value) != NULL;
    case KE_CLASS:
        return *(const ke_class *const *)value != NULL;
    default:
        return 0;
    }
}

static void set_number(ke_vm *vm, const ke_property *type, void *to, double number) {
    switch (type->type) {
    case KE_BYTE:
        *(uint8_t *)to = (uint8_t)ke_truncate(number);
        break;
    case KE_ENUM:
        *(int *)to = (uint8_t)ke_truncate(number);
        break;
    case KE_INT:
        *(int32_t *)to = ke_truncate(number);
        break;
    case KE_INT64:
        *(int64_t *)to = ke_truncate(number);
        break;
    case KE_DOUBLE:
        *(double *)to = isfinite(number) ? number : 0;
        break;
    default:
        *(float *)to = (float)number;
        ke_vm_make_finite(vm, type, to);
    }
}

// The parts of an external object's name.
static ke_span external_path(const ke_object *object, ke_span *type) {
    ke_span text = ke_span_of(object->name.text);
    const char *open = memchr(text.chars, '\'', text.length);
    bool is_quoted = open && open + 1 < ke_span_end(text);
    *type = is_quoted ? ke_span_between(text.chars, open) : ke_span_of("");
    return is_quoted ? ke_span_between(open + 1, ke_span_end(text) - 1) : text;
}

static void add_class(ke_text *out, const ke_class *cls) {
    ke_text_printf(out, "%s%s%s", strchr(cls->name, '.') ? "" : cls->layout->package,
                   strchr(cls->name, '.') ? "" : ".", cls->name);
}

static void add_object(ke_text *out, const ke_object *object) {
    ke_span type;
    if (object && object->hidden->external) {
        ke_text_add_span(out, external_path(object, &type));
    } else {
        ke_text_printf(out, "%s%s", object ? "myLevel." : "",
                       object ? ke_name_text(object->name) : "None");
    }
}

static void add_decimal(ke_text *out, double number) {
    size_t start = out->length;
    ke_text_add_fixed(out, number, 2);
    const char *point = strchr(out->chars + start, '.');
    ke_text_add(out, !point ? ".00" : strlen(point) == 2 ? "0" : "");
}

static void add_value(ke_text *out, const ke_property *type, const void *value) {
    switch (type->type) {
    case KE_BOOL:
        ke_text_add(out, *(const bool *)value ? "True" : "False");
        break;
    case KE_FLOAT:
    case KE_DOUBLE:
        add_decimal(out, number_of(type, value));
        break;
    case KE_NAME:
    case KE_ASSET:
        ke_text_add(out, ke_name_text(*(const ke_name *)value));
        break;
    case KE_VECTOR:
    case KE_ROTATOR:
        for (int i = 0; i < 3; i++) {
            ke_text_add(out, i ? "," : "");
            if (type->type == KE_VECTOR) {
                add_decimal(out, ((const float *)value)[i]);
            } else {
                ke_text_printf(out, "%d", ((const int32_t *)value)[i] & (KE_RU_PER_TURN - 1));
            }
        }
        break;
    case KE_OBJECT:
    case KE_ACTOR:
        add_object(out, ke_live_object(value));
        break;
    case KE_CLASS:
        if (*(const ke_class *const *)value) {
            add_class(out, *(const ke_class *const *)value);
        } else {
            ke_text_add(out, "None");
        }
        break;
    default:
        ke_text_printf(out, "%d", ke_truncate(number_of(type, value)));
    }
}

static void read_triple(ke_vm *vm, const ke_property *type, char *to, ke_span text) {
    for (const ke_property *member = ke_struct_of(type)->members; member->name; member++) {
        const char *comma = memchr(text.chars, ',', text.length);
        set_number(vm, member, to + member->offset, number_in(text));
        text = ke_span_between(comma ? comma + 1 : ke_span_end(text), ke_span_end(text));
    }
}

static const ke_layout *wanted_class(const ke_vm *vm, const ke_conversion *conversion) {
    const char *name = conversion->to->class_name;
    return conversion->wanted || !name ? conversion->wanted
                                       : ke_find_layout(vm->level->registry, ke_span_of(name));
}

static bool is_kind_of(const ke_class *cls, const ke_layout *wanted) {
    return !wanted || ke_class_is(cls, wanted->cls);
}

static void set_external(ke_vm *vm, void *to, const ke_property *type, const void *value) {
    ke_registry *registry = vm->level->registry;
    ke_text name = {0};
    ke_text_printf(&name, "%s'", type->type == KE_CLASS ? "Class" : ke_type_name(type));
    add_value(&name, type, value);
    ke_text_add_char(&name, '\'');
    ke_object *object =
        ke_object_make(registry->classes.items[0]->layout, NULL, ke_intern(registry, name.chars));
    object->hidden->external = true;
    ke_charge_memory(vm, object->hidden->layout->weight);
    ke_vm_set_object(to, object);
    ke_object_free(object);
    ke_text_free(&name);
}

static void convert_object(ke_vm *vm, const ke_conversion *conversion, void *to,
                           ke_object *object) {
    ke_registry *registry = vm->level->registry;
    const ke_layout *wanted = wanted_class(vm, conversion);
    ke_span type = ke_span_of(""),
            path = object && object->hidden->external ? external_path(object, &type) : type;
    bool is_class = ke_span_is(type, "Class");
    const ke_layout *named = ke_find_layout(registry, is_class ? path : type);
    bool fits = object && (path.length ? !named || is_kind_of(named->cls, wanted)
                                       : is_kind_of(object->cls, wanted));
    switch (conversion->to->type) {
    case KE_CLASS:
        *(const ke_class **)to = fits && is_class && named ? named->cls : NULL;
        break;
    case KE_ASSET:
        *(ke_name *)to = fits && !is_class ? ke_intern_span(registry, path) : (ke_name){0};
        break;
    case KE_ACTOR:
        *(ke_object **)to =
            fits && object->hidden->layout->is_actor && ((ke_actor *)object)->link ? object : NULL;
        break;
    default:
        ke_vm_set_object(to, fits && !(is_class && wanted && wanted->parent) ? object : NULL);
    }
}

static void convert_reference(ke_vm *vm, const ke_conversion *conversion, void *to,
                              const void *from) {
    ke_type source = conversion->from->type, target = conversion->to->type;
    if (source == KE_OBJECT || source == KE_ACTOR) {
        convert_object(vm, conversion, to, ke_live_object(from));
    } else if (number_of(conversion->from, from) == 0 ||
               (source != target && target != KE_OBJECT)) {
        ke_value_clear(conversion->to, to);
    } else if (target == KE_OBJECT) {
        set_external(vm, to, conversion->from, from);
    } else if (target == KE_ASSET) {
        *(ke_name *)to = *(const ke_name *)from;
    } else {
        const ke_class *cls = *(const ke_class *const *)from;
        *(const ke_class **)to = is_kind_of(cls, wanted_class(vm, conversion)) ? cls : NULL;
    }
}

// Script's KRigidBodyState spins in rad/s, and C's in RU/s.
static void convert_spin(const ke_property *to_type, char *to, const ke_property *from_type) {
    bool to_c = to_type->unit == KE_RU_PER_S;
    if (to_c == (from_type->unit == KE_RU_PER_S) || ke_is_array(to_type) ||
        !ke_struct_of(to_type) || !ke_same_text(to_type->name, "AngVel")) {
        return;
    }
    for (const ke_property *axis = ke_struct_of(to_type)->members; axis->name; axis++) {
        if (axis->type == KE_FLOAT && !ke_is_array(axis)) {
            float *spin = (float *)(to + axis->offset);
            *spin = to_c ? *spin / KE_RADIANS_PER_RU : *spin * KE_RADIANS_PER_RU;
            check_float(spin);
        }
    }
}

static void convert_members(ke_vm *vm, const ke_conversion *conversion, char *to,
                            const char *from) {
    for (const ke_property *member = ke_struct_of(conversion->to)->members; member->name;
         member++) {
        const ke_property *source =
            ke_find_member(ke_struct_of(conversion->from), ke_span_of(member->name));
        if (source) {
            ke_vm_convert(vm, &(ke_conversion){member, source, NULL}, to + member->offset,
                          from + source->offset);
            convert_spin(member, to + member->offset, source);
        }
    }
}

static void convert_elements(ke_vm *vm, const ke_conversion *conversion, void *to,
                             const void *from) {
    ke_property to_element = ke_element_of(conversion->to),
                from_element = ke_element_of(conversion->from);
    size_t to_size = ke_element_size(&to_element), from_size = ke_element_size(&from_element);
    int count, room;
    const char *source = ke_elements(conversion->from, from, &count);
    if (!afford(vm, (size_t)count * to_size)) {
        return;
    }
    if (conversion->to->flags & KE_DYNAMIC) {
        ke_value_resize(conversion->to, to, count);
    }
    char *target = ke_elements(conversion->to, to, &room);
    for (int i = 0; i < count && i < room; i++) {
        ke_vm_convert(vm, &(ke_conversion){&to_element, &from_element, conversion->wanted},
                      target + i * to_size, source + i * from_size);
    }
}

static ke_name enum_name(const ke_vm *vm, const ke_property *type, int value) {
    for (int i = 0; type->values[i]; i++) {
        if (i == value) {
            return ke_intern(vm->level->registry, type->values[i]);
        }
    }
    return (ke_name){0};
}

void ke_vm_convert(ke_vm *vm, const ke_conversion *conversion, void *to, const void *from) {
    const ke_property *type = conversion->to, *source = conversion->from;
    if (ke_is_reference(type) && ke_is_reference(source)) {
        convert_reference(vm, conversion, to, from);
    } else if (ke_same_storage(type, source) && !ke_is_owned(type)) {
        memmove(to, from, ke_value_size(type));
    } else if (ke_same_storage(type, source)) {
        ke_vm_copy(vm, type, to, from);
    } else if (ke_is_array(type) || ke_is_array(source)) {
        convert_elements(vm, conversion, to, from);
    } else if (type->type == KE_BOOL) {
        *(bool *)to = number_of(source, from) != 0 ||
                      (source->type == KE_STRING && ke_span_is(ke_string_at(from), "true"));
    } else if (ke_is_number(type)) {
        set_number(vm, type, to, number_of(source, from));
    } else if (type->type == KE_STRING) {
        ke_text text = {0};
        add_value(&text, source, from);
        ke_vm_set_text(vm, to, ke_span_of(text.chars));
        ke_text_free(&text);
    } else if (type->type == KE_NAME && source->type == KE_ENUM) {
        *(ke_name *)to = enum_name(vm, source, *(const int *)from);
    } else if (type->type == KE_VECTOR && source->type == KE_ROTATOR) {
        *(kp_vec3 *)to = kp_rotate(ke_rotator_to_quat(*(const ke_rotator *)from), kp_v3(1, 0, 0));
    } else if (type->type == KE_ROTATOR && source->type == KE_VECTOR) {
        *(ke_rotator *)to = ke_direction_to_rotator(*(const kp_vec3 *)from);
    } else if ((type->type == KE_VECTOR || type->type == KE_ROTATOR) && source->type == KE_STRING) {
        read_triple(vm, type, to, ke_string_at(from));
    } else if (ke_struct_of(type) && ke_struct_of(source)) {
        convert_members(vm, conversion, to, from);
    } else {
        ke_value_clear(type, to);
    }
}

static bool elements_equal(ke_vm *vm, const ke_property *type, const char *a, const char *b) {
    if (type->type == KE_OBJECT || type->type == KE_ACTOR) {
        const ke_object *first = ke_live_object(a), *second = ke_live_object(b);
        ke_span kind;
        return first == second ||
               (first && second && first->hidden->external && second->hidden->external &&
                ke_span_equal(external_path(first, &kind), external_path(second, &kind)));
    }
    if (type->type == KE_FLOAT) {
        return *(const float *)a == *(const float *)b;
    }
    if (!ke_struct_of(type)) {
        ke_property element = ke_element_of(type);
        ke_charge_items(vm, type->type == KE_STRING ? ke_string_at(a).length : 0);
        return ke_value_equal(&element, a, b);
    }
    bool equal = true;
    for (const ke_property *member = ke_struct_of(type)->members; equal && member->name; member++) {
        equal = ke_vm_equal(vm, member, a + member->offset, b + member->offset);
    }
    return equal;
}

bool ke_vm_equal(ke_vm *vm, const ke_property *type, const void *a, const void *b) {
    int count, other_count;
    const char *first = ke_elements(type, a, &count), *second = ke_elements(type, b, &other_count);
    size_t size = ke_element_size(type);
    bool equal = count == other_count && ke_charge_items(vm, (size_t)count);
    for (int i = 0; equal && i < count; i++) {
        equal = elements_equal(vm, type, first + i * size, second + i * size);
    }
    return equal;
}
