// A benchmark scene as plain data, which every engine's adapter builds in its own terms.
// SI units, Y up, no restitution, no sleep.
#pragma once

#include <karmic/physics/joint.h>
#include <karmic/physics/world.h>

#include <stddef.h>
#include <stdint.h>

#define STEP_SECONDS (1.0f / 60)
#define DEGREE (KP_PI / 180)
#define FRICTION 0.6f
#define SERVO_MAX_TORQUE 1e6f   // N m: more than any scene needs
#define STEERING_TORQUE 5000.0f // N m: enough to turn a wheel that is standing still

// In place of an index.
enum {
    WORLD = -1,
    NO_JOINT = -1
};

typedef enum shape_kind {
    SHAPE_SPHERE,
    SHAPE_CAPSULE, // along Y, until turn_capsules_to_z
    SHAPE_BOX,
    SHAPE_ICOSAHEDRON,
    SHAPE_MESH, // the scene's one mesh
} shape_kind;

typedef struct scene_shape {
    shape_kind kind;
    float radius, half_length;
    kp_vec3 half_extents;
} scene_shape;

typedef struct scene_body {
    int shape;
    int last_joint; // of those whose child it is
    kp_pose pose;
    kp_vec3 velocity;
    float mass;      // 0 for a static body
    kp_vec3 inertia; // about its own axes
    float drag;      // the share of its speed that it loses in a second
    bool is_tyre;    // with its axle along Z, in an engine that has tyres
    bool hits_only_static;
} scene_body;

typedef enum joint_kind {
    JOINT_BALL,
    JOINT_HINGE,
    JOINT_SERVO, // a hinge whose motor is given a speed before each step
    JOINT_CONE,
    JOINT_WELD,
    // The rest are not plain.
    JOINT_SLIDER,
    JOINT_DRIVEN, // a cone whose spring turns it to an aim, with up to max_force
    JOINT_WHEEL,  // limited and sprung along X, steered about X, and with a motor about Y
    JOINT_ROD,    // this and the next three are as long as they are placed
    JOINT_ROPE,
    JOINT_PULLEY,
    JOINT_SPRING,
    JOINT_LINEAR_DASHPOT,
    JOINT_ANGULAR_DASHPOT,
} joint_kind;

// What is zero is absent. A hinge or slider has at most one of a motor, a spring and friction.
typedef struct scene_joint {
    joint_kind kind;
    int parent, child;      // only the parent may be WORLD
    int earlier_joint;      // of the same child
    kp_pose frame;          // in the world; its X is the main axis
    kp_vec3 child_anchor;   // in the world; the frame's origin, but for a joint that has a length
    float low, high;        // of the child's turn about X, or of its travel along X
    float cone;             // half angle
    float speed, max_force; // of its motor
    kp_spring spring;
    float friction;
    // Its aim swings by this turn to either side of the middle of its range.
    kp_vec3 sway;
    float sway_phase; // from 0 to 1
    float break_force;
    bool broken; // set during the run
} scene_joint;

typedef struct scene {
    scene_shape *shapes;
    scene_body *bodies;
    scene_joint *joints;
    kp_vec3 *vertices;
    uint32_t *triangles;
    int shape_count, body_count, joint_count, vertex_count, triangle_count;
    int steps;
    float gravity;
    bool collisions, continuous;
    int sleepers; // so many of the last bodies start asleep. For Karmic alone, as are the next two
    bool counts_allocations;
    kp_simd simd;
    kp_aabb bounds; // a body that ends outside has left the scene
    uint32_t seed;
} scene;

#ifdef __cplusplus
extern "C" {
#endif

// These end the program if memory runs out.
void *allocate_zeroed(int count, size_t size);
// For an array that only ever grows by one, from none.
void *room_for_one_more(void *items, int count, size_t size);
scene empty_scene(void);
void free_scene(scene *s);

scene_shape sphere_shape(float radius);
scene_shape box_shape(float x, float y, float z); // full sizes

// Each returns the body's index. A mass of 0 is that of the same volume of water.
int add_body(scene *s, scene_shape shape, kp_pose pose, float mass);
int add_capsule(scene *s, kp_vec3 tip, kp_vec3 other_tip, float radius, float mass);
int add_static_body(scene *s, scene_shape shape, kp_vec3 position);
void add_ground(scene *s);
// Adds a static body whose mesh the caller then fills in.
void add_mesh(scene *s, int vertex_count, int triangle_count);
// The result is valid until the next joint is added.
scene_joint *add_joint(scene *s, joint_kind kind, int parent, int child, kp_vec3 anchor,
                       kp_vec3 axis);
// Two bodies that share an unbroken joint do not collide.
int joint_between(const scene *s, int a, int b);

// The `index`th place in level rows of `across`. Column and row `middle` pass through the origin.
kp_vec3 grid_place(int index, int across, float middle, float spacing, float height);

float next_unit(scene *s);   // from 0 to 1
float next_signed(scene *s); // from -1 to 1
kp_quat next_rotation(scene *s);

// Where the rope from a pulley joint's anchor, as placed, passes over its wheel.
kp_vec3 pulley_over(kp_vec3 anchor);
// Whether it needs only what every adapter can build: see engine_extras.
bool is_plain(const scene *s);

void icosahedron_points(float radius, kp_vec3 points[12]);
// Describes the same scene for an engine whose capsules lie along Z.
void turn_capsules_to_z(scene *s);
// A joint's frame within one of its bodies, or within the world.
kp_pose joint_frame_in(const scene *s, const scene_joint *joint, int body);

#ifdef __cplusplus
}
#endif
