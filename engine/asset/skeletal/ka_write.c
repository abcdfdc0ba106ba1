#include "asset/skeletal/ka_schema.h"

static const char *text_in(const char *record, const ke_ka_field *field) {
    const char *text;
    memcpy(&text, record + field->offset, sizeof text);
    return text;
}

static void add_escaped(ke_text *out, const char *text) {
    for (; *text; text++) {
        if (strchr("&<>\"\t\n\r", *text)) {
            ke_text_printf(out, "&#%d;", *text);
        } else {
            // XML has no way to write the other control characters.
            ke_text_add_char(out, (char)((unsigned char)*text < ' ' ? '_' : *text));
        }
    }
}

static void add_value(ke_text *out, const char *record, const ke_ka_field *field) {
    if (field->numbers == 0) {
        add_escaped(out, text_in(record, field));
    }
    for (int i = 0; i < field->numbers; i++) {
        float number;
        memcpy(&number, record + field->offset + (size_t)i * sizeof number, sizeof number);
        ke_text_add(out, i > 0 ? "," : "");
        ke_text_add_float(out, number);
    }
}

static void start_line(ke_text *out, int depth) {
    ke_text_printf(out, "%.*s<", depth, "\t\t\t\t");
}

// Returns the element's type, or "".
static const char *add_attributes(ke_text *out, const ke_ka_element *element, const char *record) {
    const char *type = "";
    for (const ke_ka_field *field = element->fields; field->name; field++) {
        if (ke_ka_is_attribute(field) && (field->numbers > 0 || text_in(record, field))) {
            type = strcmp(field->name, "type") == 0 ? text_in(record, field) : type;
            ke_text_printf(out, " %s=\"", field->name);
            add_value(out, record, field);
            ke_text_add_char(out, '"');
        }
    }
    return type;
}

static void add_element(ke_text *out, const ke_ka_element *element, const char *record, int depth) {
    start_line(out, depth);
    ke_text_add(out, element->name);
    const char *type = add_attributes(out, element, record);
    ke_text_add(out, ">\n");
    for (const ke_ka_field *field = element->fields; field->name; field++) {
        if (!ke_ka_is_attribute(field) && (!field->only_for || strstr(field->only_for, type))) {
            start_line(out, depth + 1);
            ke_text_printf(out, "%s>", field->name);
            add_value(out, record, field);
            ke_text_printf(out, "</%s>\n", field->name);
        }
    }
    for (const ke_ka_children *children = element->children; children->element; children++) {
        ke_ka_list list = ke_ka_list_in(record, children);
        for (int i = 0; i < list.count; i++) {
            add_element(out, children->element, list.items + (size_t)i * children->element->size,
                        depth + 1);
        }
    }
    start_line(out, depth);
    ke_text_printf(out, "/%s>\n", element->name);
}

void ke_ka_write(const ke_ka_file *file, ke_text *out) {
    ke_text_add(out, "<?xml version=\"1.0\"?>\n\n");
    add_element(out, &ke_ka_root, (const char *)file, 0);
}
