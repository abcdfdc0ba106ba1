#include "level/roster.h"
#include "core/assert.h"

#include <karmic/engine/containers.h>

static int compare_age(const void *left, const void *right) {
    uint64_t a = ke_actor_serial(*(ke_actor *const *)left);
    uint64_t b = ke_actor_serial(*(ke_actor *const *)right);
    return (a > b) - (a < b);
}

void ke_roster_tidy(ke_roster *roster, ke_roster_test *keep, const void *context) {
    int kept = 0;
    bool sorted = true;
    for (int i = 0; i < roster->count; i++) {
        ke_actor *actor = roster->items[i];
        if (ke_is_alive(actor) && (!keep || keep(actor, context))) {
            sorted &= kept == 0 || compare_age(&roster->items[kept - 1], &actor) < 0;
            roster->items[kept++] = actor;
        }
    }
    roster->count = kept;
    if (sorted) {
        return;
    }
    qsort(roster->items, (size_t)kept, sizeof(ke_actor *), compare_age);
    roster->count = 1;
    for (int i = 1; i < kept; i++) {
        if (roster->items[i] != roster->items[roster->count - 1]) {
            roster->items[roster->count++] = roster->items[i];
        }
    }
}

int ke_roster_seek(const ke_roster *roster, const ke_actor *actor) {
    int low = 0, high = roster->count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (ke_actor_serial(roster->items[middle]) < ke_actor_serial(actor)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

bool ke_roster_has(const ke_roster *roster, const ke_actor *actor) {
    int index = ke_roster_seek(roster, actor);
    return index < roster->count && roster->items[index] == actor;
}

void ke_roster_insert(ke_roster *roster, ke_actor *actor) {
    int index = ke_roster_seek(roster, actor);
    KE_ASSERT(index == roster->count || roster->items[index] != actor);
    ke_array_push(roster, actor);
    memmove(roster->items + index + 1, roster->items + index,
            (size_t)(roster->count - 1 - index) * sizeof(ke_actor *));
    roster->items[index] = actor;
}

void ke_roster_remove(ke_roster *roster, const ke_actor *actor) {
    int index = ke_roster_seek(roster, actor);
    if (index < roster->count && roster->items[index] == actor) {
        ke_array_remove(roster, index);
    }
}
