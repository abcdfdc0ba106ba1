// A fixed tree of boxes with four children to a node. Its form depends only on the item count.
#pragma once

#include "geometry/frame.h"
#include "geometry/quad.h"

#include <karmic/physics/base.h>

typedef struct kp_bvh_node {
    kp_quad3 min, max;
    int32_t children[4]; // a later node, the complement of an item, or 0 for none
} kp_bvh_node;

// A box that travels. A visitor may reduce `margin` and `fraction` as it finds things.
typedef struct kp_region {
    kp_vec3 center, half, travel;
    float margin, fraction;
    bool nearest_first;
} kp_region;

static inline kp_region kp_region_of(kp_aabb box, float margin) {
    return (kp_region){kp_aabb_center(box), kp_aabb_half_extents(box), {0, 0, 0}, margin, 1, false};
}

// Returns false to end the search.
typedef bool kp_item_fn(void *context, int item);

int kp_bvh_node_count(int items);
// `nodes` starts cleared. False when memory has run out.
bool kp_bvh_build(const kp_allocator *allocator, const kp_aabb *boxes, int items,
                  kp_bvh_node *nodes);
bool kp_bvh_is_sound(const kp_bvh_node *nodes, int items);
// False if the visitor ended the search.
bool kp_bvh_visit(const kp_bvh_node *nodes, const kp_region *region, kp_item_fn *visit,
                  void *context);
