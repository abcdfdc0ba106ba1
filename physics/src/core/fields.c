#include "core/fields.h"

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

static bool numbers_are_in_range(const kp_field *field, const unsigned char *from) {
    for (size_t at = 0; at < field->size; at += sizeof(float)) {
        float real;
        int whole;
        memcpy(&real, from + at, sizeof real);
        memcpy(&whole, from + at, sizeof whole);
        if (!kp_is_within(field->kind == KP_FIELD_INT ? (float)whole : real, field->low,
                          field->high)) {
            return false;
        }
    }
    return true;
}

static bool copy_field(const kp_field *field, unsigned char *to, const unsigned char *from) {
    if (field->kind == KP_FIELD_STRUCT) {
        for (size_t at = 0; at < field->size; at += field->stride) {
            if (!kp_copy_fields(field->members, to + at, from + at)) {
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
        return kp_is_rotation(given);
    }
    memcpy(to, from, field->size);
    if (field->kind == KP_FIELD_BOOL) {
        return *from <= 1;
    }
    return field->kind == KP_FIELD_BYTES || numbers_are_in_range(field, from);
}

bool kp_copy_fields(const kp_field *fields, void *to, const void *from) {
    for (const kp_field *field = fields; field->kind != KP_FIELD_END; field++) {
        if (!copy_field(field, (unsigned char *)to + field->offset,
                        (const unsigned char *)from + field->offset)) {
            return false;
        }
    }
    return true;
}
