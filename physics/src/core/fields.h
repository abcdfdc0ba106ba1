// Tables of the values that a struct's fields may hold. One table checks what a caller passes
// in and what a snapshot holds, and makes a copy with no stray padding that memcmp can compare.
#pragma once

#include "core/refusal.h"

typedef enum kp_field_kind {
    KP_FIELD_END,
    KP_FIELD_BYTES, // anything
    KP_FIELD_BOOL,
    KP_FIELD_INT,   // or an enum, from low to high
    KP_FIELD_FLOAT, // or a vector or array of them, each from low to high
    KP_FIELD_ROTATION,
    KP_FIELD_STRUCT, // or an array of them
} kp_field_kind;

typedef struct kp_field {
    kp_field_kind kind;
    const char *name;
    size_t offset, size;
    float low, high;
    const struct kp_field *members;
    size_t stride;
} kp_field;

#define KP_FIELD(of_kind, type, member, ...)                                                       \
    {                                                                                              \
        .kind = of_kind, .name = #member, .offset = offsetof(type, member),                        \
        .size = sizeof(((type *)0)->member), __VA_ARGS__                                           \
    }

#define KP_BYTES(type, member) KP_FIELD(KP_FIELD_BYTES, type, member, .low = 0)
#define KP_BOOL(type, member) KP_FIELD(KP_FIELD_BOOL, type, member, .low = 0)
#define KP_INT(type, member, from, to)                                                             \
    KP_FIELD(KP_FIELD_INT, type, member, .low = (from), .high = (to))
#define KP_FLOAT(type, member, from, to)                                                           \
    KP_FIELD(KP_FIELD_FLOAT, type, member, .low = (from), .high = (to))
#define KP_REAL(type, member) KP_FLOAT(type, member, -KP_HUGE, KP_HUGE)
#define KP_AMOUNT(type, member) KP_FLOAT(type, member, 0, KP_HUGE)
#define KP_CAP(type, member) KP_FLOAT(type, member, 0, INFINITY)
#define KP_PLACE(type, member) KP_FLOAT(type, member, -KP_MAX_EXTENT, KP_MAX_EXTENT)
#define KP_ROTATION(type, member) KP_FIELD(KP_FIELD_ROTATION, type, member, .low = 0)
#define KP_STRUCT(type, member, inner, table)                                                      \
    KP_FIELD(KP_FIELD_STRUCT, type, member, .members = (table), .stride = sizeof(inner))

extern const kp_field kp_pose_fields[];

// Copies the listed fields and no other byte. False if one holds what it may not.
bool kp_accept_fields(const kp_field *fields, void *to, const void *from, kp_refusal *why);
// The same for the one field, however deep, that has this place in the struct. `to` and `from`
// point to that field.
bool kp_accept_field_at(const kp_field *fields, size_t offset, size_t size, void *to,
                        const void *from, kp_refusal *why);

static inline bool kp_copy_fields(const kp_field *fields, void *to, const void *from) {
    return kp_accept_fields(fields, to, from, NULL);
}

// Leaves a rotation that is already of length 1 as it is, so that its bits survive a round trip.
kp_quat kp_tidy_rotation(kp_quat rotation);
