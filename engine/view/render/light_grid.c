#include "render/light_grid.h"

#include <stdlib.h>
#include <string.h>

static const float finest_cell = 32;
static const float most_cells = 400000;

// The bits of `blocked` after the three axes'.
enum {
    BEHIND_WALL = 8,
    BEFORE_WALL = 16,
};

static float along(kp_vec3 v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static int stride(const kv_light_grid *grid, int axis) {
    return axis == 0 ? 1 : axis == 1 ? grid->size[0] : grid->size[0] * grid->size[1];
}

static kp_vec3 in_cells(const kv_light_grid *grid, kp_vec3 point) {
    return kp_scale(kp_sub(point, grid->origin), 1 / grid->cell_size);
}

static kp_aabb around(kp_vec3 center, float reach) {
    kp_vec3 half = {reach, reach, reach};
    return (kp_aabb){kp_sub(center, half), kp_add(center, half)};
}

static bool overlap(kp_aabb a, kp_aabb b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y &&
           a.min.z <= b.max.z && b.min.z <= a.max.z;
}

void kv_light_grid_set_walls(kv_light_grid *grid, kv_triangles walls) {
    grid->walls.count = 0;
    grid->walls_changed = true;
    for (int i = 0; i + 2 < walls.index_count; i += 3) {
        kp_vec3 a = walls.vertices[walls.indices[i]].position;
        kp_vec3 b = walls.vertices[walls.indices[i + 1]].position;
        kp_vec3 c = walls.vertices[walls.indices[i + 2]].position;
        kv_wall wall = {{a, b, c},
                        walls.vertices[walls.indices[i]].normal,
                        {kp_vmin(a, kp_vmin(b, c)), kp_vmax(a, kp_vmax(b, c))}};
        ke_array_push(&grid->walls, wall);
    }
}

// Marks where a wall crosses the rows of cells that run along one axis.
static void block_rows(kv_light_grid *grid, const kv_wall *wall, int axis) {
    int u = (axis + 1) % 3, v = (axis + 2) % 3;
    kp_vec3 p[3];
    for (int i = 0; i < 3; i++) {
        kp_vec3 corner = in_cells(grid, wall->corners[i]);
        p[i] = kp_v3(along(corner, u), along(corner, v), along(corner, axis));
    }
    kp_vec3 b = kp_sub(p[1], p[0]), c = kp_sub(p[2], p[0]);
    float area = b.x * c.y - b.y * c.x;
    if (fabsf(area) < 1e-6f) {
        return;
    }
    kp_vec3 top = {(float)grid->size[u], (float)grid->size[v], 0};
    kp_vec3 low = kp_vmin(kp_vmax(kp_vmin(p[0], kp_vmin(p[1], p[2])), kp_v3(0, 0, 0)), top);
    kp_vec3 high = kp_vmin(kp_vmax(p[0], kp_vmax(p[1], p[2])), kp_sub(top, kp_v3(1, 1, 0)));
    for (int j = (int)ceilf(low.y); (float)j <= high.y; j++) {
        for (int i = (int)ceilf(low.x); (float)i <= high.x; i++) {
            float x = (float)i - p[0].x, y = (float)j - p[0].y;
            float s = (x * c.y - y * c.x) / area, t = (b.x * y - b.y * x) / area;
            float depth = p[0].z + s * b.z + t * c.z;
            if (s >= -1e-4f && t >= -1e-4f && s + t <= 1.0001f && depth >= 0 &&
                depth < (float)grid->size[axis] - 1) {
                uint8_t *cell = grid->blocked + i * stride(grid, u) + j * stride(grid, v) +
                                (int)depth * stride(grid, axis);
                bool faces_next = along(wall->normal, axis) > 0;
                cell[0] |= (uint8_t)(1 << axis | (faces_next ? BEHIND_WALL : BEFORE_WALL));
                cell[stride(grid, axis)] |= faces_next ? BEFORE_WALL : BEHIND_WALL;
            }
        }
    }
}

static bool crosses(const kv_wall *wall, kp_vec3 from, kp_vec3 to) {
    kp_vec3 path = kp_sub(to, from), start = kp_sub(from, wall->corners[0]);
    kp_vec3 b = kp_sub(wall->corners[1], wall->corners[0]);
    kp_vec3 c = kp_sub(wall->corners[2], wall->corners[0]);
    float volume = kp_dot(path, kp_cross(c, b));
    if (fabsf(volume) < 1e-6f) {
        return false;
    }
    float s = kp_dot(start, kp_cross(path, c)) / volume;
    float t = kp_dot(path, kp_cross(start, b)) / volume;
    float reached = kp_dot(c, kp_cross(start, b)) / volume;
    return s >= 0 && t >= 0 && s + t <= 1 && reached > 1e-3f && reached <= 1;
}

// Bit N: a wall hides the lamp from corner N of the eight cells around it.
static unsigned hidden_corners(const kv_light_grid *grid, kp_vec3 lamp, const int first[3]) {
    unsigned hidden = 0;
    kp_aabb near = around(lamp, grid->cell_size);
    for (int i = 0; i < grid->walls.count; i++) {
        const kv_wall *wall = &grid->walls.items[i];
        for (int n = 0; n < 8 && overlap(near, wall->bounds); n++) {
            kp_vec3 corner = {(float)(first[0] + (n & 1)), (float)(first[1] + (n >> 1 & 1)),
                              (float)(first[2] + (n >> 2))};
            if (crosses(wall, lamp, kp_add_scaled(grid->origin, corner, grid->cell_size))) {
                hidden |= 1u << n;
            }
        }
    }
    return hidden;
}

// One eighth of the space around a lamp, walked outward from the cell nearest to it.
typedef struct octant {
    kv_light_grid *grid;
    kp_vec3 color; // negative to take a lamp out again
    float weight, reach;
    int first_cell;
    int steps[3];  // from a cell's index to the next one out
    int counts[3]; // cells to the edge of the lamp's reach, or of the grid
    float offsets[3];
    kp_vec3 toward_lamp; // signs
} octant;

// A cell sees the lamp as well as its neighbours on the lamp's side do, if no wall is between.
static float visibility(const octant *o, int cell, const int place[3], const float apart[3]) {
    float seen = 0, total = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (place[axis] > 0) {
            int inner = cell - o->steps[axis];
            bool open = !(o->grid->blocked[inner < cell ? inner : cell] >> axis & 1);
            seen += open ? apart[axis] * o->grid->visible[inner] : 0;
            total += apart[axis];
        }
    }
    return total > 0 ? seen / total : 1;
}

