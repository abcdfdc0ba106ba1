#include "geometry/bvh.h"

#include "core/memory.h"

// Four to the power of the depth covers any int, and each level leaves three siblings waiting.
enum {
    STACK_SIZE = 64
};

// How many items each child but the last holds: full subtrees waste no lanes.
static int child_share(int items) {
    int share = 1;
    while (share < (items + 3) / 4) {
        share *= 4;
    }
    return share;
}

int kp_bvh_node_count(int items) {
    int share = child_share(items), rest = items % share;
    return 1 + items / share * ((share - 1) / 3) + (rest > 1 ? kp_bvh_node_count(rest) : 0);
}

typedef struct entry {
    float key;
    int item;
} entry;

typedef struct builder {
    const kp_aabb *boxes;
    kp_bvh_node *nodes;
    int node_count;
} builder;

static bool comes_before(entry a, entry b) {
    return a.key < b.key || (a.key == b.key && a.item < b.item);
}

// Moves the `split` lowest entries to the front.
static void select_lowest(entry *entries, int count, int split) {
    uint32_t seed = 1;
    for (int low = 0, high = count - 1; low < high;) {
        seed = seed * 1664525u + 1013904223u;
        entry pivot = entries[low + (int)((seed >> 4) % (uint32_t)(high - low + 1))];
        int i = low, j = high;
        while (i <= j) {
            while (comes_before(entries[i], pivot)) {
                i++;
            }
            while (comes_before(pivot, entries[j])) {
                j--;
            }
            if (i <= j) {
                entry swapped = entries[i];
                entries[i++] = entries[j];
                entries[j--] = swapped;
            }
        }
        low = j < split ? i : low;
        high = split < i ? j : high;
    }
}

static void split_along_widest(const builder *build, entry *entries, int count, int split) {
    if (split >= count) {
        return;
    }
    kp_vec3 first = kp_aabb_center(build->boxes[entries[0].item]);
    kp_aabb centers = {first, first};
    for (int i = 1; i < count; i++) {
        centers = kp_aabb_include(centers, kp_aabb_center(build->boxes[entries[i].item]));
    }
    kp_vec3 size = kp_sub(centers.max, centers.min);
    float widest = kp_largest(size);
    for (int i = 0; i < count; i++) {
        kp_vec3 center = kp_aabb_center(build->boxes[entries[i].item]);
        entries[i].key = size.x == widest ? center.x : size.y == widest ? center.y : center.z;
    }
    select_lowest(entries, count, split);
}

static kp_aabb build_node(builder *build, entry *entries, int count) {
    kp_bvh_node *node = &build->nodes[build->node_count++];
    int share = child_share(count), half = count < 2 * share ? count : 2 * share;
    split_along_widest(build, entries, count, half);
    split_along_widest(build, entries, half, share);
    split_along_widest(build, entries + half, count - half, share);
    kp_aabb all = build->boxes[entries[0].item];
    for (int lane = 0; lane * share < count; lane++) {
        entry *own = entries + lane * share;
        int own_count = count - lane * share < share ? count - lane * share : share;
        node->children[lane] = own_count == 1 ? ~own->item : build->node_count;
        kp_aabb box = own_count == 1 ? build->boxes[own->item] : build_node(build, own, own_count);
        kp_quad_set(&node->min, lane, box.min);
        kp_quad_set(&node->max, lane, box.max);
        all = kp_aabb_union(all, box);
    }
    return all;
}

bool kp_bvh_build(const kp_allocator *allocator, const kp_aabb *boxes, int items,
                  kp_bvh_node *nodes) {
    entry *entries = items > 0 ? kp_allocate(allocator, (size_t)items * sizeof(entry)) : NULL;
    if (!entries) {
        return false;
    }
    for (int i = 0; i < items; i++) {
        entries[i] = (entry){0, i};
    }
    builder build = {boxes, nodes, 0};
    build_node(&build, entries, items);
    kp_release(allocator, entries);
    return true;
}

static bool is_node_sound(const kp_bvh_node *nodes, int *next, int count, int items) {
    const kp_bvh_node *node = &nodes[(*next)++];
    int share = child_share(count);
    for (int lane = 0; lane < 4; lane++) {
        int left = count - lane * share, own_count = left < share ? left : share;
        int child = node->children[lane];
        bool sound = own_count <= 0 ? child == 0
                     : own_count == 1
                         ? child < 0 && ~child < items
                         : child == *next && is_node_sound(nodes, next, own_count, items);
        if (!sound) {
            return false;
        }
    }
    return true;
}

bool kp_bvh_is_sound(const kp_bvh_node *nodes, int items) {
    int next = 0;
    return is_node_sound(nodes, &next, items, items);
}

