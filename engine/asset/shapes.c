#include "asset/shapes.h"

#include "asset/mesh_builder.h"

#include <karmic/engine/text.h>

#define RADIUS 50.0f
enum {
    SIDES = 32,
    QUARTER = SIDES / 4
};

// A point of the outline that is swept round Z.
typedef struct profile_point {
    float radius, z;
    float normal_out, normal_up;
    float v;
} profile_point;

static void add_square(ke_mesh_builder *builder, kp_vec3 normal, kp_vec3 across, float height) {
    kp_vec3 along = kp_cross(normal, across);
    uint32_t first = builder->vertices.count;
    for (int i = 0; i < 4; i++) {
        float u = i == 1 || i == 2 ? 1 : 0, v = i >= 2 ? 1 : 0;
        kp_vec3 point = kp_add_scaled(kp_scale(normal, height), across, (2 * u - 1) * RADIUS);
        ke_builder_vertex(builder, kp_add_scaled(point, along, (2 * v - 1) * RADIUS), normal, u, v);
    }
    ke_builder_draw(builder, first, first + 1, first + 2);
    ke_builder_draw(builder, first, first + 2, first + 3);
}

static void add_box(ke_mesh_builder *builder) {
    const kp_vec3 sides[] = {{1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}};
    for (int i = 0; i < 4; i++) {
        add_square(builder, sides[i], sides[(i + 3) % 4], RADIUS);
    }
    add_square(builder, kp_v3(0, 0, 1), kp_v3(0, 1, 0), RADIUS);
    add_square(builder, kp_v3(0, 0, -1), kp_v3(0, 1, 0), RADIUS);
}

static void add_plane(ke_mesh_builder *builder) {
    add_square(builder, kp_v3(0, 0, 1), kp_v3(0, 1, 0), 0);
    add_square(builder, kp_v3(0, 0, -1), kp_v3(0, -1, 0), 0);
}

// Exact at each quarter turn, so that seams close and the bounds are whole numbers.
static float sine_of_step(int step) {
    int within = step % (2 * QUARTER), from_zero = within > QUARTER ? 2 * QUARTER - within : within;
    float sine = from_zero == QUARTER ? 1 : kp_sin(2 * KP_PI * (float)from_zero / SIDES);
    return step % SIDES < 2 * QUARTER ? sine : -sine;
}

// The profile runs from the top down.
static void sweep(ke_mesh_builder *builder, const profile_point *profile, int count) {
    for (int row = 0; row < count; row++) {
        profile_point p = profile[row];
        for (int side = 0; side <= SIDES; side++) {
            float x = sine_of_step(side + QUARTER), y = sine_of_step(side);
            uint32_t here =
                ke_builder_vertex(builder, kp_v3(x * p.radius, y * p.radius, p.z),
                                  kp_v3(x * p.normal_out, y * p.normal_out, p.normal_up),
                                  1 - (float)side / SIDES, p.v);
            uint32_t above = here - (SIDES + 1);
            if (row > 0 && side > 0 && p.radius > 0) {
                ke_builder_draw(builder, above - 1, here - 1, here);
            }
            if (row > 0 && side > 0 && profile[row - 1].radius > 0) {
                ke_builder_draw(builder, above - 1, here, above);
            }
        }
    }
}

// Two half spheres whose centres are `half_length` above and below the origin.
static void add_round(ke_mesh_builder *builder, float half_length) {
    profile_point profile[2 * QUARTER + 2];
    int count = 0;
    for (int half = 0; half < 2; half++) {
        int first = half == 1 && half_length == 0 ? 1 : 0;
        for (int step = half * QUARTER + first; step <= (half + 1) * QUARTER; step++) {
            float out = fabsf(sine_of_step(step)), up = sine_of_step(step + QUARTER);
            float z = up * RADIUS + (half ? -half_length : half_length);
            float way_down =
                (float)step / SIDES * 2 * KP_PI * RADIUS + (float)half * 2 * half_length;
            profile[count++] = (profile_point){out * RADIUS, z, out, up,
                                               way_down / (KP_PI * RADIUS + 2 * half_length)};
        }
    }
    sweep(builder, profile, count);
}

static void add_sphere(ke_mesh_builder *builder) {
    add_round(builder, 0);
}

static void add_capsule(ke_mesh_builder *builder) {
    add_round(builder, RADIUS);
}

static void add_cylinder(ke_mesh_builder *builder) {
    static const profile_point bands[3][2] = {
        {{0, RADIUS, 0, 1, 0}, {RADIUS, RADIUS, 0, 1, 0}},
        {{RADIUS, RADIUS, 1, 0, 0}, {RADIUS, -RADIUS, 1, 0, 1}},
        {{RADIUS, -RADIUS, 0, -1, 1}, {0, -RADIUS, 0, -1, 1}},
    };
    for (int i = 0; i < 3; i++) {
        sweep(builder, bands[i], 2);
    }
    for (int i = 0; i < builder->vertices.count; i++) {
        ke_mesh_vertex *vertex = &builder->vertices.items[i];
        if (vertex->normal.z != 0) {
            vertex->u = 0.5f + vertex->position.y / (2 * RADIUS);
            vertex->v = 0.5f - vertex->normal.z * vertex->position.x / (2 * RADIUS);
        }
    }
}

static const struct shape {
    const char *name;
    void (*add)(ke_mesh_builder *builder);
    ke_primitive_kind kind;
    float half_height;
} shapes[] = {
    {"Shapes.Box", add_box, KE_PRIMITIVE_BOX, RADIUS},
    {"Shapes.Sphere", add_sphere, KE_PRIMITIVE_SPHERE, RADIUS},
    {"Shapes.Cylinder", add_cylinder, KE_PRIMITIVE_CYLINDER, RADIUS},
    {"Shapes.Capsule", add_capsule, KE_PRIMITIVE_CAPSULE, 2 * RADIUS},
    {"Shapes.Plane", add_plane, KE_PRIMITIVE_BOX, 0},
};

const char *ke_shape_name(int index) {
    return index < KE_COUNT(shapes) ? shapes[index].name : NULL;
}

ke_mesh *ke_make_shape(const char *name) {
    for (int i = 0; i < KE_COUNT(shapes); i++) {
        if (ke_same_text(name, shapes[i].name)) {
            ke_mesh_builder builder = {0};
            ke_builder_section(&builder, NULL);
            shapes[i].add(&builder);
            ke_builder_collide_with_drawn(&builder);
            ke_array_push(&builder.primitives,
                          (ke_primitive){.kind = shapes[i].kind,
                                         .pose = kp_pose_identity(),
                                         .half_size = {RADIUS, RADIUS, shapes[i].half_height}});
            return ke_builder_finish(&builder);
        }
    }
    return NULL;
}