static void shine_along_row(const octant *o, int y, int z) {
    float apart[3] = {0, o->offsets[1] + (float)y, o->offsets[2] + (float)z};
    int cell = o->first_cell + y * o->steps[1] + z * o->steps[2];
    for (int x = 0; x < o->counts[0]; x++, cell += o->steps[0]) {
        apart[0] = o->offsets[0] + (float)x;
        kp_vec3 away = {apart[0], apart[1], apart[2]};
        float distance = kp_length(away), out = distance / o->reach;
        if (out >= 1) {
            return;
        }
        float seen = visibility(o, cell, (int[]){x, y, z}, apart);
        o->grid->visible[cell] = seen;
        if (seen > 1e-3f) {
            float strength = seen * (1 - out * out * (3 - 2 * out));
            kv_light_cell *lit = &o->grid->cells[cell];
            lit->color = kp_add_scaled(lit->color, o->color, strength);
            lit->direction = kp_add_scaled(lit->direction, kp_mul(away, o->toward_lamp),
                                           strength * o->weight / (distance + 1e-3f));
        }
    }
}

static void shine(kv_light_grid *grid, kv_light light, float sign) {
    kp_vec3 at = in_cells(grid, light.position);
    int first[3] = {(int)at.x, (int)at.y, (int)at.z};
    unsigned hidden = hidden_corners(grid, light.position, first);
    octant o = {.grid = grid, .color = kp_scale(light.color, sign)};
    o.weight = o.color.x + o.color.y + o.color.z;
    o.reach = light.radius / grid->cell_size;
    for (int n = 0; n < 8; n++) {
        o.first_cell = 0;
        o.toward_lamp = kp_v3(n & 1 ? -1 : 1, n & 2 ? -1 : 1, n & 4 ? -1 : 1);
        for (int axis = 0; axis < 3; axis++) {
            int upward = n >> axis & 1, start = first[axis] + upward;
            o.first_cell += start * stride(grid, axis);
            o.steps[axis] = upward ? stride(grid, axis) : -stride(grid, axis);
            o.offsets[axis] = fabsf((float)start - along(at, axis));
            int to_edge = upward ? grid->size[axis] - start : start + 1;
            o.counts[axis] = (int)kp_min((float)to_edge, o.reach + 1);
        }
        for (int z = 0; z < o.counts[2] && !(hidden >> n & 1); z++) {
            for (int y = 0; y < o.counts[1]; y++) {
                shine_along_row(&o, y, z);
            }
        }
    }
}

static void free_cells(kv_light_grid *grid) {
    free(grid->cells);
    free(grid->blocked);
    free(grid->visible);
    free(grid->texels);
    *grid = (kv_light_grid){.walls = grid->walls, .lights = grid->lights};
}

// All that the lamps can light: their reach, but not far beyond the walls and the lamps themselves.
static kp_aabb lit_space(const kv_light_grid *grid, const kv_light *lights, int count) {
    kp_aabb reach = around(lights[0].position, 0), things = reach;
    for (int i = 0; i < count; i++) {
        kp_aabb lit = around(lights[i].position, lights[i].radius);
        kp_aabb near = around(lights[i].position, 256);
        reach = (kp_aabb){kp_vmin(reach.min, lit.min), kp_vmax(reach.max, lit.max)};
        things = (kp_aabb){kp_vmin(things.min, near.min), kp_vmax(things.max, near.max)};
    }
    for (int i = 0; i < grid->walls.count; i++) {
        kp_aabb wall = grid->walls.items[i].bounds;
        things = (kp_aabb){kp_vmin(things.min, wall.min), kp_vmax(things.max, wall.max)};
    }
    if (grid->walls.count == 0) {
        return reach;
    }
    return (kp_aabb){kp_vmax(reach.min, things.min), kp_vmin(reach.max, things.max)};
}

