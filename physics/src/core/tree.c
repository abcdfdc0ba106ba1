#include "core/tree.h"

// Past this height the whole tree is rebuilt, which leaves a wide margin to KP_TREE_DEPTH.
enum {
    MAX_HEIGHT = 80
};

bool kp_tree_reserve(const kp_allocator *allocator, kp_tree *tree) {
    return KP_RESERVE(allocator, tree->nodes, 2 * tree->leaf_count + 3) &&
           KP_RESERVE(allocator, tree->scratch, tree->leaf_count + 1);
}

void kp_tree_release(const kp_allocator *allocator, kp_tree *tree) {
    kp_release(allocator, tree->nodes.items);
    kp_release(allocator, tree->scratch.items);
}

static int take_node(kp_tree *tree) {
    int node = tree->free_list;
    if (!node) {
        KP_ASSERT(tree->nodes.count + 1 < tree->nodes.capacity);
        return ++tree->nodes.count;
    }
    tree->free_list = tree->nodes.items[node].parent;
    return node;
}

static void free_node(kp_tree *tree, int node) {
    tree->nodes.items[node].parent = tree->free_list;
    tree->free_list = node;
}

static void adopt(kp_tree_node *nodes, int parent, int left, int right) {
    kp_tree_node *node = &nodes[parent], *a = &nodes[left], *b = &nodes[right];
    node->children[0] = left;
    node->children[1] = right;
    a->parent = b->parent = parent;
    node->box = kp_aabb_union(a->box, b->box);
    node->height = 1 + (a->height > b->height ? a->height : b->height);
    node->moved = a->moved || b->moved;
    node->filter =
        (kp_filter){a->filter.category | b->filter.category, a->filter.mask | b->filter.mask};
}

// Where one child is much the taller, its own taller child changes places with the other.
static void repair_upward(kp_tree *tree, int from) {
    kp_tree_node *nodes = tree->nodes.items;
    for (int at = from; at; at = nodes[at].parent) {
        const int *children = nodes[at].children;
        int side = nodes[children[1]].height > nodes[children[0]].height;
        int tall = children[side], other = children[!side];
        if (nodes[tall].height > nodes[other].height + 2) {
            const int *below = nodes[tall].children;
            side = nodes[below[1]].height > nodes[below[0]].height;
            int raised = below[side];
            adopt(nodes, tall, below[!side], other);
            nodes[tall].stale = true;
            other = raised;
        }
        adopt(nodes, at, tall, other);
        nodes[at].stale = true;
    }
}

static void replace_child(kp_tree *tree, int parent, int old, int fresh) {
    kp_tree_node *nodes = tree->nodes.items;
    nodes[fresh].parent = parent;
    if (parent) {
        nodes[parent].children[nodes[parent].children[1] == old] = fresh;
    } else {
        tree->root = fresh;
    }
}

static float growth(const kp_tree_node *node, kp_aabb box) {
    float area = kp_aabb_half_area(kp_aabb_union(node->box, box));
    return area - 0.9f * kp_aabb_half_area(node->box);
}

int kp_tree_insert(kp_tree *tree, kp_aabb box, kp_filter filter, int item) {
    kp_tree_node *nodes = tree->nodes.items;
    int leaf = take_node(tree), sibling = tree->root;
    nodes[leaf] = (kp_tree_node){.box = box, .item = item, .filter = filter, .moved = true};
    tree->leaf_count++;
    if (!sibling) {
        tree->root = leaf;
        return leaf;
    }
    while (nodes[sibling].height) {
        const int *children = nodes[sibling].children;
        sibling = children[growth(&nodes[children[1]], box) < growth(&nodes[children[0]], box)];
    }
    int parent = take_node(tree);
    replace_child(tree, nodes[sibling].parent, sibling, parent);
    adopt(nodes, parent, sibling, leaf);
    repair_upward(tree, parent);
    if (nodes[tree->root].height > MAX_HEIGHT) {
        kp_tree_rebuild(tree);
    }
    return leaf;
}

