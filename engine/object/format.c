// Values as text.
#include "object/value.h"

#include <inttypes.h>

static bool is_plain_word(const char *text) {
    while (ke_is_word(*text) && (unsigned char)*text < 0x80) {
        text++;
    }
    return !*text;
}

static void add_reference(ke_formatter f, const char *type, const char *package, const char *name) {
    if (!name || f.bare) {
        ke_text_add(f.out, name ? name : "None");
        return;
    }
    char *path = ke_format("%s%s%s", package, *package ? "." : "", name);
    ke_text_printf(f.out, "%s'", type);
    if (strpbrk(path, "\"'(),;/\\\r\n") || ke_is_space(path[0]) ||
        ke_is_space(path[strlen(path) - 1])) {
        ke_add_quoted(f.out, path);
    } else {
        ke_text_add(f.out, path);
    }
    ke_text_add_char(f.out, '\'');
    free(path);
}

static void add_object(ke_formatter f, const ke_property *property, const ke_object *object) {
    if (!object || object->destroyed) {
        ke_text_add(f.out, "None");
    } else if (object->hidden->external) {
        ke_text_add(f.out, ke_name_text(object->name));
    } else if (object->hidden->layout->is_actor) {
        add_reference(f, object->cls->name,
                      property->type == KE_ACTOR ? "myLevel" : KE_SHARED_ACTOR,
                      ke_name_text(object->name));
    } else {
        f.bare = false;
        add_reference(f, object->cls->name, "",
                      f.name_object ? f.name_object(f.context, object)
                                    : ke_name_text(object->name));
    }
}

static void add_enum(ke_text *out, const char *const *values, int value) {
    for (int i = 0; values[i]; i++) {
        if (i == value) {
            ke_text_add(out, values[i]);
            return;
        }
    }
    ke_text_printf(out, "%d", value);
}

static void add_struct(ke_formatter f, const ke_struct *structure, const char *value) {
    f.bare = false;
    ke_text_add_char(f.out, '(');
    bool first = true;
    for (const ke_property *member = structure->members; member->name; member++) {
        ke_text_add(f.out, first ? "" : ",");
        ke_text_add(f.out, member->name);
        ke_text_add_char(f.out, '=');
        ke_value_format(f, member, value + member->offset);
        first = false;
    }
    ke_text_add_char(f.out, ')');
}

static void add_text(ke_formatter f, const char *text, bool needs_quotes) {
    if (needs_quotes && !f.bare) {
        ke_add_quoted(f.out, text);
    } else {
        ke_text_add(f.out, text);
    }
}

static void add_element(ke_formatter f, const ke_property *property, const void *element) {
    const ke_name *name = element;
    const ke_class *const *cls = element;
    switch (property->type) {
    case KE_BOOL:
        ke_text_add(f.out, *(const bool *)element ? "True" : "False");
        break;
    case KE_BYTE:
        ke_text_printf(f.out, "%d", *(const uint8_t *)element);
        break;
    case KE_INT:
        ke_text_printf(f.out, "%" PRId32, *(const int32_t *)element);
        break;
    case KE_INT64:
        ke_text_printf(f.out, "%" PRId64, *(const int64_t *)element);
        break;
    case KE_FLOAT:
        ke_text_add_float(f.out, *(const float *)element);
        break;
    case KE_DOUBLE:
        ke_text_add_double(f.out, *(const double *)element);
        break;
    case KE_ENUM:
        add_enum(f.out, property->values, *(const int *)element);
        break;
    case KE_NAME:
        add_text(f, ke_name_text(*name), !is_plain_word(ke_name_text(*name)));
        break;
    case KE_STRING:
        add_text(f, *(char *const *)element, true);
        break;
    case KE_OBJECT:
    case KE_ACTOR:
        add_object(f, property, *(ke_object *const *)element);
        break;
    case KE_CLASS:
        add_reference(f, "Class", *cls && !strchr((*cls)->name, '.') ? ke_class_package(*cls) : "",
                      *cls ? (*cls)->name : NULL);
        break;
    case KE_ASSET:
        add_reference(f, ke_type_name(property), "", name->text);
        break;
    default:
        add_struct(f, ke_struct_of(property), element);
    }
}

void ke_value_format(ke_formatter f, const ke_property *property, const void *value) {
    void *zero = value ? NULL : ke_alloc(1, ke_value_size(property));
    int count;
    const char *elements = ke_elements(property, value ? value : zero, &count);
    if (ke_is_array(property)) {
        f.bare = false;
        ke_text_add_char(f.out, '(');
        for (int i = 0; i < count; i++) {
            ke_text_add(f.out, i ? "," : "");
            add_element(f, property, elements + i * ke_element_size(property));
        }
        ke_text_add_char(f.out, ')');
    } else {
        add_element(f, property, elements);
    }
    free(zero);
}

void ke_describe_range(ke_text *out, ke_bounds range) {
    bool open = isinf(range.high);
    ke_text_add(out, range.above ? "above " : open ? "at least " : "");
    ke_text_add_double(out, range.low);
    if (!open) {
        ke_text_add(out, range.above ? " and at most " : " to ");
        ke_text_add_double(out, range.high);
    }
}
