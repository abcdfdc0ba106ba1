// A binary heap of 64-bit keys, least first, in an array that the caller has made room in.
#pragma once

#include "core/memory.h"

typedef KP_ARRAY(uint64_t) kp_keys;

static inline void kp_heap_push(kp_keys *heap, uint64_t key) {
    int at = heap->count++;
    for (; at > 0 && heap->items[(at - 1) / 2] > key; at = (at - 1) / 2) {
        heap->items[at] = heap->items[(at - 1) / 2];
    }
    heap->items[at] = key;
}

static inline uint64_t kp_heap_pop(kp_keys *heap) {
    uint64_t least = heap->items[0], key = heap->items[--heap->count];
    int at = 0;
    for (int child = 1; child < heap->count; child = 2 * at + 1) {
        child += child + 1 < heap->count && heap->items[child + 1] < heap->items[child];
        if (heap->items[child] >= key) {
            break;
        }
        heap->items[at] = heap->items[child];
        at = child;
    }
    heap->items[at] = key;
    return least;
}

// Makes a heap of an array in any order.
static inline void kp_heapify(kp_keys *heap) {
    int count = heap->count;
    for (heap->count = 0; heap->count < count;) {
        kp_heap_push(heap, heap->items[heap->count]);
    }
}
