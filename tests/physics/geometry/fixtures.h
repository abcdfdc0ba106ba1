// Meshes that the tests share.
#pragma once

#include <karmic/physics/shape.h>

enum {
    SOUP_POINTS = 4096
};

// Triangles that share no points, as a level's often do not.
typedef struct soup {
    kp_vec3 points[SOUP_POINTS];
    uint32_t indices[SOUP_POINTS];
    int count;
} soup;

void add_triangle(soup *s, kp_vec3 a, kp_vec3 b, kp_vec3 c);
// Anticlockwise about the front.
void add_quad(soup *s, kp_vec3 a, kp_vec3 b, kp_vec3 c, kp_vec3 d);
void add_cuboid(soup *s, kp_vec3 center, kp_vec3 half);
// A square in the XY plane, of square cells.
void add_grid(soup *s, kp_vec3 center, float half, int cells);
// A flat floor from -8 to 8, cut as CSG would: T-junctions, slivers and hairline cracks.
void add_ragged_floor(soup *s);
// A floor from -8 to 8, of flush blocks that keep their sides.
void add_block_floor(soup *s);
// A ring about Z.
void add_torus(soup *s, float major, float minor, int around, int across);
// An open bowl with a flat foot at Z = 0. It faces outward.
void add_bowl(soup *s, float radius);

kp_shape_def soup_def(const soup *s, bool one_sided);
