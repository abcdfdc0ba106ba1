#include "object/value.h"

static const ke_property vector_members[] = {{KE_PROPERTY("X", KE_FLOAT, kp_vec3, x)},
                                             {KE_PROPERTY("Y", KE_FLOAT, kp_vec3, y)},
                                             {KE_PROPERTY("Z", KE_FLOAT, kp_vec3, z)},
                                             {0}};
static const ke_property rotator_members[] = {{KE_PROPERTY("Pitch", KE_INT, ke_rotator, pitch)},
                                              {KE_PROPERTY("Yaw", KE_INT, ke_rotator, yaw)},
                                              {KE_PROPERTY("Roll", KE_INT, ke_rotator, roll)},
                                              {0}};
static const ke_property quat_members[] = {{KE_PROPERTY("X", KE_FLOAT, kp_quat, x)},
                                           {KE_PROPERTY("Y", KE_FLOAT, kp_quat, y)},
                                           {KE_PROPERTY("Z", KE_FLOAT, kp_quat, z)},
                                           {KE_PROPERTY("W", KE_FLOAT, kp_quat, w)},
                                           {0}};
static const ke_property color_members[] = {{KE_PROPERTY("R", KE_BYTE, ke_color, r)},
                                            {KE_PROPERTY("G", KE_BYTE, ke_color, g)},
                                            {KE_PROPERTY("B", KE_BYTE, ke_color, b)},
                                            {KE_PROPERTY("A", KE_BYTE, ke_color, a)},
                                            {0}};

// A type that is no struct has no members.
static const ke_struct types[] = {
    [KE_BOOL] = {"bool", sizeof(bool), NULL},
    [KE_BYTE] = {"byte", sizeof(uint8_t), NULL},
    [KE_INT] = {"int", sizeof(int32_t), NULL},
    [KE_INT64] = {"int", sizeof(int64_t), NULL},
    [KE_FLOAT] = {"float", sizeof(float), NULL},
    [KE_DOUBLE] = {"float", sizeof(double), NULL},
    [KE_ENUM] = {"enum", sizeof(int), NULL},
    [KE_NAME] = {"name", sizeof(ke_name), NULL},
    [KE_STRING] = {"string", sizeof(char *), NULL},
    [KE_VECTOR] = {"vector", sizeof(kp_vec3), vector_members},
    [KE_ROTATOR] = {"rotator", sizeof(ke_rotator), rotator_members},
    [KE_QUAT] = {"quat", sizeof(kp_quat), quat_members},
    [KE_COLOR] = {"color", sizeof(ke_color), color_members},
    [KE_OBJECT] = {"Object", sizeof(void *), NULL},
    [KE_ACTOR] = {"Actor", sizeof(void *), NULL},
    [KE_CLASS] = {"class", sizeof(void *), NULL},
    [KE_ASSET] = {"Object", sizeof(ke_name), NULL},
};

static const ke_struct *type_of(const ke_property *property) {
    return property->type == KE_STRUCT ? property->structure : &types[property->type];
}

const ke_struct *ke_struct_of(const ke_property *property) {
    return type_of(property)->members ? type_of(property) : NULL;
}

const char *ke_type_name(const ke_property *property) {
    return property->class_name && property->type != KE_CLASS ? property->class_name
                                                              : type_of(property)->name;
}

const ke_property *ke_find_member(const ke_struct *structure, ke_span name) {
    for (const ke_property *member = structure->members; member->name; member++) {
        if (ke_span_is(name, member->name)) {
            return member;
        }
    }
    return NULL;
}

size_t ke_element_size(const ke_property *property) {
    return type_of(property)->size;
}

size_t ke_value_size(const ke_property *property) {
    if (property->flags & KE_DYNAMIC) {
        return sizeof(ke_any_array);
    }
    return ke_element_size(property) * (size_t)(property->count ? property->count : 1);
}

ke_property ke_element_of(const ke_property *property) {
    ke_property element = *property;
    element.count = 0;
    element.flags &= ~(unsigned)KE_DYNAMIC;
    return element;
}

// Fields are arrays and pointers of many types, so they are read and written as bytes.
static ke_any_array array_at(const void *value) {
    ke_any_array array;
    memcpy(&array, value, sizeof array);
    return array;
}

static void *pointer_at(const void *element) {
    void *pointer;
    memcpy(&pointer, element, sizeof pointer);
    return pointer;
}

char *ke_elements(const ke_property *property, const void *value, int *count) {
    if (property->flags & KE_DYNAMIC) {
        *count = array_at(value).count;
        return array_at(value).items;
    }
    *count = property->count ? property->count : 1;
    return (char *)value;
}

static bool holds_pointers(const ke_property *property) {
    return property->type == KE_STRING || property->type == KE_OBJECT ||
           property->type == KE_STRUCT;
}

static void clear_element(const ke_property *property, char *element) {
    if (property->type == KE_STRING) {
        free(pointer_at(element));
    } else if (property->type == KE_OBJECT) {
        ke_release_reference(property, pointer_at(element));
    } else {
        for (const ke_property *member = property->structure->members; member->name; member++) {
            ke_value_clear(member, element + member->offset);
        }
    }
}

void ke_value_resize(const ke_property *property, void *value, int count) {
    ke_any_array array = array_at(value);
    size_t size = ke_element_size(property);
    for (int i = count; i < array.count && holds_pointers(property); i++) {
        clear_element(property, array.items + i * size);
    }
    // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it takes an element for the array that holds it
    array.items = ke_array_set_count(array.items, &array.count, &array.capacity, count, size);
    memcpy(value, &array, sizeof array);
}

