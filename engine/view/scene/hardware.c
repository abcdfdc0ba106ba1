#include "scene/hardware.h"

#include <stdlib.h>

enum {
    TUBE_SIDES = 6,
    ROUND_SIDES = 16,
};

static const kv_color white = {255, 255, 255, 255};

static void make_room(kv_tubes *tubes, int rings, int sides) {
    ke_array_reserve(&tubes->vertices, tubes->vertices.count + rings * sides);
    ke_array_reserve(&tubes->indices, tubes->indices.count + 6 * rings * sides);
}

// Skins the last rings of vertices.
static void join_rings(kv_tubes *tubes, int rings, int sides) {
    int first = tubes->vertices.count - rings * sides;
    for (int i = 0; i < (rings - 1) * sides; i++) {
        int a = first + i, b = a - i % sides + (i + 1) % sides;
        const int corners[6] = {a, b, a + sides, b, b + sides, a + sides};
        for (int k = 0; k < 6; k++) {
            tubes->indices.items[tubes->indices.count++] = (uint32_t)corners[k];
        }
    }
}

static kv_mesh_id upload(kv_renderer *renderer, kv_tubes *tubes) {
    kv_triangles triangles = {tubes->vertices.items, tubes->indices.items, tubes->vertices.count,
                              tubes->indices.count};
    tubes->vertices.count = tubes->indices.count = 0;
    return kv_add_mesh(renderer, triangles);
}

// A point of an outline to be turned about Z, and the angle of its normal above the level.
typedef struct profile_point {
    float radius, height, tilt;
} profile_point;

static kv_mesh_id lathe(kv_renderer *renderer, const profile_point *profile, int count) {
    kv_tubes made = {0};
    make_room(&made, count, ROUND_SIDES);
    for (int i = 0; i < count * ROUND_SIDES; i++) {
        profile_point p = profile[i / ROUND_SIDES];
        float angle = 2 * KP_PI * (float)(i % ROUND_SIDES) / ROUND_SIDES;
        float x = cosf(angle), y = sinf(angle), level = cosf(p.tilt);
        made.vertices.items[made.vertices.count++] =
            (kv_vertex){{x * p.radius, y * p.radius, p.height},
                        {x * level, y * level, sinf(p.tilt)},
                        0,
                        0,
                        white};
    }
    join_rings(&made, count, ROUND_SIDES);
    kv_mesh_id mesh = upload(renderer, &made);
    free(made.vertices.items);
    free(made.indices.items);
    return mesh;
}

void kv_draw_drum(kv_hardware *hardware, kp_pose pose, float radius, float length, kv_color color,
                  kv_surface surface) {
    if (!hardware->cylinder.value) {
        const float up = KP_PI / 2;
        const profile_point profile[] = {{0, -1, -up}, {1, -1, -up}, {1, -1, 0},
                                         {1, 1, 0},    {1, 1, up},   {0, 1, up}};
        hardware->cylinder = lathe(hardware->renderer, profile, 6);
    }
    kv_draw_mesh(hardware->renderer, &(kv_instance){.mesh = hardware->cylinder,
                                                    .pose = pose,
                                                    .scale = {radius, radius, length / 2},
                                                    .color = color,
                                                    .surface = surface,
                                                    .movable = true});
}

void kv_draw_rod(kv_hardware *hardware, kp_vec3 from, kp_vec3 to, float radius, kv_color color) {
    float length = kp_distance(from, to);
    if (length > 0.01f) {
        kp_vec3 z = kp_normalize(kp_sub(to, from)), x = kp_perpendicular(z);
        kp_pose pose = {kp_lerp(from, to, 0.5f), kp_quat_from_axes(x, kp_cross(z, x))};
        kv_draw_drum(hardware, pose, radius, length, color, KV_SURFACE_METAL);
    }
}

void kv_draw_ball(kv_hardware *hardware, kp_vec3 center, float radius, kv_color color) {
    if (!hardware->sphere.value) {
        profile_point profile[ROUND_SIDES / 2 + 1];
        for (int i = 0; i <= ROUND_SIDES / 2; i++) {
            float tilt = KP_PI * (2 * (float)i / ROUND_SIDES - 0.5f);
            profile[i] = (profile_point){cosf(tilt), sinf(tilt), tilt};
        }
        hardware->sphere = lathe(hardware->renderer, profile, ROUND_SIDES / 2 + 1);
    }
    kv_draw_mesh(hardware->renderer, &(kv_instance){.mesh = hardware->sphere,
                                                    .pose = kp_pose_at(center),
                                                    .scale = {radius, radius, radius},
                                                    .color = color,
                                                    .surface = KV_SURFACE_METAL,
                                                    .movable = true});
}

void kv_add_tube(kv_tubes *tubes, const kp_vec3 *points, int count, float radius, kv_color color) {
    // One unsound point would cost the whole frame's mesh.
    bool sound = isfinite(radius);
    for (int i = 0; i < count; i++) {
        sound &= kp_is_finite(points[i]);
    }
    if (!sound) {
        return;
    }
    make_room(tubes, count, TUBE_SIDES);
    kp_vec3 across = {0};
    for (int i = 0; i < count; i++) {
        kp_vec3 along = kp_normalize(kp_sub(points[i + (i + 1 < count)], points[i - (i > 0)]));
        across = kv_carry_across(across, along);
        kp_vec3 aside = kp_cross(along, across);
        for (int k = 0; k < TUBE_SIDES; k++) {
            float angle = 2 * KP_PI * (float)k / TUBE_SIDES;
            kp_vec3 out = kp_add_scaled(kp_scale(across, cosf(angle)), aside, sinf(angle));
            tubes->vertices.items[tubes->vertices.count++] =
                (kv_vertex){kp_add_scaled(points[i], out, radius), out, 0, 0, color};
        }
    }
    join_rings(tubes, count, TUBE_SIDES);
}

static void draw_tubes(kv_renderer *renderer, kv_tubes *tubes, kv_surface surface) {
    kv_remove_mesh(renderer, tubes->mesh);
    tubes->mesh = upload(renderer, tubes);
    kv_draw_mesh(renderer, &(kv_instance){.mesh = tubes->mesh,
                                          .pose = kp_pose_identity(),
                                          .scale = {1, 1, 1},
                                          .color = white,
                                          .surface = surface,
                                          .movable = true});
}

void kv_finish_hardware(kv_hardware *hardware) {
    draw_tubes(hardware->renderer, &hardware->wires, KV_SURFACE_METAL);
    draw_tubes(hardware->renderer, &hardware->cords, KV_SURFACE_PLAIN);
}

static void free_tubes(kv_renderer *renderer, const kv_tubes *tubes) {
    kv_remove_mesh(renderer, tubes->mesh);
    free(tubes->vertices.items);
    free(tubes->indices.items);
}

void kv_free_hardware(kv_hardware *hardware) {
    kv_remove_mesh(hardware->renderer, hardware->cylinder);
    kv_remove_mesh(hardware->renderer, hardware->sphere);
    free_tubes(hardware->renderer, &hardware->wires);
    free_tubes(hardware->renderer, &hardware->cords);
}
