// The lists by which a body finds its contacts and its joints.
#pragma once

#include "world/state.h"

// A table of records that each hold a kp_links.
typedef struct kp_link_table {
    char *first;
    size_t stride;
} kp_link_table;

#define KP_LINK_TABLE(array) ((kp_link_table){(char *)&(array).items->links, sizeof *(array).items})

// `entry` is 2 * index + side, where side says which of the record's two bodies this one is.
#define KP_FOR_LINKS(entry, first, array)                                                          \
    for (int(entry) = (first); (entry) != KP_NONE;                                                 \
         (entry) = (array).items[(entry) / 2].links.next[(entry) % 2])

static inline kp_links *kp_links_of(kp_link_table table, int entry) {
    return (kp_links *)(table.first + table.stride * (entry / 2));
}

static inline void kp_link(kp_link_table table, int *first, int entry) {
    kp_links_of(table, entry)->next[entry % 2] = *first;
    kp_links_of(table, entry)->previous[entry % 2] = KP_NONE;
    if (*first != KP_NONE) {
        kp_links_of(table, *first)->previous[*first % 2] = entry;
    }
    *first = entry;
}

static inline void kp_unlink(kp_link_table table, int *first, int entry) {
    int next = kp_links_of(table, entry)->next[entry % 2];
    int previous = kp_links_of(table, entry)->previous[entry % 2];
    if (next != KP_NONE) {
        kp_links_of(table, next)->previous[next % 2] = previous;
    }
    if (previous != KP_NONE) {
        kp_links_of(table, previous)->next[previous % 2] = next;
    } else {
        KP_ASSERT(*first == entry);
        *first = next;
    }
}
