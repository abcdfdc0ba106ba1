// Checks on what callers pass in that say why they fail. In each, `why` may be NULL.
#pragma once

#include "core/valid.h"

void kp_refuse(kp_refusal *why, const char *field, const char *rule, float low, float high);
// Puts the name of a struct before that of its refused field, with the index unless that is below
// 0.
void kp_qualify_refusal(kp_refusal *why, const char *outer, int index);

static inline bool kp_require(kp_refusal *why, bool holds, const char *field, const char *rule) {
    if (!holds) {
        kp_refuse(why, field, rule, 0, 0);
    }
    return holds;
}

static inline bool kp_require_pointer(kp_refusal *why, const void *pointer, const char *field) {
    return kp_require(why, pointer != NULL, field, "a pointer that is not NULL");
}

static inline bool kp_require_range(kp_refusal *why, float value, const char *field, float low,
                                    float high) {
    bool holds = kp_is_within(value, low, high);
    if (!holds) {
        kp_refuse(why, field, NULL, low, high);
    }
    return holds;
}

static inline bool kp_require_bounded(kp_refusal *why, kp_vec3 v, const char *field, float bound) {
    bool holds = kp_is_bounded(v, bound);
    if (!holds) {
        kp_refuse(why, field, NULL, -bound, bound);
    }
    return holds;
}

static inline bool kp_require_rotation(kp_refusal *why, kp_quat rotation, const char *field) {
    return kp_require(why, kp_is_rotation(rotation), field, "a quaternion of length 1");
}

// For a check of the struct `outer`, or of an item of that array.
static inline bool kp_require_item(kp_refusal *why, bool holds, const char *outer, int index) {
    if (!holds) {
        kp_qualify_refusal(why, outer, index);
    }
    return holds;
}

static inline bool kp_require_member(kp_refusal *why, bool holds, const char *outer) {
    return kp_require_item(why, holds, outer, -1);
}

static inline bool kp_require_pose(kp_refusal *why, kp_pose pose) {
    return kp_require_bounded(why, pose.position, "pose.position", KP_MAX_EXTENT) &&
           kp_require_rotation(why, pose.rotation, "pose.rotation");
}
