// Keeps a contact for every two bodies that may collide and whose padded bounds overlap.
#pragma once

#include "world/state.h"

static inline kp_tree *kp_tree_for(kp_world *world, kp_body_type type) {
    return type == KP_BODY_STATIC ? &world->static_tree : &world->moving_tree;
}

// Adding needs room in the tree, and pads the bounds afresh, which inserting does not. None of
// these does anything to a body with no shape.
void kp_insert_leaf(kp_world *world, int index);
void kp_add_leaf(kp_world *world, int index);
void kp_remove_leaf(kp_world *world, int index);
// Has the next step look for the body's pairs, though it has not moved.
void kp_seek_pairs(kp_world *world, int index);

// Pads an awake body's bounds for its next step. If they had to change it puts them in its leaf and
// returns that, and otherwise 0. Safe on any thread.
int kp_repad_leaf(kp_world *world, kp_body *body);
// Takes what that returned for each awake body, and brings the rest of the tree up to date.
void kp_move_leaves(kp_world *world, const int *leaves);

bool kp_find_pairs(kp_world *world);
