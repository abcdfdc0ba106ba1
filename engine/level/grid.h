// A spatial index of boxes of any size: each lies in one cell of the finest of a series of grids
// whose cells are at least as large as it is. Entries belong to the caller and must not move in
// memory while they are in the grid.
#pragma once

#include <karmic/engine/class.h>

enum {
    KE_GRID_TIERS = 12
};

typedef struct ke_grid_entry {
    kp_aabb box;
    void *owner;
    // The rest belongs to the grid.
    int32_t cell[3], tier;
    int place; // in its tier
    struct ke_grid_entry *next, **link;
} ke_grid_entry;

typedef KE_ARRAY(ke_grid_entry *) ke_grid_tier;

// All zero is an empty grid.
typedef struct ke_grid {
    ke_grid_entry **buckets;
    size_t bucket_count, count;
    ke_grid_tier tiers[KE_GRID_TIERS];
} ke_grid;

static inline bool ke_boxes_overlap(kp_aabb a, kp_aabb b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y &&
           a.min.z <= b.max.z && b.min.z <= a.max.z;
}

typedef void ke_grid_visitor(void *context, void *owner);

void ke_grid_free(ke_grid *grid);
// Adds the entry, or moves one that is there already.
void ke_grid_place(ke_grid *grid, ke_grid_entry *entry, kp_aabb box);
// Does nothing for an entry that is in no grid.
void ke_grid_remove(ke_grid *grid, ke_grid_entry *entry);
// Visits, in no particular order, the owner of every box that overlaps this one.
void ke_grid_query(const ke_grid *grid, kp_aabb box, ke_grid_visitor *visit, void *context);
