// Finds which of a fixed set of boxes overlap another.
#pragma once

#include "asset/csg/dvec.h"

typedef struct ke_box_tree {
    struct ke_box_item *items;
    dbox *nodes; // a heap: the children of n are 2n and 2n + 1, and each has half of its items
    int count;
} ke_box_tree;

ke_box_tree ke_box_tree_build(const dbox *boxes, int count);
// Replaces `found` with the indices of the boxes that overlap `box`, from the highest down.
void ke_box_tree_find(const ke_box_tree *tree, dbox box, ke_index_array *found);
// Whether `accept` is true of the index of any box that holds all of `box`. Of boxes that are alike
// it tries the highest first.
bool ke_box_tree_any_around(const ke_box_tree *tree, dbox box,
                            bool (*accept)(const void *context, int index), const void *context);
void ke_box_tree_free(ke_box_tree *tree);
