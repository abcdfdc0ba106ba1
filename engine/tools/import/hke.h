// Reads Havok's HKE files, text or binary, into a tree of records. It knows what follows each
// keyword, and nothing of what it means.
#pragma once

#include <karmic/engine/containers.h>

#include <stdint.h>

typedef struct ke_hke_field {
    const char *keyword;
    const char *names[2];
    float numbers[7]; // a flag is 0 or 1
    struct ke_hke_field *next;
} ke_hke_field;

// What lies between BEGIN_kind and END_kind.
typedef struct ke_hke_record {
    const char *kind, *type, *name; // `type` may be ""
    ke_place place;
    ke_hke_field *fields;
    struct ke_hke_record *parent, *next; // `next` runs through the whole file
    struct ke_hke_record *first_child, *next_sibling;

    // Of a geometry. Every index is that of a point.
    const kp_vec3 *points;
    const uint32_t *indices;
    int point_count, triangle_count;
} ke_hke_record;

uint32_t ke_hke_hash(const char *text);
// The WORLD record, in `arena`, or NULL after an error. Records of a kind that it does not know are
// left out, with a warning. Every number is finite.
const ke_hke_record *ke_read_hke(ke_span bytes, const char *path, ke_arena *arena, ke_log *log);

// NULL if the record has none.
const ke_hke_field *ke_hke_find(const ke_hke_record *record, const char *keyword);
float ke_hke_number(const ke_hke_record *record, const char *keyword, float otherwise);
// NULL if the record has none.
const char *ke_hke_name(const ke_hke_record *record, const char *keyword);

static inline bool ke_hke_flag(const ke_hke_record *record, const char *keyword, bool otherwise) {
    return ke_hke_number(record, keyword, otherwise) != 0;
}

static inline bool ke_hke_is(const ke_hke_record *record, const char *kind, const char *type) {
    return strcmp(record->kind, kind) == 0 && (!type || strcmp(record->type, type) == 0);
}
