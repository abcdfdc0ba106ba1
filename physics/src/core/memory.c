#include "core/memory.h"

#include <limits.h>
#include <stdlib.h>

enum {
    ALIGNMENT = 64
};

void *kp_allocate(const kp_allocator *allocator, size_t size) {
    if (size > SIZE_MAX / 2) {
        return NULL;
    }
    size = size ? (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT : ALIGNMENT;
    return allocator->allocate ? allocator->allocate(allocator->user, size)
                               : aligned_alloc(ALIGNMENT, size);
}

void kp_release(const kp_allocator *allocator, void *memory) {
    if (!allocator->allocate) {
        free(memory);
    } else if (memory) {
        allocator->release(allocator->user, memory);
    }
}

bool kp_grow(const kp_allocator *allocator, void *items, int *capacity, int64_t wanted,
             size_t item_size) {
    if (wanted > INT_MAX / 2) {
        return false;
    }
    size_t grown = (size_t)(wanted + wanted / 4 + 8);
    char *fresh = kp_allocate(allocator, grown * item_size);
    if (!fresh) {
        return false;
    }
    void *old;
    memcpy(&old, items, sizeof old);
    size_t kept = old ? (size_t)*capacity * item_size : 0;
    if (old) {
        memcpy(fresh, old, kept);
    }
    memset(fresh + kept, 0, grown * item_size - kept);
    kp_release(allocator, old);
    memcpy(items, &fresh, sizeof fresh);
    *capacity = (int)grown;
    return true;
}
