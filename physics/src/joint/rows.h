// The one scheme that every joint is written in. A joint measures coordinates, such as an angle
// or a length, and says what acts along each. Given its def, it always writes the same rows in
// the same order, so that a row is known by its number.
#pragma once

#include "world/state.h"

// A row's rate is the dot product of these with the two bodies' velocities and spins.
typedef struct kp_jacobian {
    kp_vec3 linear[2], angular[2];
} kp_jacobian;

typedef struct kp_coordinate {
    kp_jacobian jacobian;
    double value;
    bool is_angle;
} kp_coordinate;

typedef enum kp_row_kind {
    KP_ROW_LOCK,     // error is 0
    KP_ROW_STOP,     // error is 0 or more
    KP_ROW_SPRING,   // force is stiffness * -error + damping * (speed - rate)
    KP_ROW_MOTOR,    // rate is speed
    KP_ROW_FRICTION, // rate is 0, or force / damping; `high` is a multiple of the contact's load
} kp_row_kind;

typedef struct kp_row {
    kp_jacobian jacobian;
    float error, speed;
    float low, high; // bounds on the force
    kp_spring spring;
    float bounciness;
    uint8_t kind;
    uint8_t group; // above 1 on the first of so many rows whose joint length `high` bounds
    bool is_angle;
    bool is_drive;
} kp_row;

// A joint's two frames, in the world's axes.
typedef struct kp_joint_view {
    kp_quat rotations[2];
    kp_vec3 arms[2]; // from each centre of mass to its frame's origin
    kp_vec3 origin_a, apart;
} kp_joint_view;

typedef struct kp_row_writer {
    const kp_joint *joint;
    kp_joint_view view;
    kp_vec3 turned; // B's turn less A's since the joint's angles were last stored
    float substep, compliance;

    kp_row *rows;
    int count;
    double turns[2];
    bool tracks[2];
    kp_coordinate main; // what kp_joint_state calls the main axis
    // For the solver to judge how a load stiffens the joint against turning and swaying.
    kp_vec3 levers[2];
    float inverse_length;
} kp_row_writer;

static inline float kp_jacobian_rate(const kp_jacobian *jacobian, int side, kp_vec3 velocity,
                                     kp_vec3 spin) {
    return kp_dot(jacobian->linear[side], velocity) + kp_dot(jacobian->angular[side], spin);
}

static inline kp_jacobian kp_jacobian_along(kp_vec3 direction, kp_vec3 arm_a, kp_vec3 arm_b) {
    return (kp_jacobian){{kp_neg(direction), direction},
                         {kp_cross(direction, arm_a), kp_cross(arm_b, direction)}};
}

static inline kp_jacobian kp_jacobian_about(kp_vec3 axis) {
    return (kp_jacobian){.angular = {kp_neg(axis), axis}};
}

static inline kp_vec3 kp_unit_axis(int axis) {
    return kp_v3((float)(axis == 0), (float)(axis == 1), (float)(axis == 2));
}

static inline float kp_component(kp_vec3 v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static inline kp_coordinate kp_negated(kp_coordinate coordinate) {
    for (int side = 0; side < 2; side++) {
        coordinate.jacobian.linear[side] = kp_neg(coordinate.jacobian.linear[side]);
        coordinate.jacobian.angular[side] = kp_neg(coordinate.jacobian.angular[side]);
    }
    coordinate.value = -coordinate.value;
    return coordinate;
}

// B's origin along a direction given in A's frame, which turns with A.
kp_coordinate kp_measure_slide(kp_row_writer *writer, kp_vec3 direction);
// B's origin along a direction that is fixed in the world.
kp_coordinate kp_measure_offset(const kp_row_writer *writer, int axis);
kp_coordinate kp_measure_distance(kp_row_writer *writer);

static inline kp_row *kp_write_row(kp_row_writer *writer, kp_row_kind kind,
                                   const kp_coordinate *coordinate, double target) {
    kp_row *row = &writer->rows[writer->count++];
    *row = (kp_row){
        .jacobian = coordinate->jacobian,
        .error = (float)(coordinate->value - target),
        .low = -INFINITY,
        .high = INFINITY,
        .kind = (uint8_t)kind,
        .group = 1,
        .is_angle = coordinate->is_angle,
    };
    return row;
}

void kp_write_lock(kp_row_writer *writer, const kp_coordinate *coordinate, double target);
// Keeps the coordinate at `bound` or more.
void kp_write_stop(kp_row_writer *writer, const kp_coordinate *coordinate, double bound,
                   kp_spring spring, float bounciness);
// Returns whether the limit leaves no freedom.
bool kp_write_limit(kp_row_writer *writer, const kp_coordinate *coordinate, const kp_limit *limit);
// These two write nothing, and return NULL, if there is no force to give.
kp_row *kp_write_spring(kp_row_writer *writer, const kp_coordinate *coordinate, kp_spring spring,
                        double target);
kp_row *kp_write_friction(kp_row_writer *writer, const kp_coordinate *coordinate, float force);
void kp_write_axis(kp_row_writer *writer, const kp_coordinate *coordinate, const kp_axis *axis);
void kp_write_shared_point(kp_row_writer *writer);
// Keeps B's origin on A's X, and makes its travel there the main axis.
void kp_write_rail(kp_row_writer *writer);
// Friction against turning about any axis.
void kp_write_ball_friction(kp_row_writer *writer, float torque);

// The speed that a motor wants at a position, never so much that it passes a target in a substep.
float kp_motor_speed(const kp_motor *motor, double position, float substep);