static unsigned used_lanes(const kp_bvh_node *node) {
    kp_quad_mask children;
    memcpy(&children, node->children, sizeof children);
    return kp_quad_bits(children != 0);
}

static bool visit_overlaps(const kp_bvh_node *nodes, const kp_region *region, kp_item_fn *visit,
                           void *context) {
    kp_aabb box = kp_aabb_grow(kp_aabb_around(region->center, region->half), region->margin);
    int stack[STACK_SIZE], waiting = 1;
    stack[0] = 0;
    while (waiting > 0) {
        const kp_bvh_node *node = &nodes[stack[--waiting]];
        unsigned lanes = kp_quad_bits((node->min.x <= box.max.x) & (node->max.x >= box.min.x) &
                                      (node->min.y <= box.max.y) & (node->max.y >= box.min.y) &
                                      (node->min.z <= box.max.z) & (node->max.z >= box.min.z));
        for (lanes &= used_lanes(node); lanes; lanes &= lanes - 1) {
            int child = node->children[__builtin_ctz(lanes)];
            if (child > 0) {
                stack[waiting++] = child;
            } else if (!visit(context, ~child)) {
                return false;
            }
        }
    }
    return true;
}

typedef struct ordered_search {
    const kp_bvh_node *nodes;
    const kp_region *region;
    kp_vec3 slowness;
    bool moves;
    kp_item_fn *visit;
    void *context;
} ordered_search;

// The box is given relative to the moving point.
static void clip_to_slab(kp_quad min, kp_quad max, float slowness, kp_quad *enter, kp_quad *leave) {
    *enter = kp_quad_max(*enter, kp_quad_min(min * slowness, max * slowness));
    *leave = kp_quad_min(*leave, kp_quad_max(min * slowness, max * slowness));
}

// When the region enters each child, or infinity.
static kp_quad entry_times(const ordered_search *search, const kp_bvh_node *node) {
    const kp_region *region = search->region;
    kp_vec3 c = region->center, h = region->half, s = search->slowness;
    float m = region->margin;
    kp_quad enter = kp_quad_all(0), leave = kp_quad_all(1);
    clip_to_slab(node->min.x - c.x - (h.x + m), node->max.x - c.x + (h.x + m), s.x, &enter, &leave);
    clip_to_slab(node->min.y - c.y - (h.y + m), node->max.y - c.y + (h.y + m), s.y, &enter, &leave);
    clip_to_slab(node->min.z - c.z - (h.z + m), node->max.z - c.z + (h.z + m), s.z, &enter, &leave);
    enter *= 0.999999f; // rounding must not open a crack between boxes
    return kp_quad_select(enter <= leave, enter, kp_quad_all(INFINITY));
}

static kp_quad gap_squared(kp_quad min, kp_quad max, float center, float half) {
    kp_quad gap = kp_quad_max(kp_quad_max(min - center, center - max) - half, kp_quad_all(0));
    return gap * gap;
}

static kp_quad distances_squared(const kp_region *region, const kp_bvh_node *node) {
    return gap_squared(node->min.x, node->max.x, region->center.x, region->half.x) +
           gap_squared(node->min.y, node->max.y, region->center.y, region->half.y) +
           gap_squared(node->min.z, node->max.z, region->center.z, region->half.z);
}

static bool visit_in_order(const ordered_search *search, const kp_bvh_node *node) {
    const kp_region *region = search->region;
    kp_quad keys = search->moves ? entry_times(search, node) : distances_squared(region, node);
    for (int turn = 0; turn < 4; turn++) {
        int lane = kp_quad_top_lane(-keys), child = node->children[lane];
        if (!(keys[lane] <= (search->moves ? region->fraction : region->margin * region->margin))) {
            break;
        }
        keys[lane] = INFINITY;
        if (child > 0 ? !visit_in_order(search, &search->nodes[child])
                      : child < 0 && !search->visit(search->context, ~child)) {
            return false;
        }
    }
    return true;
}

static float slowness_of(float travel) {
    return fabsf(travel) > 1e-20f ? 1 / travel : 1e20f;
}

bool kp_bvh_visit(const kp_bvh_node *nodes, const kp_region *region, kp_item_fn *visit,
                  void *context) {
    kp_vec3 travel = region->travel;
    bool moves = kp_length_squared(travel) > 0;
    if (!moves && !region->nearest_first) {
        return visit_overlaps(nodes, region, visit, context);
    }
    kp_vec3 slowness = {slowness_of(travel.x), slowness_of(travel.y), slowness_of(travel.z)};
    ordered_search search = {nodes, region, slowness, moves, visit, context};
    return visit_in_order(&search, nodes);
}
