#include "fixtures.h"

#include "support/check.h"

void add_triangle(soup *s, kp_vec3 a, kp_vec3 b, kp_vec3 c) {
    require(s->count + 3 <= SOUP_POINTS);
    const kp_vec3 corners[] = {a, b, c};
    for (int i = 0; i < 3; i++, s->count++) {
        s->points[s->count] = corners[i];
        s->indices[s->count] = (uint32_t)s->count;
    }
}

void add_quad(soup *s, kp_vec3 a, kp_vec3 b, kp_vec3 c, kp_vec3 d) {
    add_triangle(s, a, b, c);
    add_triangle(s, a, c, d);
}

static void add_rectangle(soup *s, kp_vec3 center, kp_vec3 u, kp_vec3 v) {
    add_quad(s, kp_sub(kp_sub(center, u), v), kp_sub(kp_add(center, u), v),
             kp_add(kp_add(center, u), v), kp_add(kp_sub(center, u), v));
}

void add_cuboid(soup *s, kp_vec3 center, kp_vec3 half) {
    const kp_vec3 axes[] = {{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}};
    for (int i = 0; i < 3; i++) {
        add_rectangle(s, kp_add(center, axes[i]), axes[(i + 1) % 3], axes[(i + 2) % 3]);
        add_rectangle(s, kp_sub(center, axes[i]), axes[(i + 2) % 3], axes[(i + 1) % 3]);
    }
}

void add_grid(soup *s, kp_vec3 center, float half, int cells) {
    float step = half / (float)cells;
    for (int row = 0; row < cells; row++) {
        for (int column = 0; column < cells; column++) {
            kp_vec3 offset = {(float)(2 * column + 1) * step - half,
                              (float)(2 * row + 1) * step - half, 0};
            add_rectangle(s, kp_add(center, offset), kp_v3(step, 0, 0), kp_v3(0, step, 0));
        }
    }
}

void add_ragged_floor(soup *s) {
    uint32_t seed = 7;
    for (int strip = 0; strip < 16; strip++) {
        float left = (float)strip - 8, right = left + (strip % 3 ? 1 : 0.9998f);
        float sliver = right - (strip % 2 ? 0.001f : 0.0001f);
        add_quad(s, kp_v3(sliver, -8, 0), kp_v3(right, -8, 0), kp_v3(right, 8, 0),
                 kp_v3(sliver, 8, 0));
        float near = -8;
        while (near < 8) {
            float far = kp_min(near + random_between(&seed, 0.2f, 3), 8);
            add_quad(s, kp_v3(left, near, 0), kp_v3(sliver, near, 0), kp_v3(sliver, far, 0),
                     kp_v3(left, far, 0));
            near = far;
        }
    }
}

void add_block_floor(soup *s) {
    for (int i = 0; i < 64; i++) {
        int row = i / 8;
        add_cuboid(s, kp_v3((float)(i % 8 * 2 - 7), (float)(row * 2 - 7), -0.5f),
                   kp_v3(1, 1, 0.5f));
    }
}

// Turns a stretch of an outline, given as radius and height, about Z.
static void add_band(soup *s, kp_vec3 low, kp_vec3 high, int around) {
    for (int i = 0; i < around; i++) {
        float step = 2 * KP_PI / (float)around;
        kp_quat from = kp_quat_from_turn(kp_v3(0, 0, step * (float)i));
        kp_quat to = kp_quat_from_turn(kp_v3(0, 0, step * (float)((i + 1) % around)));
        add_quad(s, kp_rotate(from, low), kp_rotate(to, low), kp_rotate(to, high),
                 kp_rotate(from, high));
    }
}

static kp_vec3 on_circle(kp_vec3 center, float radius, float angle) {
    return kp_add_scaled(center, kp_v3(kp_cos(angle), 0, kp_sin(angle)), radius);
}

void add_torus(soup *s, float major, float minor, int around, int across) {
    float step = 2 * KP_PI / (float)across;
    for (int i = 0; i < across; i++) {
        add_band(s, on_circle(kp_v3(major, 0, 0), minor, step * (float)i),
                 on_circle(kp_v3(major, 0, 0), minor, step * (float)((i + 1) % across)), around);
    }
}

void add_bowl(soup *s, float radius) {
    static const kp_vec3 outline[] = {
        {0, 0, 0}, {0.5f, 0, 0}, {0.8f, 0, 0.2f}, {0.95f, 0, 0.5f}, {1, 0, 0.8f}};
    for (int i = 0; i < 4; i++) {
        add_band(s, kp_scale(outline[i], radius), kp_scale(outline[i + 1], radius), 12);
    }
}

kp_shape_def soup_def(const soup *s, bool one_sided) {
    kp_shape_def def = kp_default_shape_def(KP_SHAPE_MESH);
    def.points = s->points;
    def.point_count = s->count;
    def.triangles = s->indices;
    def.triangle_count = s->count / 3;
    def.one_sided = one_sided;
    return def;
}
