#include "asset/skeletal/ka_schema.h"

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

void ke_ka_add_value(ke_text *out, const char *record, const ke_ka_field *field) {
    if (field->numbers == 0) {
        add_escaped(out, ke_ka_text_in(record, field));
    }
    for (int i = 0; i < field->numbers; i++) {
        float number;
        memcpy(&number, record + field->offset + (size_t)i * sizeof number, sizeof number);
        ke_text_add(out, i > 0 ? "," : "");
        ke_text_add_float(out, number);
    }
}

bool ke_ka_is_written(const ke_ka_element *element, const char *record, const ke_ka_field *field) {
    for (const ke_ka_field *type = element->fields; field->only_for && type->name; type++) {
        if (strcmp(type->name, "type") == 0 && ke_ka_text_in(record, type)) {
            return strstr(field->only_for, ke_ka_text_in(record, type)) != NULL;
        }
    }
    return field->numbers > 0 || ke_ka_text_in(record, field);
}

static void indent(ke_text *out, int depth) {
    ke_text_printf(out, "%.*s", depth, "\t\t\t\t");
}

void ke_ka_add_start_tag(ke_text *out, const ke_ka_element *element, const char *record) {
    ke_text_printf(out, "<%s", element->name);
    for (const ke_ka_field *field = element->fields; field->name; field++) {
        if (ke_ka_is_attribute(field) && ke_ka_is_written(element, record, field)) {
            ke_text_printf(out, " %s=\"", field->name);
            ke_ka_add_value(out, record, field);
            ke_text_add_char(out, '"');
        }
    }
    ke_text_add_char(out, '>');
}

void ke_ka_add_field(ke_text *out, const char *record, const ke_ka_field *field, int depth) {
    indent(out, depth);
    ke_text_printf(out, "<%s>", field->name);
    ke_ka_add_value(out, record, field);
    ke_text_printf(out, "</%s>\n", field->name);
}

void ke_ka_add_element(ke_text *out, const ke_ka_element *element, const char *record, int depth) {
    indent(out, depth);
    ke_ka_add_start_tag(out, element, record);
    ke_text_add_char(out, '\n');
    for (const ke_ka_field *field = element->fields; field->name; field++) {
        if (!ke_ka_is_attribute(field) && ke_ka_is_written(element, record, field)) {
            ke_ka_add_field(out, record, field, depth + 1);
        }
    }
    for (const ke_ka_children *children = element->children; children->element; children++) {
        ke_ka_list list = ke_ka_list_in(record, children);
        for (int i = 0; i < list.count; i++) {
            ke_ka_add_element(out, children->element,
                              list.items + (size_t)i * children->element->size, depth + 1);
        }
    }
    indent(out, depth);
    ke_text_printf(out, "</%s>\n", element->name);
}

void ke_ka_write(const ke_ka_file *file, ke_text *out) {
    ke_text_add(out, "<?xml version=\"1.0\"?>\n\n");
    ke_ka_add_element(out, &ke_ka_root, (const char *)file, 0);
}
