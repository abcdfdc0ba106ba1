// A speed scene of mechanisms drawn at random, so that no solver can gain from their being alike.
// The parts stand on a lattice, one to a cell, so that none starts inside another.
#include "benchmark.h"

#define CELL 0.5f // metres
#define FEWEST_PARTS 4
#define MOST_PARTS 14

#define COUNT(array) ((int)(sizeof(array) / sizeof(array)[0]))

typedef struct contraption {
    scene *scene;
    int root, part_count; // the parts are the bodies from the root on
} contraption;

static int next_below(scene *s, int count) {
    return (int)((double)next_unit(s) * count);
}

static kp_vec3 next_direction(scene *s) {
    static const kp_vec3 ways[] = {{1, 0, 0},  {-1, 0, 0}, {0, 1, 0},
                                   {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};
    return ways[next_below(s, COUNT(ways))];
}

static kp_vec3 place_of(const scene *s, int body) {
    return s->bodies[body].pose.position;
}

static int add_part(scene *s, kp_vec3 at) {
    // With 0.5 to 50 kg some blow up in Jolt, which leaves nothing to compare with.
    static const float masses[] = {2, 3, 5, 10, 20};
    const scene_shape shapes[] = {box_shape(0.28f, 0.28f, 0.28f),
                                  box_shape(0.4f, 0.15f, 0.2f),
                                  sphere_shape(0.2f),
                                  {.kind = SHAPE_CAPSULE, .radius = 0.1f, .half_length = 0.14f}};
    kp_pose pose = {at, next_rotation(s)};
    scene_shape shape = shapes[next_below(s, COUNT(shapes))];
    return add_body(s, shape, pose, masses[next_below(s, COUNT(masses))]);
}

// A motor, a spring, friction or nothing: Jolt gives an axis only one of them. `strength` is in
// newtons or newton metres.
static void furnish_axis(scene *s, scene_joint *joint, float strength, float travel) {
    int choice = next_below(s, 4);
    if (choice == 0) {
        joint->speed = 4 * travel * (next_unit(s) < 0.5f ? 1.0f : -1.0f);
        joint->max_force = 4 * strength;
    } else if (choice == 1) {
        joint->spring = (kp_spring){strength / travel, 0.1f * strength / travel};
    } else if (choice == 2) {
        joint->friction = strength / 4;
    }
    // A slider with no ends would part the contraption, and a turning motor needs none.
    if (joint->kind == JOINT_SLIDER || (choice != 0 && next_unit(s) < 0.5f)) {
        joint->low = -travel * (0.2f + next_unit(s));
        joint->high = travel * (0.2f + next_unit(s));
    }
}

static void add_cone_limits(scene *s, scene_joint *joint) {
    joint->cone = (20 + 40 * next_unit(s)) * DEGREE;
    joint->high = (10 + 30 * next_unit(s)) * DEGREE;
    joint->low = -joint->high;
}

static void join(scene *s, joint_kind kind, int parent, int child) {
    kp_vec3 from = place_of(s, parent), to = place_of(s, child);
    scene_joint *joint =
        add_joint(s, kind, parent, child, kp_lerp(from, to, 0.5f), next_direction(s));
    // Forces suit the lighter part: its weight, and that weight half a cell away.
    float force = s->gravity * kp_min(s->bodies[parent].mass, s->bodies[child].mass);
    float torque = force * CELL / 2;
    switch (kind) {
    case JOINT_HINGE:
        furnish_axis(s, joint, 4 * torque, 1);
        break;
    case JOINT_SLIDER:
        furnish_axis(s, joint, force, 0.15f);
        break;
    case JOINT_CONE:
        add_cone_limits(s, joint);
        joint->friction = next_unit(s) < 0.5f ? torque / 4 : 0;
        break;
    case JOINT_DRIVEN:
        add_cone_limits(s, joint);
        joint->sway.y = joint->cone / 2;
        joint->max_force = 10 * torque;
        joint->spring = (kp_spring){20 * torque, torque};
        break;
    case JOINT_ANGULAR_DASHPOT:
        joint->spring = (kp_spring){10 * torque, torque};
        break;
    case JOINT_WHEEL:
        joint->frame.position = joint->child_anchor = to;
        joint->high = 0.1f;
        joint->low = -joint->high;
        joint->speed = 5 * next_signed(s);
        joint->max_force = 2 * torque;
        joint->spring = (kp_spring){50 * force, 3 * force};
        break;
    case JOINT_LINEAR_DASHPOT:
        joint->spring = (kp_spring){50 * force, 3 * force};
        break;
    case JOINT_SPRING:
    case JOINT_ROD:
    case JOINT_ROPE:
    case JOINT_PULLEY:
        joint->frame.position = kp_lerp(from, to, 0.2f);
        joint->child_anchor = kp_lerp(from, to, 0.8f);
        if (kind == JOINT_SPRING) {
            joint->spring = (kp_spring){50 * force, force};
        }
        break;
    default:
        break;
    }
}

static bool is_free(const contraption *c, kp_vec3 at) {
    for (int part = c->root; part < c->root + c->part_count; part++) {
        if (kp_distance(place_of(c->scene, part), at) < CELL / 2) {
            return false;
        }
    }
    return at.y > CELL / 2;
}

static void try_to_grow(contraption *c) {
    // Hinges are the commonest joint in levels too.
    static const joint_kind kinds[] = {JOINT_HINGE,  JOINT_HINGE,         JOINT_HINGE,  JOINT_HINGE,
                                       JOINT_BALL,   JOINT_CONE,          JOINT_SLIDER, JOINT_WELD,
                                       JOINT_DRIVEN, JOINT_WHEEL,         JOINT_ROD,    JOINT_ROPE,
                                       JOINT_SPRING, JOINT_LINEAR_DASHPOT};
    scene *s = c->scene;
    int parent = c->root + next_below(s, c->part_count);
    kp_vec3 at = kp_add_scaled(place_of(s, parent), next_direction(s), CELL);
    if (is_free(c, at)) {
        int child = add_part(s, at);
        join(s, kinds[next_below(s, COUNT(kinds))], parent, child);
        c->part_count++;
    }
}

// Between neighbours that the tree left unjoined.
static void close_loops(const contraption *c, int most) {
    static const joint_kind kinds[] = {JOINT_BALL, JOINT_HINGE,  JOINT_ROD,
                                       JOINT_ROPE, JOINT_SPRING, JOINT_ANGULAR_DASHPOT};
    scene *s = c->scene;
    for (int a = c->root; a < c->root + c->part_count; a++) {
        for (int b = c->root; b < a && most > 0; b++) {
            if (kp_distance(place_of(s, a), place_of(s, b)) < 1.1f * CELL &&
                joint_between(s, a, b) == NO_JOINT) {
                join(s, kinds[next_below(s, COUNT(kinds))], b, a);
                most--;
            }
        }
    }
}

static void add_contraption(scene *s, kp_vec3 at) {
    contraption c = {.scene = s, .root = add_part(s, at), .part_count = 1};
    int parts = FEWEST_PARTS + next_below(s, MOST_PARTS - FEWEST_PARTS + 1);
    while (c.part_count < parts) {
        try_to_grow(&c);
    }
    close_loops(&c, next_below(s, 4));

    float top = at.y;
    for (int part = c.root; part < s->body_count; part++) {
        top = kp_max(top, place_of(s, part).y);
    }
    // Three props fall on it. An eighth of the time one is its counterweight, and as often it turns
    // on a pin in the world.
    int prop = 0, mounting = next_below(s, 8);
    for (int i = 0; i < 3; i++) {
        prop = add_part(s, kp_v3(at.x + CELL * (float)(i - 1), top + CELL, at.z));
    }
    if (mounting == 0) {
        join(s, JOINT_PULLEY, c.root, prop);
    } else if (mounting == 1) {
        furnish_axis(s, add_joint(s, JOINT_HINGE, WORLD, c.root, at, kp_v3(0, 1, 0)), 100, 0.5f);
    }
}

static void build_contraptions(scene *s, int size) {
    (void)size;
    s->steps = 180;
    add_ground(s);
    for (int i = 0; i < 200; i++) {
        add_contraption(s, grid_place(i, 15, 7, 7, 0.8f));
    }
}

const benchmark contraption_benchmarks[] = {
    {"contraptions", "speed", {0}, build_contraptions, report_motors},
    {0},
};
