#include "core/assert.h"

#include <karmic/engine/containers.h>

#include <limits.h>

void *ke_array_grow(void *items, int *capacity, int wanted, size_t item_size) {
    KE_ASSERT(wanted >= 0 && *capacity >= 0 && (items || !*capacity));
    if (items && wanted <= *capacity) {
        return items;
    }
    int doubled = *capacity > INT_MAX / 2 ? INT_MAX : *capacity * 2;
    *capacity = wanted > doubled ? wanted : doubled;
    return ke_realloc(items, (size_t)*capacity, item_size);
}

void *ke_array_set_count(void *items, int *count, int *capacity, int wanted, size_t item_size) {
    KE_ASSERT(*count >= 0 && *count <= *capacity);
    char *grown = ke_array_grow(items, capacity, wanted, item_size);
    if (wanted > *count) {
        memset(grown + (size_t)*count * item_size, 0, (size_t)(wanted - *count) * item_size);
    }
    *count = wanted;
    return grown;
}

void ke_array_close_gap(void *items, int *count, int index, size_t item_size) {
    KE_ASSERT(index >= 0 && index < *count);
    char *gap = (char *)items + (size_t)index * item_size;
    memmove(gap, gap + item_size, (size_t)(--*count - index) * item_size);
}
