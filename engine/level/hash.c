// Hashes of a level's state. They take in values and never addresses, padding or the ids of names,
// so they agree between processes. Saved games and recordings hold them, so the way that values are
// mixed is part of those formats.
#include "level/internal.h"

#include "object/value.h"

enum {
    DEEPEST_OBJECT = 2 * KE_MAX_NESTING
};

static uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash + value + 1) * 0x9e3779b97f4a7c15u;
    return hash ^ (hash >> 29);
}

// Ignores case, as names do.
uint64_t ke_hash_text(uint64_t hash, const char *text) {
    for (; text && *text; text++) {
        hash = mix(hash, (unsigned char)ke_lower(*text));
    }
    return mix(hash, 0);
}

static uint64_t hash_words(uint64_t hash, const void *value, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)value + at, sizeof word);
        hash = mix(hash, word);
    }
    return hash;
}

// Objects are numbered as they are met, and one that is met again counts as its number.
typedef struct hasher {
    ke_map numbers; // by address, of those that could be met again
    uintptr_t met;
    int depth;
    KE_ARRAY(const ke_object *) waiting; // too deep to reach by recursion
} hasher;

static uint64_t hash_object(hasher *h, uint64_t hash, const ke_object *object);
static uint64_t hash_field(hasher *h, uint64_t hash, const ke_property *property,
                           const void *field);

static uint64_t hash_reference(hasher *h, uint64_t hash, const ke_object *object) {
    if (!object || object->hidden->layout->is_actor) {
        return mix(hash, object ? ke_actor_serial((const ke_actor *)object) : 0);
    }
    uintptr_t number = (uintptr_t)ke_map_get(&h->numbers, (uintptr_t)object);
    if (number) {
        return mix(mix(hash, UINT64_MAX), number);
    }
    h->met++;
    // A saved game holds an external object as its name, and so as a copy each time.
    if (object->hidden->references > 1 && !object->hidden->external) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        ke_map_put(&h->numbers, (uintptr_t)object, (void *)h->met);
    }
    if (h->depth == DEEPEST_OBJECT) {
        ke_array_push(&h->waiting, object);
        return mix(hash, 1);
    }
    h->depth++;
    hash = hash_object(h, hash, object);
    h->depth--;
    return hash;
}

static uint64_t hash_value(hasher *h, uint64_t hash, const ke_property *property,
                           const void *value) {
    switch (property->type) {
    case KE_BOOL:
    case KE_BYTE:
        return mix(hash, *(const uint8_t *)value);
    case KE_NAME:
    case KE_ASSET:
        return ke_hash_text(hash, ((const ke_name *)value)->text);
    case KE_STRING: {
        ke_span text = ke_span_of(*(char *const *)value);
        return mix(hash, ke_hash_bytes_v1(text.chars, text.length));
    }
    case KE_OBJECT:
        return hash_reference(h, hash, ke_live_object(value));
    case KE_ACTOR: {
        const ke_actor *actor = *(ke_actor *const *)value;
        return mix(hash, ke_is_alive(actor) ? ke_actor_serial(actor) : 0);
    }
    case KE_CLASS: {
        const ke_class *cls = *(const ke_class *const *)value;
        return ke_hash_text(hash, cls ? ke_class_name(cls) : NULL);
    }
    case KE_STRUCT:
        for (const ke_property *member = property->structure->members; member->name; member++) {
            hash = hash_field(h, hash, member, (const char *)value + member->offset);
        }
        return hash;
    default:
        return hash_words(hash, value, ke_element_size(property));
    }
}

static uint64_t hash_field(hasher *h, uint64_t hash, const ke_property *property,
                           const void *field) {
    int count;
    const char *items = ke_elements(property, field, &count);
    for (int i = 0; i < count; i++) {
        hash = hash_value(h, hash, property, items + (size_t)i * ke_element_size(property));
    }
    return mix(hash, (uint64_t)count);
}

static bool is_unused(const ke_object *object, const ke_slot *slot) {
    static const ke_script_records zero; // as large as any such property
    return ke_value_equal(slot->property, ke_slot_value(object, slot), &zero);
}

static uint64_t hash_object(hasher *h, uint64_t hash, const ke_object *object) {
    const ke_layout *layout = object->hidden->layout;
    hash = ke_hash_text(hash, ke_class_name(object->cls));
    for (int i = 0; i < layout->first_slot + layout->slot_count; i++) {
        const ke_slot *slot = ke_slot_at(layout, i);
        if (slot->property->compute ||
            (slot->property->flags & KE_OF_SCRIPT && is_unused(object, slot))) {
            continue;
        }
        // A variable that nothing has set has no storage, and counts as zero.
        const void *field = ke_slot_value(object, slot);
        void *zero = field ? NULL : ke_alloc(1, ke_value_size(slot->property));
        hash = hash_field(h, hash, slot->property, field ? field : zero);
        free(zero);
    }
    return hash;
}

uint64_t ke_level_hash(const ke_level *level) {
    hasher h = {0};
    uint64_t hash = 0;
    for (const ke_actor *actor = level->first; actor; actor = ke_next_actor(actor)) {
        hash = hash_object(&h, ke_hash_text(hash, ke_actor_name(actor)), &actor->object);
    }
    for (int i = 0; i < h.waiting.count; i++) {
        hash = hash_object(&h, hash, h.waiting.items[i]);
    }
    ke_map_free(&h.numbers);
    ke_array_free(&h.waiting);
    return mix(hash, 0);
}

uint64_t ke_motion_hash(const ke_level *level) {
    uint64_t hash = 0;
    for (const ke_actor *actor = level->first; actor; actor = ke_next_actor(actor)) {
        hash = ke_hash_text(mix(hash, ke_actor_serial(actor)), ke_actor_state(actor));
        hash = hash_words(hash, &actor->location, sizeof actor->location);
        hash = hash_words(hash, &actor->orientation, sizeof actor->orientation);
        hash = hash_words(hash, &actor->velocity, sizeof actor->velocity);
    }
    return mix(hash, 0);
}
