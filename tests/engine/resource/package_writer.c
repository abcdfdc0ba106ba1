#include "package_writer.h"

enum {
    HEADER_SIZE = 56
};

static void put_number(ke_text *out, uint32_t value, int size) {
    for (int i = 0; i < size; i++) {
        ke_text_add_char(out, (char)(value >> 8 * i));
    }
}

static void put_compact(ke_text *out, int value) {
    uint32_t size = (uint32_t)abs(value);
    put_number(out, (value < 0 ? 0x80 : 0) | (size > 0x3f ? 0x40 : 0) | (size & 0x3f), 1);
    for (size >>= 6; size; size >>= 7) {
        put_number(out, (size > 0x7f ? 0x80 : 0) | (size & 0x7f), 1);
    }
}

static void put_float(ke_text *out, double value) {
    uint32_t bits;
    memcpy(&bits, &(float){(float)value}, sizeof bits);
    put_number(out, bits, 4);
}

static int name_index(writer *w, const char *name) {
    for (int i = 0; i < w->names.count; i++) {
        if (strcmp(w->names.items[i], name) == 0) {
            return i;
        }
    }
    ke_array_push(&w->names, name);
    return w->names.count - 1;
}

void put(writer *w, const char *layout, ...) {
    ke_text *out = &w->bytes;
    while (out->length < HEADER_SIZE) {
        ke_text_add_char(out, 0);
    }
    va_list values;
    va_start(values, layout);
    while (*layout) {
        char *after;
        for (long zeros = strtol(layout, &after, 10); zeros > 0; zeros--) {
            ke_text_add_char(out, 0);
        }
        char field = *after;
        layout = after + (field != '\0');
        if (field == 'b' || field == 'h' || field == 'i') {
            put_number(out, (uint32_t)va_arg(values, int), field == 'b' ? 1 : field == 'h' ? 2 : 4);
        } else if (field == 'c') {
            put_compact(out, va_arg(values, int));
        } else if (field == 'n') {
            put_compact(out, name_index(w, va_arg(values, const char *)));
        } else if (field == 's') {
            const char *text = va_arg(values, const char *);
            put_compact(out, (int)strlen(text) + 1);
            ke_text_add_span(out, (ke_span){text, strlen(text) + 1});
        }
        for (int floats = field == 'v' ? 3 : field == 'f'; floats > 0; floats--) {
            put_float(out, va_arg(values, double));
        }
    }
    va_end(values);
}

void tag(writer *w, const char *name, int type, int size) {
    put(w, "nbb", name, type | 5 << 4, size);
}

void struct_tag(writer *w, const char *name, const char *type, int index, int size) {
    put(w, index ? "nbnbb" : "nbnb", name, 10 | 5 << 4 | (index ? 0x80 : 0), type, size, index);
}

void end_tags(writer *w) {
    put(w, "n", "None");
}

size_t open_array_tag(writer *w, const char *name) {
    put(w, "nbh", name, 9 | 6 << 4, 0);
    return w->bytes.length;
}

void close_tag(writer *w, size_t opened) {
    size_t size = w->bytes.length - opened;
    memcpy(w->bytes.chars + opened - 2, (uint8_t[]){(uint8_t)size, (uint8_t)(size >> 8)}, 2);
}

void byte_tag(writer *w, const char *name, int value) {
    put(w, "nbb", name, 1, value);
}

void int_tag(writer *w, const char *name, int value) {
    put(w, "nbi", name, 2 | 2 << 4, value);
}

void bool_tag(writer *w, const char *name, bool value) {
    put(w, "nbb", name, 3 | 5 << 4 | (value ? 0x80 : 0), 0);
}

void float_tag(writer *w, const char *name, double value) {
    put(w, "nbf", name, 4 | 2 << 4, value);
}

void ref_tag(writer *w, const char *name, int ref) {
    tag(w, name, 5, abs(ref) < 64 ? 1 : 2);
    put(w, "c", ref);
}

void vector_tag(writer *w, const char *name, double x, double y, double z) {
    put(w, "nbnv", name, 10 | 3 << 4, "Vector", x, y, z);
}

int add_import(writer *w, const char *cls, int outer, const char *name) {
    written_entry entry = {.class_name = name_index(w, cls), .outer = outer};
    entry.name = name_index(w, name);
    for (int i = 0; i < w->imports.count; i++) {
        if (w->imports.items[i].name == entry.name && w->imports.items[i].outer == outer) {
            return -i - 1;
        }
    }
    ke_array_push(&w->imports, entry);
    return -w->imports.count;
}

int begin_export(writer *w, const char *cls, int outer, const char *name) {
    put(w, "");
    written_entry entry = {.outer = outer, .name = name_index(w, name), .offset = w->bytes.length};
    entry.cls = cls ? add_import(w, "Class", add_import(w, "Package", 0, "Engine"), cls) : 0;
    ke_array_push(&w->exports, entry);
    return w->exports.count;
}

int begin_actor(writer *w, const char *cls, const char *name) {
    int ref = begin_export(w, cls, 0, name);
    w->exports.items[ref - 1].flags = 0x02000000;
    put(w, "cc 12 c", w->exports.items[ref - 1].cls, 0, -1);
    return ref;
}

ke_text finish_package(writer *w) {
    put(w, "");
    int imports = (int)w->bytes.length;
    for (int i = 0; i < w->imports.count; i++) {
        const written_entry *entry = &w->imports.items[i];
        put(w, "ncic", "Core", entry->class_name, entry->outer, entry->name);
    }
    int exports = (int)w->bytes.length;
    for (int i = 0; i < w->exports.count; i++) {
        const written_entry *entry = &w->exports.items[i];
        int size = (i + 1 < w->exports.count ? (int)entry[1].offset : imports) - (int)entry->offset;
        put(w, size ? "ccicicc" : "ccicic", entry->cls, entry->parent, entry->outer, entry->name,
            (int)entry->flags, size, (int)entry->offset);
    }
    int names = (int)w->bytes.length;
    for (int i = 0; i < w->names.count; i++) {
        put(w, "s 4", w->names.items[i]);
    }
    size_t length = w->bytes.length;
    put(w, "ihh 4 ii ii ii", (int)0x9e2a83c1, w->version, w->licensee, w->names.count, names,
        w->exports.count, exports, w->imports.count, imports);
    memcpy(w->bytes.chars, w->bytes.chars + length, w->bytes.length - length);
    ke_text_truncate(&w->bytes, length);
    ke_array_free(&w->names);
    ke_array_free(&w->imports);
    ke_array_free(&w->exports);
    return w->bytes;
}