void ke_value_clear(const ke_property *property, void *value) {
    int count;
    char *elements = ke_elements(property, value, &count);
    for (int i = 0; i < count && holds_pointers(property); i++) {
        clear_element(property, elements + i * ke_element_size(property));
    }
    if (property->flags & KE_DYNAMIC) {
        free(elements);
    }
    memset(value, 0, ke_value_size(property));
}

static void charge(ke_owner owner, size_t size) {
    if (owner.object) {
        owner.object->cls->registry->spent += size;
    }
}

static void unshare(const ke_property *property, void *value, ke_owner owner);

static void unshare_element(const ke_property *property, char *element, ke_owner owner) {
    if (property->type == KE_STRUCT) {
        for (const ke_property *member = property->structure->members; member->name; member++) {
            unshare(member, element + member->offset, owner);
        }
        return;
    }
    void *pointer = pointer_at(element);
    if (pointer && property->type == KE_STRING) {
        charge(owner, strlen(pointer));
        pointer = ke_copy_string(pointer);
    } else if (pointer && property->flags & KE_SHARED) {
        ke_object *object = pointer;
        pointer = object->hidden->counted ? ke_object_retain(object) : ke_object_clone(object);
    } else if (pointer) {
        ke_object *copy = ke_object_clone(pointer);
        copy->owner = owner.object;
        copy->hidden->holder = owner.holder;
        pointer = copy;
    }
    memcpy(element, &pointer, sizeof pointer);
}

// Gives a value that was copied as bytes its own arrays, strings and inline objects.
static void unshare(const ke_property *property, void *value, ke_owner owner) {
    int count;
    char *elements = ke_elements(property, value, &count);
    size_t size = ke_element_size(property);
    if (property->flags & KE_DYNAMIC) {
        elements = count ? memcpy(ke_alloc(count, size), elements, count * size) : NULL;
        memcpy(value, &(ke_any_array){elements, count, count}, sizeof(ke_any_array));
        charge(owner, count * size);
    }
    for (int i = 0; i < count && holds_pointers(property); i++) {
        unshare_element(property, elements + i * size, owner);
    }
}

void ke_value_copy(const ke_property *property, void *to, const void *from, ke_owner owner) {
    memcpy(to, from, ke_value_size(property));
    if (property->flags & KE_DYNAMIC || holds_pointers(property)) {
        unshare(property, to, owner);
    }
}

static void describe_variables(const ke_object *object, ke_text *out) {
    const ke_variables *variables = object->hidden->variables;
    for (int i = 0; variables && i < variables->list.count; i++) {
        const ke_variable *variable = variables->list.items[i];
        ke_text_printf(out, "\n%s=", variable->slot->property->name);
        ke_value_format((ke_formatter){.out = out}, variable->slot->property, variable->value);
    }
}

// The two may be of different generations, whose variables have only their text in common.
static bool objects_equal(const ke_object *a, const ke_object *b) {
    if (!a || !b || a == b || a->hidden->references > 1 || b->hidden->references > 1) {
        return a == b;
    }
    const ke_layout *layout = a->hidden->layout;
    bool equal = a->cls == b->cls && layout->native == b->hidden->layout->native &&
                 ke_name_equal(a->name, b->name);
    for (int i = 0; equal && i < layout->field_count; i++) {
        const ke_property *field = layout->fields[i]->property;
        equal =
            ke_value_equal(field, (const char *)a + field->offset, (const char *)b + field->offset);
    }
    ke_text first = {0}, second = {0};
    if (equal) {
        describe_variables(a, &first);
        describe_variables(b, &second);
        equal = strcmp(ke_text_string(&first), ke_text_string(&second)) == 0;
    }
    ke_text_free(&first);
    ke_text_free(&second);
    return equal;
}

static bool elements_equal(const ke_property *property, const char *a, const char *b) {
    switch (property->type) {
    case KE_NAME:
    case KE_ASSET:
        return ke_name_equal(*(const ke_name *)a, *(const ke_name *)b);
    case KE_STRING:
        return strcmp(ke_span_of(pointer_at(a)).chars, ke_span_of(pointer_at(b)).chars) == 0;
    case KE_OBJECT:
        return objects_equal(pointer_at(a), pointer_at(b));
    case KE_STRUCT:
        for (const ke_property *member = property->structure->members; member->name; member++) {
            if (!ke_value_equal(member, a + member->offset, b + member->offset)) {
                return false;
            }
        }
        return true;
    default:
        return memcmp(a, b, ke_element_size(property)) == 0;
    }
}

bool ke_value_equal(const ke_property *property, const void *a, const void *b) {
    int count, other_count;
    const char *first = ke_elements(property, a, &count);
    const char *second = ke_elements(property, b, &other_count);
    size_t size = ke_element_size(property);
    bool equal = count == other_count;
    for (int i = 0; equal && i < count; i++) {
        equal = elements_equal(property, first + i * size, second + i * size);
    }
    return equal;
}

void ke_value_visit(const ke_property *property, const void *value, ke_type type,
                    void (*visit)(void *context, void *element), void *context) {
    if (property->type != type && property->type != KE_STRUCT) {
        return;
    }
    int count;
    char *elements = ke_elements(property, value, &count);
    for (int i = 0; i < count; i++) {
        char *element = elements + i * ke_element_size(property);
        if (property->type == type) {
            visit(context, element);
            continue;
        }
        for (const ke_property *member = property->structure->members; member->name; member++) {
            ke_value_visit(member, element + member->offset, type, visit, context);
        }
    }
}
