// The one description of the .ka format, from which files are read, written and freed.
#pragma once

#include "asset/skeletal/ka.h"

typedef struct ke_ka_field {
    const char *name; // an attribute's is in lower case, and a child element's in capitals
    size_t offset;
    int numbers;          // how many; 0 for text
    const char *only_for; // the types of element that it is written for; NULL for all
} ke_ka_field;

typedef struct ke_ka_children {
    const struct ke_ka_element *element;
    size_t offset; // of their KE_ARRAY
} ke_ka_children;

typedef struct ke_ka_element {
    const char *name;
    size_t size;
    const void *defaults;           // may be NULL
    const ke_ka_field *fields;      // ends with {0}
    const ke_ka_children *children; // ends with {0}
} ke_ka_element;

// Any KE_ARRAY.
typedef struct ke_ka_list {
    char *items;
    int count, capacity;
} ke_ka_list;

extern const ke_ka_element ke_ka_root;

static inline bool ke_ka_is_attribute(const ke_ka_field *field) {
    return field->name[0] >= 'a';
}

static inline const char *ke_ka_text_in(const char *record, const ke_ka_field *field) {
    const char *text;
    memcpy(&text, record + field->offset, sizeof text);
    return text;
}

// ka_write.c. Elements and fields take whole lines, `depth` tabs in.
bool ke_ka_is_written(const ke_ka_element *element, const char *record, const ke_ka_field *field);
void ke_ka_add_value(ke_text *out, const char *record, const ke_ka_field *field);
void ke_ka_add_start_tag(ke_text *out, const ke_ka_element *element, const char *record);
void ke_ka_add_field(ke_text *out, const char *record, const ke_ka_field *field, int depth);
void ke_ka_add_element(ke_text *out, const ke_ka_element *element, const char *record, int depth);

static inline ke_ka_list ke_ka_list_in(const void *record, const ke_ka_children *children) {
    ke_ka_list list;
    memcpy(&list, (const char *)record + children->offset, sizeof list);
    return list;
}
