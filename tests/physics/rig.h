// Short ways to build and run small worlds. Any call that the library refuses fails the test.
#pragma once

#include "support/check.h"

#include <karmic/physics.h>

#define G 9.81f
#define DEGREE (KP_PI / 180)
#define STEP (1.0f / 60)

#define ZERO ((kp_vec3){0, 0, 0})
#define UNIT_X ((kp_vec3){1, 0, 0})
#define UNIT_Y ((kp_vec3){0, 1, 0})
#define UNIT_Z ((kp_vec3){0, 0, 1})
#define THE_WORLD ((kp_body_id){0, 0})

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

void check_result(kp_result result, kp_result want, const char *call, const char *file, int line);
void check_vector(kp_vec3 value, kp_vec3 want, double slack, const char *text, const char *file,
                  int line);

#define assert_result(call, want) check_result(call, want, #call, __FILE__, __LINE__)
#define ok(call) assert_result(call, KP_OK)
#define assert_vector(value, want, slack)                                                          \
    check_vector(value, want, slack, #value, __FILE__, __LINE__)
#define assert_percent(value, want, percent)                                                       \
    assert_near(value, want, fabs((double)(want)) * (percent) / 100)
// For something first seen after `steps` steps: within one step of when it happened in that step.
#define assert_time(steps, step, want) assert_near(((steps)-0.5) * (step), want, 1.5 * (step))

// A test run once more under a longer name, with an integer that case_of(state) gives back.
#define CASE(test, label, value)                                                                   \
    {                                                                                              \
#test ", " label, test, NULL, NULL, &(int) {                                               \
            value                                                                                  \
        }                                                                                          \
    }
int case_of(void **state);
// Runs the tests whose names match the pattern on the command line, or all.
#define RUN_TESTS(tests, argc, argv)                                                               \
    (cmocka_set_test_filter((argc) > 1 ? (argv)[1] : "*"),                                         \
     cmocka_run_group_tests(tests, NULL, NULL))

// Declares a world that is destroyed at the end of its block.
#define SCOPED_WORLD __attribute__((cleanup(end_world))) kp_world *
void end_world(kp_world **world);
kp_world *earth_world(void);
kp_world *weightless_world(void);
void set_gravity(kp_world *world, kp_vec3 gravity);
void forbid_sleep(kp_world *world);

// Sizes are full sizes.
kp_shape_id add_shape(kp_world *world, const kp_shape_def *def);
kp_shape_id box_shape(kp_world *world, kp_vec3 size);
kp_shape_id ball_shape(kp_world *world, float radius);
kp_shape_id cylinder_shape(kp_world *world, float radius, float height);
// A square in XY of `cells` by `cells` pairs of triangles.
kp_shape_id sheet_shape(kp_world *world, float size, int cells);

// A mass of 0 makes a static body.
kp_body_def body_def(kp_shape_id shape, kp_vec3 position, float mass);
kp_body_id add_body(kp_world *world, const kp_body_def *def);
kp_body_id add_shaped(kp_world *world, kp_shape_id shape, kp_vec3 position, float mass);
kp_body_id add_box(kp_world *world, kp_vec3 size, kp_vec3 position, float mass);
// One metre across.
kp_body_id add_cube(kp_world *world, kp_vec3 position, float mass);
kp_body_id add_ball(kp_world *world, float radius, kp_vec3 position, float mass);
// Touches nothing, and has the same inertia about every axis.
kp_body_id add_mass(kp_world *world, kp_vec3 position, float mass, float inertia);
// Its top is at Z = 0.
kp_body_id add_ground(kp_world *world);

kp_body_state body_state(const kp_world *world, kp_body_id body);
kp_vec3 position_of(const kp_world *world, kp_body_id body);
kp_vec3 velocity_of(const kp_world *world, kp_body_id body);
kp_vec3 spin_of(const kp_world *world, kp_body_id body);
// Its rotation, as an axis times an angle.
kp_vec3 turn_of(const kp_world *world, kp_body_id body);
void place_body(kp_world *world, kp_body_id body, kp_vec3 position, kp_vec3 turn);
void launch(kp_world *world, kp_body_id body, kp_vec3 velocity, kp_vec3 spin);

// CHANGE_BODY(world, crate, material.friction, 0.2f)
#define CHANGE_BODY(world, body, field, value)                                                     \
    do {                                                                                           \
        kp_body_id changed_id = (body);                                                            \
        kp_body_settings changed;                                                                  \
        ok(kp_get_body_settings(world, changed_id, &changed));                                     \
        changed.field = (value);                                                                   \
        ok(kp_set_body_settings(world, changed_id, &changed));                                     \
    } while (0)

// The def of a joint at a point in the world, with its main axis along `axis`.
kp_joint_def joint_at(const kp_world *world, kp_joint_type type, kp_body_id a, kp_body_id b,
                      kp_vec3 point, kp_vec3 axis);
// Locks all six axes.
void lock_axes(kp_six_axis_def *def);
kp_limit hard_limit(float low, float high);
kp_joint_id add_joint(kp_world *world, const kp_joint_def *def);
kp_joint_id join(kp_world *world, kp_joint_type type, kp_body_id a, kp_body_id b, kp_vec3 point,
                 kp_vec3 axis);
// To the world, about its X axis.
kp_joint_id add_hinge(kp_world *world, kp_body_id body, kp_axis axis);
kp_joint_state joint_state(const kp_world *world, kp_joint_id joint);
float joint_gap(const kp_world *world, kp_joint_id joint);

// CHANGE_JOINT(world, door, hinge.motor.speed, 2)
#define CHANGE_JOINT(world, joint, field, value)                                                   \
    do {                                                                                           \
        kp_joint_def changed;                                                                      \
        ok(kp_get_joint_def(world, joint, &changed));                                              \
        changed.field = (value);                                                                   \
        ok(kp_set_joint_def(world, joint, &changed));                                              \
    } while (0)

void step(kp_world *world);
void run(kp_world *world, float seconds);
void run_at(kp_world *world, float seconds, int steps_a_second);
// Runs with a steady force and torque on one body.
void push(kp_world *world, kp_body_id body, kp_vec3 force, kp_vec3 torque, float seconds);

// Of the last step.
int count_events(const kp_world *world, kp_event_type type);
int run_counting(kp_world *world, float seconds, kp_event_type type);
// Steps until the event comes, and fails if it does not.
kp_event await_event(kp_world *world, kp_event_type type, float seconds);

typedef struct totals {
    double energy; // kinetic, and potential from the origin
    kp_vec3 momentum, angular_momentum;
} totals;

totals totals_of(const kp_world *world, const kp_body_id *bodies, int count);

// Each component is within `size` of 0.
kp_vec3 random_vector(uint32_t *seed, float size);
kp_quat random_rotation(uint32_t *seed);
int random_below(uint32_t *seed, int count);