void kp_tree_remove(kp_tree *tree, int leaf) {
    kp_tree_node *nodes = tree->nodes.items;
    KP_ASSERT(leaf > 0 && nodes[leaf].height == 0);
    int parent = nodes[leaf].parent;
    tree->leaf_count--;
    free_node(tree, leaf);
    if (!parent) {
        tree->root = 0;
        return;
    }
    int above = nodes[parent].parent;
    replace_child(tree, above, parent, nodes[parent].children[nodes[parent].children[0] == leaf]);
    free_node(tree, parent);
    repair_upward(tree, above);
}

void kp_tree_move(kp_tree *tree, int leaf, kp_aabb box) {
    tree->nodes.items[leaf].box = box;
    kp_tree_mark(tree, leaf);
}

void kp_tree_mark(kp_tree *tree, int leaf) {
    kp_tree_node *nodes = tree->nodes.items;
    for (int at = leaf; at && !nodes[at].moved; at = nodes[at].parent) {
        nodes[at].moved = true;
    }
}

static void refit(kp_tree_node *nodes, int at) {
    kp_tree_node *node = &nodes[at];
    if (node->moved && node->height) {
        refit(nodes, node->children[0]);
        refit(nodes, node->children[1]);
        node->box = kp_aabb_union(nodes[node->children[0]].box, nodes[node->children[1]].box);
        node->stale = true;
    }
}

void kp_tree_refit(kp_tree *tree) {
    if (tree->root) {
        refit(tree->nodes.items, tree->root);
    }
}

static void settle(kp_tree_node *nodes, int at) {
    if (at && nodes[at].moved) {
        nodes[at].moved = false;
        settle(nodes, nodes[at].children[0]);
        settle(nodes, nodes[at].children[1]);
    }
}

void kp_tree_settle(kp_tree *tree) {
    settle(tree->nodes.items, tree->root);
}

static void dismantle(kp_tree *tree, int at, bool wholly) {
    const kp_tree_node *node = &tree->nodes.items[at];
    if (!node->height || !(node->stale || wholly)) {
        tree->scratch.items[tree->scratch.count++] = (kp_tree_item){kp_aabb_center(node->box), at};
        return;
    }
    dismantle(tree, node->children[0], wholly);
    dismantle(tree, node->children[1], wholly);
    free_node(tree, at);
}

// Splits at the middle of the centres' longest extent, and returns the size of the first part.
static int partition(kp_tree_item *items, int count) {
    kp_aabb span = {items[0].center, items[0].center};
    for (int i = 1; i < count; i++) {
        span = kp_aabb_union(span, (kp_aabb){items[i].center, items[i].center});
    }
    kp_vec3 size = kp_sub(span.max, span.min);
    kp_vec3 axis = size.x >= size.y && size.x >= size.z ? kp_v3(1, 0, 0)
                   : size.y >= size.z                   ? kp_v3(0, 1, 0)
                                                        : kp_v3(0, 0, 1);
    float middle = kp_dot(kp_aabb_center(span), axis);
    int below = 0;
    for (int i = 0; i < count; i++) {
        kp_tree_item item = items[i];
        items[i] = items[below];
        items[below] = item;
        below += kp_dot(item.center, axis) < middle;
    }
    return below;
}

static int build(kp_tree *tree, kp_tree_item *items, int count, int depth) {
    if (count == 1) {
        return items[0].node;
    }
    // Halving by count from some depth on bounds the height, however the boxes lie.
    int first = count > 2 && depth < MAX_HEIGHT / 2 ? partition(items, count) : 0;
    if (first == 0 || first == count) {
        first = count / 2;
    }
    int node = take_node(tree);
    int left = build(tree, items, first, depth + 1);
    int right = build(tree, items + first, count - first, depth + 1);
    adopt(tree->nodes.items, node, left, right);
    tree->nodes.items[node].stale = false;
    return node;
}

// Sorting again only the branches whose boxes grew is Box3D's scheme.
static void rebuild(kp_tree *tree, bool wholly) {
    tree->scratch.count = 0;
    dismantle(tree, tree->root, wholly);
    tree->root = build(tree, tree->scratch.items, tree->scratch.count, 0);
    tree->nodes.items[tree->root].parent = 0;
}

void kp_tree_rebuild(kp_tree *tree) {
    if (!tree->root) {
        return;
    }
    rebuild(tree, false);
    if (tree->nodes.items[tree->root].height > MAX_HEIGHT) {
        rebuild(tree, true);
    }
}

