#include "asset/csg/box_tree.h"

enum {
    LEAF_SIZE = 8
};

typedef struct ke_box_item {
    dbox box;
    double key;
    int index;
} item;

static int by_key(const void *left, const void *right) {
    const item *a = left, *b = right;
    return a->key != b->key ? (a->key < b->key ? -1 : 1) : a->index - b->index;
}

static int descending(const void *left, const void *right) {
    return *(const int *)right - *(const int *)left;
}

static void build(ke_box_tree *tree, int node, item *items, int count) {
    dbox bounds = dbox_empty(), centres = dbox_empty();
    for (int i = 0; i < count; i++) {
        bounds = dbox_join(bounds, items[i].box);
        centres = dbox_join(centres, dbox_at(dadd(items[i].box.min, items[i].box.max)));
    }
    tree->nodes[node] = bounds;
    if (count <= LEAF_SIZE) {
        return;
    }
    int axis = dvec_longest_axis(dsub(centres.max, centres.min));
    for (int i = 0; i < count; i++) {
        items[i].key = dvec_axis(dadd(items[i].box.min, items[i].box.max), axis);
    }
    qsort(items, count, sizeof *items, by_key);
    build(tree, 2 * node, items, count / 2);
    build(tree, 2 * node + 1, items + count / 2, count - count / 2);
}

ke_box_tree ke_box_tree_build(const dbox *boxes, int count) {
    ke_box_tree tree = {.items = ke_alloc(count, sizeof(item)),
                        .nodes = ke_alloc(4 * (count / LEAF_SIZE + 1), sizeof(dbox)),
                        .count = count};
    for (int i = 0; i < count; i++) {
        tree.items[i] = (item){.box = boxes[i], .index = i};
    }
    build(&tree, 1, tree.items, count);
    return tree;
}

static void find(const ke_box_tree *tree, int node, const item *items, int count, const dbox *box,
                 ke_index_array *found) {
    if (!dbox_overlap(tree->nodes[node], *box)) {
        return;
    }
    if (count > LEAF_SIZE) {
        find(tree, 2 * node, items, count / 2, box, found);
        find(tree, 2 * node + 1, items + count / 2, count - count / 2, box, found);
        return;
    }
    for (int i = 0; i < count; i++) {
        if (dbox_overlap(items[i].box, *box)) {
            ke_array_push(found, items[i].index);
        }
    }
}

void ke_box_tree_find(const ke_box_tree *tree, dbox box, ke_index_array *found) {
    found->count = 0;
    if (tree->count > 0) {
        find(tree, 1, tree->items, tree->count, &box, found);
    }
    if (found->count > 1) {
        qsort(found->items, found->count, sizeof(int), descending);
    }
}

typedef struct search {
    const ke_box_tree *tree;
    dbox box;
    bool (*accept)(const void *context, int index);
    const void *context;
} search;

static bool any_around(const search *s, int node, const item *items, int count) {
    if (count == 0 || !dbox_holds(s->tree->nodes[node], s->box)) {
        return false;
    }
    if (count > LEAF_SIZE) {
        return any_around(s, 2 * node + 1, items + count / 2, count - count / 2) ||
               any_around(s, 2 * node, items, count / 2);
    }
    for (int i = count - 1; i >= 0; i--) {
        if (dbox_holds(items[i].box, s->box) && s->accept(s->context, items[i].index)) {
            return true;
        }
    }
    return false;
}

bool ke_box_tree_any_around(const ke_box_tree *tree, dbox box,
                            bool (*accept)(const void *context, int index), const void *context) {
    return any_around(&(search){tree, box, accept, context}, 1, tree->items, tree->count);
}

void ke_box_tree_free(ke_box_tree *tree) {
    free(tree->items);
    free(tree->nodes);
    *tree = (ke_box_tree){0};
}
