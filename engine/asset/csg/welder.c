#include "asset/csg/welder.h"

// Cells are much wider than the tolerance, so most points need look in only one.
#define CELL_WIDTH 8.0

typedef struct cell {
    int64_t x, y, z;
} cell;

static cell cell_of(const ke_welder *welder, dvec point, double shift) {
    double scale = 1 / (CELL_WIDTH * welder->tolerance);
    return (cell){(int64_t)floor((point.x + shift) * scale + 0.5),
                  (int64_t)floor((point.y + shift) * scale + 0.5),
                  (int64_t)floor((point.z + shift) * scale + 0.5)};
}

static uint32_t first_slot(const ke_welder *welder, cell c) {
    uint64_t hash = (uint64_t)c.x;
    hash = (hash ^ (hash >> 29)) * 0x9E3779B97F4A7C15u + (uint64_t)c.y;
    hash = (hash ^ (hash >> 29)) * 0x9E3779B97F4A7C15u + (uint64_t)c.z;
    hash = (hash ^ (hash >> 29)) * 0x9E3779B97F4A7C15u;
    return (uint32_t)(hash >> 32) & (welder->slot_count - 1);
}

static void enter(ke_welder *welder, int index) {
    uint32_t slot = first_slot(welder, cell_of(welder, welder->points.items[index], 0));
    while (welder->slots[slot]) {
        slot = (slot + 1) & (welder->slot_count - 1);
    }
    welder->slots[slot] = index + 1;
}

static void make_room(ke_welder *welder) {
    if ((uint32_t)welder->points.count * 2 < welder->slot_count) {
        return;
    }
    free(welder->slots);
    welder->slot_count = welder->slot_count ? welder->slot_count * 4 : 64;
    welder->slots = ke_alloc(welder->slot_count, sizeof(int));
    for (int i = 0; i < welder->points.count; i++) {
        enter(welder, i);
    }
}

static void search_cell(const ke_welder *welder, cell c, dvec point, int *best, double *distance) {
    for (uint32_t slot = first_slot(welder, c); welder->slots[slot];
         slot = (slot + 1) & (welder->slot_count - 1)) {
        int index = welder->slots[slot] - 1;
        double d = ddistance(point, welder->points.items[index]);
        if (d < *distance || (d == *distance && index < *best)) {
            *best = index;
            *distance = d;
        }
    }
}

int ke_weld(ke_welder *welder, dvec point) {
    make_room(welder);
    cell low = cell_of(welder, point, -welder->tolerance);
    cell high = cell_of(welder, point, welder->tolerance);
    int best = -1;
    double distance = welder->tolerance;
    for (int64_t x = low.x; x <= high.x; x++) {
        for (int64_t y = low.y; y <= high.y; y++) {
            for (int64_t z = low.z; z <= high.z; z++) {
                search_cell(welder, (cell){x, y, z}, point, &best, &distance);
            }
        }
    }
    if (best < 0) {
        best = welder->points.count;
        ke_array_push(&welder->points, point);
        enter(welder, best);
    }
    return best;
}

dvec_array ke_welder_finish(ke_welder *welder) {
    dvec_array points = welder->points;
    free(welder->slots);
    *welder = (ke_welder){.tolerance = welder->tolerance};
    return points;
}
