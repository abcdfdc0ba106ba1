#include "scene.h"

#include <stdio.h>
#include <stdlib.h>

#define WATER_DENSITY 1000.0f
#define GOLDEN_RATIO 1.61803398875f

static void *checked(void *memory) {
    if (!memory) {
        fputs("bench: out of memory\n", stderr);
        exit(1);
    }
    return memory;
}

void *allocate_zeroed(int count, size_t size) {
    return checked(calloc(count > 0 ? count : 1, size));
}

// The capacity is the next power of two, so it need not be stored.
void *room_for_one_more(void *items, int count, size_t size) {
    bool full = (count & (count - 1)) == 0;
    return full ? checked(realloc(items, (count ? 2 * count : 1) * size)) : items;
}

scene empty_scene(void) {
    return (scene){.steps = 600,
                   .gravity = 9.81f,
                   .collisions = true,
                   .bounds = {{-100, -2, -100}, {100, 100, 100}},
                   .seed = 12345};
}

void free_scene(scene *s) {
    free(s->shapes);
    free(s->bodies);
    free(s->joints);
    free(s->vertices);
    free(s->triangles);
}

scene_shape sphere_shape(float radius) {
    return (scene_shape){.kind = SHAPE_SPHERE, .radius = radius};
}

scene_shape box_shape(float x, float y, float z) {
    return (scene_shape){.kind = SHAPE_BOX, .half_extents = {x / 2, y / 2, z / 2}};
}

static int shared_shape(scene *s, scene_shape shape) {
    for (int i = 0; i < s->shape_count; i++) {
        const scene_shape *other = &s->shapes[i];
        float difference = fabsf(other->radius - shape.radius) +
                           fabsf(other->half_length - shape.half_length) +
                           kp_distance(other->half_extents, shape.half_extents);
        if (other->kind == shape.kind && difference < 1e-5f) {
            return i;
        }
    }
    s->shapes = room_for_one_more(s->shapes, s->shape_count, sizeof shape);
    s->shapes[s->shape_count] = shape;
    return s->shape_count++;
}

typedef struct solid {
    float volume;
    kp_vec3 inertia_per_kg;
} solid;

static solid capsule_solid(float r, float length) {
    float tube = KP_PI * r * r * length, ends = 4.0f / 3 * KP_PI * r * r * r;
    float along = tube * r * r / 2 + ends * 0.4f * r * r;
    float across = tube * (r * r / 4 + length * length / 12) +
                   ends * (0.4f * r * r + length * length / 4 + 0.375f * length * r);
    return (solid){tube + ends, kp_scale(kp_v3(across, along, across), 1 / (tube + ends))};
}

static solid solid_of(scene_shape shape) {
    if (shape.kind == SHAPE_BOX) {
        kp_vec3 half = shape.half_extents, square = kp_mul(half, half);
        kp_vec3 sums = {square.y + square.z, square.x + square.z, square.x + square.y};
        return (solid){8 * half.x * half.y * half.z, kp_scale(sums, 1.0f / 3)};
    }
    if (shape.kind == SHAPE_ICOSAHEDRON) {
        float phi_squared = GOLDEN_RATIO * GOLDEN_RATIO;
        float edge = 2 * shape.radius / sqrtf(1 + phi_squared);
        float inertia = edge * edge * phi_squared / 10;
        return (solid){5.0f / 6 * phi_squared * edge * edge * edge, {inertia, inertia, inertia}};
    }
    return capsule_solid(shape.radius, 2 * shape.half_length);
}

int add_static_body(scene *s, scene_shape shape, kp_vec3 position) {
    scene_body body = {
        .shape = shared_shape(s, shape), .last_joint = NO_JOINT, .pose = kp_pose_at(position)};
    s->bodies = room_for_one_more(s->bodies, s->body_count, sizeof body);
    s->bodies[s->body_count] = body;
    return s->body_count++;
}

int add_body(scene *s, scene_shape shape, kp_pose pose, float mass) {
    int index = add_static_body(s, shape, pose.position);
    scene_body *body = &s->bodies[index];
    solid matter = solid_of(shape);
    body->pose = pose;
    body->mass = mass > 0 ? mass : matter.volume * WATER_DENSITY;
    body->inertia = kp_scale(matter.inertia_per_kg, body->mass);
    return index;
}

int add_capsule(scene *s, kp_vec3 tip, kp_vec3 other_tip, float radius, float mass) {
    kp_vec3 along = kp_normalize(kp_sub(other_tip, tip));
    kp_pose pose = {kp_lerp(tip, other_tip, 0.5f),
                    kp_quat_from_axes(kp_perpendicular(along), along)};
    float half_length = kp_distance(tip, other_tip) / 2 - radius;
    scene_shape shape = {.kind = SHAPE_CAPSULE, .radius = radius, .half_length = half_length};
    return add_body(s, shape, pose, mass);
}