static bool sticks_out(kp_aabb inner, kp_aabb outer) {
    return inner.min.x < outer.min.x || inner.min.y < outer.min.y || inner.min.z < outer.min.z ||
           inner.max.x > outer.max.x || inner.max.y > outer.max.y || inner.max.z > outer.max.z;
}

static const char *validate_subtree(const kp_tree *tree, int at, int *leaves) {
    const kp_tree_node *node = &tree->nodes.items[at];
    if (!node->height) {
        ++*leaves;
        return NULL;
    }
    for (int side = 0; side < 2; side++) {
        int index = node->children[side];
        KP_RULE(index > 0 && index <= tree->nodes.count, "a branch has two children");
        const kp_tree_node *child = &tree->nodes.items[index];
        KP_RULE(child->parent == at, "a child knows its parent");
        KP_RULE(child->height >= 0 && child->height < node->height,
                "a child is lower than its parent");
        KP_RULE(!sticks_out(child->box, node->box), "a node's box holds its children's");
        KP_RULE(!(child->filter.category & ~node->filter.category) &&
                    !(child->filter.mask & ~node->filter.mask),
                "a node's filter has its children's bits");
        KP_RULE(node->moved || !child->moved, "a node has moved if a child has");
        KP_RULES(validate_subtree(tree, index, leaves));
    }
    return NULL;
}

const char *kp_validate_tree(const kp_tree *tree) {
    const kp_tree_node *nodes = tree->nodes.items;
    int leaves = 0, spare = tree->nodes.count;
    if (tree->root) {
        KP_RULE(!nodes[tree->root].parent, "the root has no parent");
        KP_RULE(nodes[tree->root].height < KP_TREE_DEPTH, "the tree is low enough to walk");
        KP_RULES(validate_subtree(tree, tree->root, &leaves));
        spare -= 2 * leaves - 1;
    }
    KP_RULE(leaves == tree->leaf_count, "every leaf hangs from the root");
    int at = tree->free_list;
    for (; spare > 0 && at > 0 && at <= tree->nodes.count; spare--) {
        at = nodes[at].parent;
    }
    KP_RULE(!at && !spare, "the free list has the nodes that the tree lacks");
    return NULL;
}

// Narrows the times at which a moving span overlaps a fixed one.
static void clip_times(float gap_ahead, float gap_behind, float travel, float times[2]) {
    if (travel != 0) {
        float a = gap_ahead / travel, b = gap_behind / travel;
        times[0] = kp_max(times[0], kp_min(a, b));
        times[1] = kp_min(times[1], kp_max(a, b));
    } else if (gap_ahead > 0 || gap_behind < 0) {
        times[0] = INFINITY;
    }
}

static float entry_time(kp_aabb fixed, kp_aabb box, kp_vec3 travel) {
    kp_vec3 ahead = kp_sub(fixed.min, box.max), behind = kp_sub(fixed.max, box.min);
    float times[2] = {0, 1};
    clip_times(ahead.x, behind.x, travel.x, times);
    clip_times(ahead.y, behind.y, travel.y, times);
    clip_times(ahead.z, behind.z, travel.z, times);
    return times[0] <= times[1] ? times[0] : INFINITY;
}

float kp_tree_sweep(const kp_tree *tree, kp_aabb box, kp_vec3 travel, float fraction,
                    kp_tree_visit_fn *visit, void *context) {
    const kp_tree_node *nodes = tree->nodes.items;
    int stack[KP_TREE_DEPTH] = {tree->root};
    for (int count = tree->root != 0; count;) {
        const kp_tree_node *node = &nodes[stack[--count]];
        if (entry_time(node->box, box, travel) > fraction) {
            continue;
        }
        if (!node->height) {
            fraction = kp_min(fraction, visit(context, node->item));
            continue;
        }
        kp_vec3 apart = kp_sub(kp_aabb_center(nodes[node->children[1]].box),
                               kp_aabb_center(nodes[node->children[0]].box));
        int nearer = kp_dot(apart, travel) < 0;
        KP_ASSERT(count + 2 <= KP_TREE_DEPTH);
        stack[count++] = node->children[!nearer];
        stack[count++] = node->children[nearer];
    }
    return fraction;
}
