// A tree of boxes that can be added, moved and removed. Its form depends on its history, so
// nothing that must repeat may depend on the order in which it is walked.
#pragma once

#include "core/aabb.h"
#include "core/memory.h"

#include <karmic/physics/body.h>

// No walk goes deeper than this.
enum {
    KP_TREE_DEPTH = 128
};

typedef struct kp_tree_node {
    kp_aabb box;
    int children[2]; // 0 in a leaf: node 0 is never used
    int parent;
    int item;
    int height;
    kp_filter filter; // all the bits of the leaves below
    bool moved;       // a leaf here or below has moved since kp_tree_settle
    bool stale;       // or has done so since this node was built
} kp_tree_node;

typedef struct kp_tree_item {
    kp_vec3 center;
    int node;
} kp_tree_item;

typedef struct kp_tree {
    KP_ARRAY(kp_tree_node) nodes;
    KP_ARRAY(kp_tree_item) scratch;
    int root, free_list, leaf_count;
} kp_tree;

// Makes room for one more leaf. Nothing else here allocates.
bool kp_tree_reserve(const kp_allocator *allocator, kp_tree *tree);
void kp_tree_release(const kp_allocator *allocator, kp_tree *tree);

// Returns the leaf, which counts as moved.
int kp_tree_insert(kp_tree *tree, kp_aabb box, kp_filter filter, int item);
void kp_tree_remove(kp_tree *tree, int leaf);
// The boxes above the leaf are wrong until kp_tree_refit.
void kp_tree_move(kp_tree *tree, int leaf, kp_aabb box);
// The same, for a leaf whose box has already been set.
void kp_tree_mark(kp_tree *tree, int leaf);
void kp_tree_refit(kp_tree *tree);
// Builds the stale part afresh.
void kp_tree_rebuild(kp_tree *tree);
void kp_tree_settle(kp_tree *tree);
// The first rule that a refitted tree breaks, or NULL.
const char *kp_validate_tree(const kp_tree *tree);

// Returns the fraction of the travel that is still of interest.
typedef float kp_tree_visit_fn(void *context, int item);
// Visits the leaves that the box meets within `fraction` of its travel, and returns what is left.
float kp_tree_sweep(const kp_tree *tree, kp_aabb box, kp_vec3 travel, float fraction,
                    kp_tree_visit_fn *visit, void *context);
