// What the scene reads of an actor by name. A class without the property gives false or 0.
#pragma once

#include <karmic/engine/actor.h>
#include <karmic/view/renderer.h>

static inline const void *kv_field_of(const ke_actor *actor, const char *name, ke_type type) {
    const ke_property *property = ke_class_find_property(actor->object.cls, name);
    bool found = property && property->type == type && property->offset > 0;
    return found ? (const char *)actor + property->offset : NULL;
}

static inline bool kv_has_flag(const ke_actor *actor, const char *name) {
    const bool *flag = kv_field_of(actor, name, KE_BOOL);
    return flag && *flag;
}

static inline float kv_number_of(const ke_actor *actor, const char *name) {
    const float *number = kv_field_of(actor, name, KE_FLOAT);
    return number ? *number : 0;
}

static inline bool kv_has_color(const ke_actor *actor) {
    return (actor->color.r | actor->color.g | actor->color.b | actor->color.a) != 0;
}

// An alpha of 0 is one that the map left out.
static inline kv_color kv_color_or(const ke_actor *actor, kv_color otherwise) {
    ke_color c = actor->color;
    return kv_has_color(actor) ? (kv_color){c.r, c.g, c.b, c.a ? c.a : otherwise.a} : otherwise;
}