void add_ground(scene *s) {
    add_static_body(s, box_shape(200, 2, 200), kp_v3(0, -1, 0));
}

void add_mesh(scene *s, int vertex_count, int triangle_count) {
    s->vertex_count = vertex_count;
    s->triangle_count = triangle_count;
    s->vertices = allocate_zeroed(vertex_count, sizeof *s->vertices);
    s->triangles = allocate_zeroed(3 * triangle_count, sizeof *s->triangles);
    add_static_body(s, (scene_shape){.kind = SHAPE_MESH}, kp_v3(0, 0, 0));
}

scene_joint *add_joint(scene *s, joint_kind kind, int parent, int child, kp_vec3 anchor,
                       kp_vec3 axis) {
    kp_pose frame = {anchor, kp_quat_from_axes(axis, kp_perpendicular(kp_normalize(axis)))};
    s->joints = room_for_one_more(s->joints, s->joint_count, sizeof *s->joints);
    scene_joint *joint = &s->joints[s->joint_count++];
    *joint = (scene_joint){
        .kind = kind, .parent = parent, .child = child, .frame = frame, .child_anchor = anchor};
    joint->max_force = kind == JOINT_SERVO ? SERVO_MAX_TORQUE : 0;
    joint->earlier_joint = s->bodies[child].last_joint;
    s->bodies[child].last_joint = s->joint_count - 1;
    return joint;
}

static int joint_from(const scene *s, int parent, int child) {
    int joint = s->bodies[child].last_joint;
    while (joint != NO_JOINT && (s->joints[joint].parent != parent || s->joints[joint].broken)) {
        joint = s->joints[joint].earlier_joint;
    }
    return joint;
}

int joint_between(const scene *s, int a, int b) {
    int joint = joint_from(s, a, b);
    return joint == NO_JOINT ? joint_from(s, b, a) : joint;
}

kp_vec3 grid_place(int index, int across, float middle, float spacing, float height) {
    int column = index % across, row = index / across;
    return kp_v3(spacing * ((float)column - middle), height, spacing * ((float)row - middle));
}

float next_unit(scene *s) {
    s->seed = s->seed * 1664525u + 1013904223u;
    return (float)(s->seed >> 8) / 16777216.0f;
}

float next_signed(scene *s) {
    return 2 * next_unit(s) - 1;
}

kp_quat next_rotation(scene *s) {
    kp_quat q;
    q.x = next_signed(s);
    q.y = next_signed(s);
    q.z = next_signed(s);
    q.w = next_signed(s);
    return kp_quat_normalize(q);
}

kp_vec3 pulley_over(kp_vec3 anchor) {
    // Further than a counterweight can rise.
    return kp_add(anchor, kp_v3(0, 5, 0));
}

bool is_plain(const scene *s) {
    bool plain = true;
    for (int i = 0; i < s->body_count; i++) {
        const scene_body *body = &s->bodies[i];
        plain &= body->drag == 0 && !body->is_tyre && !body->hits_only_static;
    }
    for (int i = 0; i < s->joint_count; i++) {
        const scene_joint *joint = &s->joints[i];
        plain &= joint->kind <= JOINT_WELD && joint->speed == 0 && joint->spring.stiffness == 0 &&
                 joint->friction == 0 && kp_length_squared(joint->sway) == 0 &&
                 joint->break_force == 0;
    }
    return plain;
}

void icosahedron_points(float radius, kp_vec3 points[12]) {
    float unit = radius / sqrtf(1 + GOLDEN_RATIO * GOLDEN_RATIO);
    for (int i = 0; i < 4; i++) {
        float a = i & 1 ? -unit : unit, b = (i & 2 ? -unit : unit) * GOLDEN_RATIO;
        points[3 * i] = kp_v3(0, a, b);
        points[3 * i + 1] = kp_v3(a, b, 0);
        points[3 * i + 2] = kp_v3(b, 0, a);
    }
}

void turn_capsules_to_z(scene *s) {
    kp_quat z_to_y = kp_quat_from_axis_angle(kp_v3(1, 0, 0), -KP_PI / 2);
    for (int i = 0; i < s->body_count; i++) {
        scene_body *body = &s->bodies[i];
        if (s->shapes[body->shape].kind == SHAPE_CAPSULE) {
            body->pose.rotation = kp_quat_mul(body->pose.rotation, z_to_y);
            body->inertia = kp_v3(body->inertia.x, body->inertia.z, body->inertia.y);
        }
    }
}

kp_pose joint_frame_in(const scene *s, const scene_joint *joint, int body) {
    kp_pose frame = joint->frame;
    if (body == joint->child) {
        frame.position = joint->child_anchor;
    }
    return body == WORLD ? frame : kp_pose_relative(s->bodies[body].pose, frame);
}
