// Thousands of moving actors do not fit the processor's caches, and a tick that fetched each field
// when it came to it would spend most of its time waiting. So its loops ask for the memory that
// they will need a few actors ahead. Nothing here changes any result.
#pragma once

#include <karmic/engine/actor.h>

enum {
    KE_CACHE_LINE = 64,
    KE_HOT_LINK_SIZE = 136, // bytes at the start of an actor's link that a move touches
};

// GCC takes a function that only prefetches for one that does nothing, unless it is inlined first.
#define KE_PREFETCHER static inline __attribute__((always_inline)) void

KE_PREFETCHER ke_prefetch(const void *start, size_t size) {
    for (size_t at = 0; at < size; at += KE_CACHE_LINE) {
        __builtin_prefetch((const char *)start + at);
    }
    __builtin_prefetch((const char *)start + size - 1);
}

// The fields that moving it and finding its touches use.
KE_PREFETCHER ke_prefetch_actor(const ke_actor *actor) {
    ke_prefetch(&actor->object.destroyed, offsetof(ke_actor, k_params) + sizeof(void *) -
                                              offsetof(ke_actor, object.destroyed));
    __builtin_prefetch(&actor->is_static);
    ke_prefetch(&actor->records.has_moved,
                sizeof(ke_actor) - offsetof(ke_actor, records.has_moved));
}
