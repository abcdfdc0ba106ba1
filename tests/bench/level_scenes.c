// Speed scenes of what levels hold: mixed masses, heaps, motors, and mechanisms that differ.
#include "benchmark.h"

#define MOST_LIMBS 15

static const kp_vec3 x_axis = {1, 0, 0}, z_axis = {0, 0, 1};

// The walls' middles are `reach` from the origin.
static void add_bin(scene *s, float reach) {
    s->bounds = (kp_aabb){{-reach, -1, -reach}, {reach, 100, reach}};
    add_ground(s);
    float length = 2 * reach + 1;
    for (int wall = 0; wall < 2; wall++) {
        float offset = wall ? reach : -reach;
        add_static_body(s, box_shape(1, 40, length), kp_v3(offset, 20, 0));
        add_static_body(s, box_shape(length, 40, 1), kp_v3(0, 20, offset));
    }
}

// 3,000 props of 1 to 100 kg, poured into a bin.
static void build_junk(scene *s, int size) {
    (void)size;
    static const float masses[] = {1, 2, 5, 10, 20, 50, 100};
    s->steps = 180;
    add_bin(s, 7);
    for (int i = 0; i < 3000; i++) {
        int layer = i / 144;
        kp_pose pose = {grid_place(i % 144, 12, 5.5f, 1, 1 + (float)layer), next_rotation(s)};
        float mass = masses[(int)(6.99f * next_unit(s))];
        add_body(s, i % 3 == 0 ? sphere_shape(0.3f) : box_shape(0.5f, 0.5f, 0.5f), pose, mass);
    }
}

// A limp creature whose limbs branch at random. Those of one species are alike.
static void add_creature(scene *s, kp_vec3 at, int limbs, uint32_t species) {
    uint32_t scene_seed = s->seed;
    s->seed = species;
    kp_vec3 tips[MOST_LIMBS] = {kp_add(at, kp_v3(0, 0.3f, 0))};
    int trunk = add_capsule(s, at, tips[0], 0.08f, 0);
    for (int i = 1; i < limbs; i++) {
        // It grows from one of the three limbs before it.
        int stem = i - 1 - (int)(next_unit(s) * 0.999f * kp_min((float)i, 3));
        kp_vec3 outward = kp_rotate(next_rotation(s), x_axis), root = tips[stem];
        tips[i] = kp_add_scaled(root, outward, 0.35f);
        int limb = add_capsule(s, kp_add_scaled(root, outward, 0.12f), tips[i], 0.05f, 0);
        scene_joint *joint = add_joint(s, JOINT_CONE, trunk + stem, limb, root, outward);
        joint->cone = 45 * DEGREE;
        joint->high = 20 * DEGREE;
        joint->low = -joint->high;
    }
    s->seed = scene_seed;
}

// 150 creatures of one species, dropped on each other.
static void build_heap(scene *s, int size) {
    (void)size;
    s->steps = 240;
    add_bin(s, 3.5f);
    for (int i = 0; i < 150; i++) {
        int layer = i / 9;
        add_creature(s, grid_place(i % 9, 3, 1, 1.9f, 2 + 1.5f * (float)layer), 11, 4242);
    }
}

// 200 creatures, no two alike, dropped apart.
static void build_zoo(scene *s, int size) {
    (void)size;
    s->steps = 180;
    add_ground(s);
    for (int i = 0; i < 200; i++) {
        add_creature(s, grid_place(i, 15, 7, 4, 2.5f), MOST_LIMBS - 7 + i % 8, 7919u * (i + 1));
    }
}

// 200 columns of 15 crates.
static void build_warehouse(scene *s, int size) {
    (void)size;
    s->steps = 180;
    add_ground(s);
    for (int column = 0; column < 200; column++) {
        for (int level = 0; level < 15; level++) {
            kp_vec3 at = grid_place(column, 15, 7, 2, 0.5f + (float)level);
            at.x += 0.01f * next_signed(s);
            add_body(s, box_shape(1, 1, 1), kp_pose_at(at), 20);
        }
    }
}

