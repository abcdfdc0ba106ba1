// Finds the trees of plain joints, and sorts them by shape.
#include "solver/solver.h"
#include "world/snapshot.h"

typedef struct survey {
    kp_solver *solver;
    const kp_tie *ties;
    int *first_end, *reached; // by slot: a list of 2 * tie + side + 1, and a flag
    int *next_end, *taken;    // by end, and by tie
} survey;

static int slot_of(const survey *s, int body) {
    return body == KP_NONE ? 0 : s->solver->slot_of.items[body];
}

// Follows a tie from a limb, which is on that side of it. False if a linkage cannot have it.
static bool follow(survey *s, kp_linkage *linkage, int parent, int tie, int side) {
    kp_crowd *crowd = &s->solver->crowd;
    int body = s->ties[tie].bodies[!side], slot = slot_of(s, body);
    s->taken[tie] = true;
    if (!slot || s->reached[slot]) {
        return false;
    }
    s->reached[slot] = true;
    crowd->limbs.items[linkage->first_limb + linkage->limb_count++] =
        (kp_limb){body, tie, {parent, s->ties[tie].form, (uint16_t)side}};
    return s->ties[tie].form != KP_NOT_PLAIN;
}

// Takes all the ties that are connected to this one, whether they make a linkage or not.
static void gather(survey *s, int tie, int side) {
    kp_crowd *crowd = &s->solver->crowd;
    int root = s->ties[tie].bodies[side];
    kp_linkage linkage = {crowd->limbs.count, 1, .anchored = root == KP_NONE};
    kp_limb *limbs = &crowd->limbs.items[linkage.first_limb];
    limbs[0] = (kp_limb){root, KP_NONE, {KP_NONE, KP_NOT_PLAIN, linkage.anchored}};
    s->reached[slot_of(s, root)] = true;
    bool plain = !linkage.anchored || follow(s, &linkage, 0, tie, side);
    for (int limb = linkage.anchored; limb < linkage.limb_count; limb++) {
        for (int end = s->first_end[slot_of(s, limbs[limb].body)]; end; end = s->next_end[end]) {
            if (!s->taken[(end - 1) / 2]) {
                plain &= follow(s, &linkage, limb, (end - 1) / 2, (end - 1) % 2);
            }
        }
    }
    if (plain) {
        crowd->limbs.count += linkage.limb_count;
        crowd->unsorted.items[crowd->unsorted.count++] = linkage;
    }
}

static uint64_t hash_shape(const kp_crowd *crowd, const kp_linkage *linkage) {
    uint64_t hash = KP_HASH_START;
    for (int i = 0; i < linkage->limb_count; i++) {
        const struct kp_limb_shape *shape = &crowd->limbs.items[linkage->first_limb + i].shape;
        hash = kp_hash_bytes(hash, shape, sizeof *shape);
    }
    return hash;
}

static bool have_one_shape(const kp_crowd *crowd, const kp_linkage *a, const kp_linkage *b) {
    bool same = a->limb_count == b->limb_count;
    for (int i = 0; same && i < a->limb_count; i++) {
        same = !memcmp(&crowd->limbs.items[a->first_limb + i].shape,
                       &crowd->limbs.items[b->first_limb + i].shape, sizeof(struct kp_limb_shape));
    }
    return same;
}

static bool sort_by_shape(kp_solver *solver) {
    kp_crowd *crowd = &solver->crowd;
    kp_keys *queue = &solver->plan.queue;
    if (!KP_RESIZE(&solver->world->allocator, *queue, crowd->unsorted.count) ||
        !KP_RESIZE(&solver->world->allocator, crowd->linkages, crowd->unsorted.count)) {
        return false;
    }
    for (int i = 0; i < queue->count; i++) {
        queue->items[i] = hash_shape(crowd, &crowd->unsorted.items[i]) << 32 | (uint32_t)i;
    }
    kp_heapify(queue);
    for (int i = 0; queue->count; i++) {
        kp_linkage *linkage = &crowd->linkages.items[i];
        *linkage = crowd->unsorted.items[(uint32_t)kp_heap_pop(queue)];
        linkage->new_shape = i == 0 || !have_one_shape(crowd, linkage, linkage - 1);
    }
    return true;
}

static bool find(kp_solver *solver) {
    const kp_allocator *allocator = &solver->world->allocator;
    kp_crowd *crowd = &solver->crowd;
    kp_ints *numbers = &solver->plan.numbers;
    int ties = solver->joints.count, slots = solver->bodies.count;
    crowd->limbs.count = crowd->unsorted.count = 0;
    if (!KP_RESIZE(allocator, *numbers, 2 * (int64_t)slots + 3 * (int64_t)ties + 1) ||
        !KP_RESERVE(allocator, crowd->limbs, 2 * (int64_t)ties) ||
        !KP_RESERVE(allocator, crowd->unsorted, ties)) {
        return false;
    }
    int *room = memset(numbers->items, 0, numbers->count * sizeof(int));
    survey s = {solver,       solver->plan.ties.items, room,
                room + slots, room + 2 * slots + ties, room + 2 * slots};
    for (int end = 2 * ties; end > 0; end--) {
        int slot = slot_of(&s, s.ties[(end - 1) / 2].bodies[(end - 1) % 2]);
        s.next_end[end] = s.first_end[slot];
        s.first_end[slot] = end;
    }
    for (int end = s.first_end[0]; end; end = s.next_end[end]) {
        if (!s.taken[(end - 1) / 2]) {
            gather(&s, (end - 1) / 2, (end - 1) % 2);
        }
    }
    for (int tie = 0; tie < ties; tie++) {
        if (!s.taken[tie]) {
            gather(&s, tie, 0);
        }
    }
    return sort_by_shape(solver);
}

bool kp_find_linkages(kp_solver *solver) {
    kp_crowd *crowd = &solver->crowd;
    int count = solver->joints.count;
    size_t size = count * sizeof(kp_tie);
    if (!count) {
        crowd->linkages.count = crowd->surveyed_ties.count = 0;
    } else if (count != crowd->surveyed_ties.count ||
               memcmp(solver->plan.ties.items, crowd->surveyed_ties.items, size) != 0) {
        crowd->surveyed_ties.count = 0;
        solver->world->linkages_judged = false;
        if (!find(solver) || !KP_RESIZE(&solver->world->allocator, crowd->surveyed_ties, count)) {
            return false;
        }
        memcpy(crowd->surveyed_ties.items, solver->plan.ties.items, size);
    }
    return true;
}