static bool lay_out(kv_light_grid *grid, kp_aabb space) {
    enum {
        MARGIN = 2,
        LONGEST_SIDE = 250, // OpenGL promises 256
    };
    kp_vec3 extent = kp_sub(space.max, space.min);
    float longest = kp_max(extent.x, kp_max(extent.y, extent.z));
    grid->cell_size = kp_max(kp_max(finest_cell, longest / LONGEST_SIDE),
                             cbrtf(extent.x * extent.y * extent.z / most_cells));
    // An odd fraction keeps the cells' centres off the round coordinates where walls stand.
    grid->origin = around(space.min, grid->cell_size * (MARGIN - 0.437f)).min;
    for (int axis = 0; axis < 3; axis++) {
        grid->size[axis] = (int)(along(extent, axis) / grid->cell_size) + 2 * MARGIN + 1;
    }
    size_t count = (size_t)kv_light_grid_cell_count(grid);
    grid->cells = calloc(count, sizeof *grid->cells);
    grid->blocked = calloc(count, 1);
    grid->visible = calloc(count, sizeof *grid->visible);
    grid->texels = calloc(count, 8);
    if (!grid->cells || !grid->blocked || !grid->visible || !grid->texels) {
        free_cells(grid);
        return false;
    }
    for (int i = 0; i < grid->walls.count * 3; i++) {
        block_rows(grid, &grid->walls.items[i / 3], i % 3);
    }
    return true;
}

static uint8_t to_byte(float unit) {
    return (uint8_t)(kp_clamp(unit, 0, 1) * 255 + 0.5f);
}

// Colours are stored as square roots, to spend the bits on the dark end. mesh.frag undoes this.
static void encode(kv_light_grid *grid) {
    int count = kv_light_grid_cell_count(grid);
    for (int i = 0; i < count; i++) {
        kv_light_cell cell = grid->cells[i];
        float weight = cell.color.x + cell.color.y + cell.color.z;
        // Light that has got inside a wall must not bleed out at its corners.
        bool buried = (grid->blocked[i] & (BEHIND_WALL | BEFORE_WALL)) == BEHIND_WALL;
        bool reached = weight > 1e-4f && !buried;
        // Crowded lamps are held back as a whole, which keeps their hue.
        float held = 1 / (1 + weight / 9);
        uint8_t *color = grid->texels + 4 * i, *direction = color + 4 * count;
        for (int k = 0; k < 3; k++) {
            color[k] = reached ? to_byte(sqrtf(kp_max(along(cell.color, k) * held, 0)) / 2) : 0;
            direction[k] = reached ? to_byte(along(cell.direction, k) / weight / 2 + 0.5f) : 128;
        }
        color[3] = reached ? 255 : 0;
    }
}

static bool same_light(kv_light a, kv_light b) {
    return kp_distance(a.position, b.position) == 0 && kp_distance(a.color, b.color) == 0 &&
           a.radius == b.radius;
}

// Whether the cells span a space, with one to spare on every side.
static bool spans(const kv_light_grid *grid, kp_aabb space) {
    kp_vec3 low = in_cells(grid, space.min), high = in_cells(grid, space.max);
    for (int axis = 0; axis < 3; axis++) {
        if (along(low, axis) < 1 || along(high, axis) > (float)grid->size[axis] - 2) {
            return false;
        }
    }
    return true;
}

bool kv_light_grid_update(kv_light_grid *grid, const kv_light *lights, int count) {
    int changes = abs(count - grid->lights.count);
    for (int i = 0; i < count && i < grid->lights.count; i++) {
        changes += !same_light(lights[i], grid->lights.items[i]);
    }
    if (changes == 0 && !grid->walls_changed) {
        return false;
    }
    if (count == 0) {
        free_cells(grid);
        grid->lights.count = 0;
        return true;
    }
    ke_array_reserve(&grid->lights, count);
    kp_aabb space = lit_space(grid, lights, count);
    bool anew = !grid->cells || grid->walls_changed || changes > count / 2 || !spans(grid, space);
    if (anew) {
        free_cells(grid);
        grid->lights.count = 0;
        if (!lay_out(grid, space)) {
            return true;
        }
    }
    for (int i = 0; i < count || i < grid->lights.count; i++) {
        bool was = i < grid->lights.count, is = i < count;
        if (was && is && same_light(lights[i], grid->lights.items[i])) {
            continue;
        }
        if (was) {
            shine(grid, grid->lights.items[i], -1);
        }
        if (is) {
            shine(grid, lights[i], 1);
        }
    }
    memcpy(grid->lights.items, lights, (size_t)count * sizeof *lights);
    grid->lights.count = count;
    encode(grid);
    return true;
}

void kv_light_grid_free(kv_light_grid *grid) {
    free_cells(grid);
    free(grid->walls.items);
    free(grid->lights.items);
}