// 1,500 loads of a tonne, each on a cube of 1 kg.
static void build_pallets(scene *s, int size) {
    (void)size;
    s->steps = 120;
    add_ground(s);
    for (int pallet = 0; pallet < 1500; pallet++) {
        for (int level = 0; level < 2; level++) {
            kp_vec3 at = grid_place(pallet, 40, 20, 2, 0.5f + (float)level);
            at.x += 0.05f * next_signed(s);
            add_body(s, box_shape(1, 1, 1), kp_pose_at(at), level ? 1000 : 1);
        }
    }
}

// On a parabola, so many planks from a bridge's end.
static kp_vec3 deck_point(float planks, float z) {
    return kp_v3(0.5f * planks, 10 - 0.01f * planks * (30 - planks) / 4, z);
}

// 60 bridges of 30 planks, held at both ends, with five crates on each.
static void build_bridges(scene *s, int size) {
    (void)size;
    s->steps = 180;
    for (int bridge = 0; bridge < 60; bridge++) {
        float z = 3 * (float)(bridge - 30);
        int previous = WORLD;
        for (int i = 0; i < 30; i++) {
            kp_pose pose = kp_pose_at(deck_point((float)i + 0.5f, z));
            int plank = add_body(s, box_shape(0.45f, 0.1f, 2), pose, 5);
            add_joint(s, JOINT_HINGE, previous, plank, deck_point((float)i, z), z_axis);
            previous = plank;
        }
        add_joint(s, JOINT_HINGE, WORLD, previous, deck_point(30, z), z_axis);
        for (int i = 0; i < 5; i++) {
            kp_vec3 at = {3 + 2.2f * (float)i, 10.6f, z};
            add_body(s, box_shape(0.8f, 0.8f, 0.8f), kp_pose_at(at), 20);
        }
    }
}

void add_robot(scene *s, kp_vec3 at) {
    int trunk = add_body(s, box_shape(1, 0.2f, 0.6f), kp_pose_at(at), 10);
    for (int leg = 0; leg < 4; leg++) {
        kp_vec3 hip = kp_add(at, kp_v3(leg & 1 ? 0.45f : -0.45f, -0.1f, leg & 2 ? 0.3f : -0.3f));
        kp_vec3 knee = kp_add(hip, kp_v3(0.15f, -0.35f, 0));
        int thigh = add_capsule(s, hip, knee, 0.05f, 1);
        int shin = add_capsule(s, knee, kp_add(hip, kp_v3(0, -0.7f, 0)), 0.04f, 1);
        add_joint(s, JOINT_SERVO, trunk, thigh, hip, z_axis);
        add_joint(s, JOINT_SERVO, thigh, shin, knee, z_axis);
    }
}

// 250 robots on four legs and eight servos, dropped on the ground.
static void build_robots(scene *s, int size) {
    (void)size;
    s->steps = 180;
    add_ground(s);
    for (int i = 0; i < 250; i++) {
        add_robot(s, grid_place(i, 16, 7.5f, 3, 1.2f + next_unit(s)));
    }
}

// 50 by 50 balls on ball joints, hung by one edge.
static void build_sheet(scene *s, int size) {
    (void)size;
    const int across = 50;
    s->steps = 120;
    s->collisions = false;
    s->bounds.min.y = -1000;
    for (int row = 0; row < across; row++) {
        for (int column = 0; column < across; column++) {
            kp_vec3 at = {(float)column, 60, (float)row + 1};
            int ball = add_body(s, sphere_shape(0.4f), kp_pose_at(at), 0);
            int above = row > 0 ? ball - across : WORLD;
            add_joint(s, JOINT_BALL, above, ball, kp_add_scaled(at, z_axis, -0.5f), x_axis);
            if (column > 0) {
                add_joint(s, JOINT_BALL, ball - 1, ball, kp_add_scaled(at, x_axis, -0.5f), x_axis);
            }
        }
    }
}

const benchmark level_benchmarks[] = {
    {"junk", "speed", {0}, build_junk, report_sanity},
    {"heap", "speed", {0}, build_heap, report_sanity},
    {"warehouse", "speed", {0}, build_warehouse, report_sanity},
    {"pallets", "speed", {0}, build_pallets, report_sanity},
    {"bridges", "speed", {0}, build_bridges, report_sanity},
    {"robots", "speed", {0}, build_robots, report_sanity},
    {"zoo", "speed", {0}, build_zoo, report_sanity},
    {"sheet", "speed", {0}, build_sheet, report_sanity},
    {0},
};
