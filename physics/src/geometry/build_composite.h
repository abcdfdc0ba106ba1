// The steps that meshes, height fields and compounds have in common.
#pragma once

#include "geometry/build.h"

// NULL when memory has run out.
kp_composite *kp_new_composite(const kp_allocator *allocator, kp_shape_type type, size_t size,
                               int items);

typedef kp_aabb kp_item_bounds_fn(const kp_composite *composite, int item);

// Builds the tree and the bounds once the items are in place, and releases the shape on failure.
kp_result kp_index_composite(const kp_allocator *allocator, kp_composite *composite,
                             kp_item_bounds_fn *item_bounds);
// Sets the core, and the reach from it.
void kp_set_core(kp_composite *composite, kp_vec3 center, float radius);
