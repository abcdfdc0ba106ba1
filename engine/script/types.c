#include "script/code.h"

const ke_property *ke_basic_type(ke_type type) {
    static const char *const no_values[] = {NULL};
#define BASIC(type_) [type_] = {.name = "", .type = (type_) }
    static const ke_property types[] = {
        BASIC(KE_BOOL),
        BASIC(KE_BYTE),
        BASIC(KE_INT),
        BASIC(KE_FLOAT),
        BASIC(KE_NAME),
        BASIC(KE_STRING),
        BASIC(KE_VECTOR),
        BASIC(KE_ROTATOR),
        BASIC(KE_QUAT),
        BASIC(KE_COLOR),
        BASIC(KE_ACTOR),
        BASIC(KE_CLASS),
        BASIC(KE_ASSET),
        [KE_ENUM] = {.name = "", .type = KE_ENUM, .values = no_values},
        [KE_OBJECT] = {.name = "", .type = KE_OBJECT, .flags = KE_SHARED}};
    return &types[type];
}

const ke_property *ke_none_type(void) {
    static const ke_property none = {.name = "", .type = KE_ACTOR, .class_name = "None"};
    return &none;
}

const ke_property *ke_actor_list_type(void) {
    static const ke_property list = {.name = "", .type = KE_ACTOR, .flags = KE_DYNAMIC};
    return &list;
}

bool ke_is_owned(const ke_property *type) {
    return type->flags & KE_DYNAMIC || type->type == KE_STRING || type->type == KE_OBJECT ||
           type->type == KE_STRUCT;
}

bool ke_is_number(const ke_property *type) {
    return !ke_is_array(type) && type->type >= KE_BYTE && type->type <= KE_ENUM;
}

bool ke_is_reference(const ke_property *type) {
    return !ke_is_array(type) && type->type >= KE_OBJECT;
}

bool ke_same_storage(const ke_property *a, const ke_property *b) {
    return a->type == b->type && a->count == b->count && !((a->flags ^ b->flags) & KE_DYNAMIC) &&
           (a->type != KE_STRUCT || a->structure == b->structure);
}

bool ke_layout_extends(const ke_layout *layout, const ke_layout *base) {
    while (layout && layout != base) {
        layout = layout->parent;
    }
    return layout != NULL;
}

const ke_slot *ke_outer_slot(const ke_layout *layout) {
    const ke_slot *slot = ke_find_slot(layout, ke_span_of(KE_WITHIN));
    bool is_ours = slot && slot->field < 0 && slot->property->flags & KE_HIDDEN;
    return is_ours && (slot->property->type == KE_OBJECT || slot->property->type == KE_ACTOR)
               ? slot
               : NULL;
}
