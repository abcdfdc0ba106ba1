#include "level/grid.h"

#include <karmic/engine/containers.h>

#define FINEST_CELL 128.0f // UU; each tier's cells are four times as wide as the last's
#define COST_OF_A_CELL 2   // to look up, in box tests
#define BUCKETS_AN_ENTRY 8 // at least, so that an empty cell is seldom mistaken for a full one

static float cell_width(int tier) {
    return FINEST_CELL * (float)(1 << (2 * tier));
}

static int32_t cell_of(float coordinate, int tier) {
    return (int32_t)floorf(kp_clamp(coordinate / cell_width(tier), -1e9f, 1e9f));
}

static ke_grid_entry **bucket_of(const ke_grid *grid, const int32_t cell[3], int tier) {
    uint64_t hash = (uint64_t)tier;
    for (int axis = 0; axis < 3; axis++) {
        hash = (hash + (uint32_t)cell[axis]) * 0x9e3779b97f4a7c15u;
    }
    return &grid->buckets[(hash >> 32) & (grid->bucket_count - 1)];
}

static void link_entry(ke_grid *grid, ke_grid_entry *entry) {
    entry->link = bucket_of(grid, entry->cell, entry->tier);
    entry->next = *entry->link;
    if (entry->next) {
        entry->next->link = &entry->next;
    }
    *entry->link = entry;
}

static void grow(ke_grid *grid) {
    free(grid->buckets);
    grid->bucket_count = grid->bucket_count ? grid->bucket_count * 4 : 64;
    grid->buckets = ke_alloc(grid->bucket_count, sizeof(ke_grid_entry *));
    for (int tier = 0; tier < KE_GRID_TIERS; tier++) {
        for (int i = 0; i < grid->tiers[tier].count; i++) {
            link_entry(grid, grid->tiers[tier].items[i]);
        }
    }
}

void ke_grid_free(ke_grid *grid) {
    free(grid->buckets);
    for (int tier = 0; tier < KE_GRID_TIERS; tier++) {
        ke_array_free(&grid->tiers[tier]);
    }
    *grid = (ke_grid){0};
}

void ke_grid_remove(ke_grid *grid, ke_grid_entry *entry) {
    if (!entry->link) {
        return;
    }
    *entry->link = entry->next;
    if (entry->next) {
        entry->next->link = entry->link;
    }
    entry->link = NULL;
    ke_grid_tier *tier = &grid->tiers[entry->tier];
    tier->items[entry->place] = tier->items[--tier->count];
    tier->items[entry->place]->place = entry->place;
    grid->count--;
}

void ke_grid_place(ke_grid *grid, ke_grid_entry *entry, kp_aabb box) {
    kp_vec3 size = kp_sub(box.max, box.min);
    float width = kp_max(size.x, kp_max(size.y, size.z));
    int tier = 0;
    while (tier < KE_GRID_TIERS - 1 && cell_width(tier) < width) {
        tier++;
    }
    int32_t cell[3] = {cell_of(box.min.x, tier), cell_of(box.min.y, tier),
                       cell_of(box.min.z, tier)};
    entry->box = box;
    if (entry->link && entry->tier == tier && memcmp(entry->cell, cell, sizeof cell) == 0) {
        return;
    }
    ke_grid_remove(grid, entry);
    if (++grid->count * BUCKETS_AN_ENTRY > grid->bucket_count) {
        grow(grid);
    }
    memcpy(entry->cell, cell, sizeof cell);
    entry->tier = tier;
    entry->place = grid->tiers[tier].count;
    ke_array_push(&grid->tiers[tier], entry);
    link_entry(grid, entry);
}

static void query_cell(const ke_grid *grid, const int32_t cell[3], int tier, kp_aabb box,
                       ke_grid_visitor *visit, void *context) {
    for (ke_grid_entry *entry = *bucket_of(grid, cell, tier); entry; entry = entry->next) {
        if (entry->tier == tier && memcmp(entry->cell, cell, sizeof entry->cell) == 0 &&
            ke_boxes_overlap(entry->box, box)) {
            visit(context, entry->owner);
        }
    }
}

static void query_tier(const ke_grid *grid, int tier, kp_aabb box, ke_grid_visitor *visit,
                       void *context) {
    // An entry is filed under its lowest corner, so it may reach in from the cell before.
    int32_t low[3] = {cell_of(box.min.x, tier) - 1, cell_of(box.min.y, tier) - 1,
                      cell_of(box.min.z, tier) - 1};
    int32_t high[3] = {cell_of(box.max.x, tier), cell_of(box.max.y, tier),
                       cell_of(box.max.z, tier)};
    double cells = (high[0] - low[0] + 1.0) * (high[1] - low[1] + 1.0) * (high[2] - low[2] + 1.0);
    const ke_grid_tier *entries = &grid->tiers[tier];
    // The last tier also holds the boxes that are too large for any cell.
    if (cells * COST_OF_A_CELL > entries->count || tier == KE_GRID_TIERS - 1) {
        for (int i = 0; i < entries->count; i++) {
            if (ke_boxes_overlap(entries->items[i]->box, box)) {
                visit(context, entries->items[i]->owner);
            }
        }
        return;
    }
    int32_t cell[3];
    for (cell[0] = low[0]; cell[0] <= high[0]; cell[0]++) {
        for (cell[1] = low[1]; cell[1] <= high[1]; cell[1]++) {
            for (cell[2] = low[2]; cell[2] <= high[2]; cell[2]++) {
                query_cell(grid, cell, tier, box, visit, context);
            }
        }
    }
}

void ke_grid_query(const ke_grid *grid, kp_aabb box, ke_grid_visitor *visit, void *context) {
    size_t left = grid->count;
    for (int tier = 0; left > 0; tier++) {
        if (grid->tiers[tier].count > 0) {
            left -= (size_t)grid->tiers[tier].count;
            query_tier(grid, tier, box, visit, context);
        }
    }
}
