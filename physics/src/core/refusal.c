#include "core/refusal.h"

#include <stdio.h>
#include <string.h>

void kp_refuse(kp_refusal *why, const char *field, const char *rule, float low, float high) {
    if (why) {
        *why = (kp_refusal){.rule = rule, .low = low, .high = high};
        snprintf(why->field, sizeof why->field, "%s", field);
    }
}

void kp_qualify_refusal(kp_refusal *why, const char *outer, int index) {
    if (!why) {
        return;
    }
    char path[2 * sizeof why->field] = "";
    const char *dot = why->field[0] ? "." : "";
    if (index < 0) {
        snprintf(path, sizeof path, "%s%s%s", outer, dot, why->field);
    } else {
        snprintf(path, sizeof path, "%s[%d]%s%s", outer, index, dot, why->field);
    }
    memcpy(why->field, path, sizeof why->field - 1);
}
