// Sets of small numbers. Walking one goes in rising order, whatever its history, which is what
// keeps results the same across threads and snapshots.
#pragma once

#include "core/memory.h"

typedef KP_ARRAY(uint64_t) kp_bits;

static inline bool kp_bits_reserve(const kp_allocator *allocator, kp_bits *bits, int size) {
    int words = size / 64 + 1;
    return words <= bits->count || KP_RESIZE(allocator, *bits, words);
}

static inline bool kp_bits_has(const kp_bits *bits, int index) {
    return index / 64 < bits->count && (bits->items[index / 64] >> (index % 64) & 1);
}

static inline void kp_bits_put(kp_bits *bits, int index, bool value) {
    KP_ASSERT(index >= 0 && index / 64 < bits->count);
    uint64_t bit = (uint64_t)1 << (index % 64);
    uint64_t *word = &bits->items[index / 64];
    *word = value ? *word | bit : *word & ~bit;
}

// Replaces the list with the members.
bool kp_bits_list(const kp_allocator *allocator, const kp_bits *bits, kp_ints *list);

// Hands out the lowest free index of a table.
typedef struct kp_slots {
    kp_bits used;
    int full_words; // no free index lies below this word
    int count;
} kp_slots;

// The index that kp_slots_take should get next, once there is room for it.
int kp_slots_peek(kp_slots *slots);
void kp_slots_take(kp_slots *slots, int index);
void kp_slots_free(kp_slots *slots, int index);

// Union-find over an array in which each root holds its own index.
static inline int kp_find_root(int *parents, int index) {
    while (parents[index] != index) {
        parents[index] = parents[parents[index]];
        index = parents[index];
    }
    return index;
}

// False if they were joined already. The lower root stays a root.
static inline bool kp_unite(int *parents, int a, int b) {
    a = kp_find_root(parents, a);
    b = kp_find_root(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
    return a != b;
}
