// The light of any number of lamps, gathered in a grid of cells so that a pixel pays for two
// texture reads however many there are. Walls cast soft shadows in it. No OpenGL here.
#pragma once

#include "support.h"

#include <karmic/view/renderer.h>

typedef struct kv_light_cell {
    kp_vec3 color;
    kp_vec3 direction; // toward the lamps, weighted by their brightness here
} kv_light_cell;

typedef struct kv_wall {
    kp_vec3 corners[3], normal;
    kp_aabb bounds;
} kv_wall;

typedef struct kv_light_grid {
    KE_ARRAY(kv_wall) walls;
    KE_ARRAY(kv_light) lights; // those that the cells hold
    bool walls_changed;

    kp_vec3 origin; // the centre of the first cell
    float cell_size;
    int size[3];
    kv_light_cell *cells;
    uint8_t *blocked; // bit N: a wall lies between this cell and the next along axis N
    float *visible;   // scratch
    uint8_t *texels;  // RGBA colours, then RGBA directions
} kv_light_grid;

void kv_light_grid_set_walls(kv_light_grid *grid, kv_triangles walls);
// Brings the cells and texels up to date, and says whether they changed. With no lights, or no
// memory, `cells` is NULL.
bool kv_light_grid_update(kv_light_grid *grid, const kv_light *lights, int count);
void kv_light_grid_free(kv_light_grid *grid);

static inline int kv_light_grid_cell_count(const kv_light_grid *grid) {
    return grid->size[0] * grid->size[1] * grid->size[2];
}
