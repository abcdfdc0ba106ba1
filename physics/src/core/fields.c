#include "core/fields.h"

#include "core/assert.h"

#include <string.h>

const kp_field kp_pose_fields[] = {
    KP_PLACE(kp_pose, position),
    KP_ROTATION(kp_pose, rotation),
    {0},
};

kp_quat kp_tidy_rotation(kp_quat rotation) {
    bool unit = fabsf(kp_quat_dot(rotation, rotation) - 1) < 1e-6f;
    return unit ? rotation : kp_quat_normalize(rotation);
}

static bool numbers_are_in_range(const kp_field *field, const unsigned char *from,
                                 kp_refusal *why) {
    for (size_t at = 0; at < field->size; at += sizeof(float)) {
        float real;
        int whole;
        memcpy(&real, from + at, sizeof real);
        memcpy(&whole, from + at, sizeof whole);
        if (!kp_require_range(why, field->kind == KP_FIELD_INT ? (float)whole : real, field->name,
                              field->low, field->high)) {
            return false;
        }
    }
    return true;
}

static bool accept_field(const kp_field *field, unsigned char *to, const unsigned char *from,
                         kp_refusal *why) {
    if (field->kind == KP_FIELD_STRUCT) {
        for (size_t at = 0; at < field->size; at += field->stride) {
            if (!kp_accept_fields(field->members, to + at, from + at, why)) {
                kp_qualify_refusal(why, field->name,
                                   field->size > field->stride ? (int)(at / field->stride) : -1);
                return false;
            }
        }
        return true;
    }
    if (field->kind == KP_FIELD_ROTATION) {
        kp_quat given;
        memcpy(&given, from, sizeof given);
        kp_quat tidy = kp_tidy_rotation(given);
        memcpy(to, &tidy, sizeof tidy);
        return kp_require_rotation(why, given, field->name);
    }
    memcpy(to, from, field->size);
    if (field->kind == KP_FIELD_BOOL) {
        return kp_require(why, *from <= 1, field->name, "true or false");
    }
    return field->kind == KP_FIELD_BYTES || numbers_are_in_range(field, from, why);
}

bool kp_accept_fields(const kp_field *fields, void *to, const void *from, kp_refusal *why) {
    for (const kp_field *field = fields; field->kind != KP_FIELD_END; field++) {
        if (!accept_field(field, (unsigned char *)to + field->offset,
                          (const unsigned char *)from + field->offset, why)) {
            return false;
        }
    }
    return true;
}

bool kp_accept_field_at(const kp_field *fields, size_t offset, size_t size, void *to,
                        const void *from, kp_refusal *why) {
    const kp_field *field = fields;
    for (; offset < field->offset || offset >= field->offset + field->size; field++) {
        KP_ASSERT(field->kind != KP_FIELD_END);
    }
    if (field->size == size) {
        return accept_field(field, to, from, why);
    }
    KP_ASSERT(field->kind == KP_FIELD_STRUCT && field->size == field->stride);
    bool good = kp_accept_field_at(field->members, offset - field->offset, size, to, from, why);
    return kp_require_member(why, good, field->name);
}
