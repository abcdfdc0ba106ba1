// Joints. Each has a frame on each of two bodies, and measures frame B from frame A: angles,
// positions, limits, targets and speeds all share that sense. The main axis is X.
// "Force" is a torque wherever the axis is an angle.
#pragma once

#include <karmic/physics/base.h>

typedef enum kp_joint_type {
    KP_JOINT_BALL,
    KP_JOINT_HINGE,
    KP_JOINT_CONE,
    KP_JOINT_SLIDER,
    KP_JOINT_WELD,
    KP_JOINT_DISTANCE,
    KP_JOINT_ROPE,
    KP_JOINT_PULLEY,
    KP_JOINT_SPRING,
    KP_JOINT_LINEAR_DASHPOT,  // draws B's origin to A's
    KP_JOINT_ANGULAR_DASHPOT, // turns B's axes to A's
    KP_JOINT_WHEEL,
    KP_JOINT_SIX_AXIS,
} kp_joint_type;

typedef struct kp_spring {
    float stiffness, damping;
} kp_spring;

// Angles count whole turns, so a limit may lie past half a turn. Either end may be infinite.
typedef struct kp_limit {
    bool enabled;
    float low, high;
    kp_spring spring; // with a stiffness the limit is soft
    float bounciness; // of a hard limit
} kp_limit;

// Holds a speed with up to max_force; at 0 it is off. A servo heads for `target` at the size of
// `speed`, and slows in proportion once it is within `slow_gap`.
typedef struct kp_motor {
    float max_force, speed;
    bool servo;
    float target, slow_gap;
} kp_motor;

// What can act along one free axis.
typedef struct kp_axis {
    kp_limit limit;
    kp_motor motor;
    kp_spring spring;
    float spring_target;
    float friction; // the force it takes to slip
} kp_axis;

typedef struct kp_ball_def {
    float friction;
} kp_ball_def;

// Keeps B's X in an elliptical cone about A's. A half angle of 0 locks that swing.
typedef struct kp_cone_def {
    float swing_y, swing_z; // half angles, of turning about Y and about Z; pi / 4
    kp_spring spring;       // with a stiffness the cone is soft
    float bounciness;
    kp_limit twist;
    float friction;
    bool shares_point; // as a ball joint does; true
} kp_cone_def;

// The ropes from each frame's origin to its pulley keep length_a + ratio * length_b within
// `length`, and can go slack.
typedef struct kp_pulley_def {
    kp_vec3 pulley_a, pulley_b; // in the world
    float ratio;                // 1
    float length;               // negative: as placed; -1
    float friction;
} kp_pulley_def;

typedef struct kp_spring_def {
    kp_spring spring;
    float rest_length;                 // negative: as placed; -1
    bool on_compression, on_extension; // true
} kp_spring_def;

// A is the chassis. The wheel slides along and steers about A's X, and spins about its own Y.
typedef struct kp_wheel_def {
    kp_axis suspension;
    kp_axis steering; // locked by a limit of 0 to 0 until you change that
    kp_axis spin;     // its friction is the brake
} kp_wheel_def;

typedef enum kp_motion {
    KP_MOTION_LOCKED,
    KP_MOTION_LIMITED,
    KP_MOTION_FREE,
} kp_motion;

typedef struct kp_stop {
    float limit, bounciness;
    // How near the stop is handed to the solver. It always is in time, so any value is met.
    float contact_distance;
} kp_stop;

// force = spring * (target - position) + damper * (target velocity - velocity)
typedef struct kp_drive {
    float spring, damper;
    float max_force; // INFINITY
} kp_drive;

typedef enum kp_linear_limit_shape {
    KP_LIMIT_BOX,    // each limited axis within the limit
    KP_LIMIT_ROUND,  // the limited axes together within it
    KP_LIMIT_RANGES, // each between its own linear_low and linear_high
} kp_linear_limit_shape;

// Unity's ConfigurableJoint. Every axis starts free.
typedef struct kp_six_axis_def {
    kp_motion linear_motion[3], angular_motion[3];
    kp_stop linear_limit;
    kp_linear_limit_shape linear_limit_shape;
    kp_vec3 linear_low, linear_high;
    kp_spring linear_limit_spring;
    kp_stop low_twist, high_twist;
    kp_spring twist_limit_spring;
    kp_stop swing_y, swing_z;
    kp_spring swing_limit_spring;

    kp_vec3 target_position, target_velocity; // along A's axes, as is target_spin
    kp_drive linear_drive[3];
    kp_quat target_rotation;
    kp_vec3 target_spin;
    bool slerp; // uses slerp_drive in place of the other two
    kp_drive twist_drive, swing_drive, slerp_drive;

    // After each step, moves a body to cut the locked axes' errors down to these.
    bool projection;
    float projection_distance, projection_angle; // 0.1, pi
    bool owner_is_a;                             // which of two free bodies is moved
    bool preprocessing; // with either value, rows that no body can answer are skipped
} kp_six_axis_def;

typedef struct kp_joint_def {
    kp_joint_type type;
    kp_body_id body_a, body_b; // one may be null, for the world
    kp_pose frame_a, frame_b;  // in each body's own frame
    bool enabled;              // true
    bool bodies_collide;
    bool wakes_bodies;                // when it is made or changed; true
    float break_force, break_torque;  // INFINITY
    float mass_scale_a, mass_scale_b; // to this joint the body seems so many times lighter; 1
    uint64_t user;
    union {
        kp_ball_def ball;
        kp_axis hinge;
        kp_cone_def cone;
        kp_axis slider;
        // Between the frames' origins. By default it is limited to -1, which means as placed.
        kp_axis distance;
        // As `distance`, but it only pulls. The high limit is the rope's length. A motor makes it
        // a winch, which pays out and winds in as far as the low limit, and slips past max_force.
        kp_axis rope;
        kp_pulley_def pulley;
        kp_spring_def spring;
        kp_spring dashpot;
        kp_wheel_def wheel;
        kp_six_axis_def six_axis;
    };
} kp_joint_def;

// Forces are means over the last step in which the joint was awake. They act on B, in world
// axes, and torques are about B's frame origin.
typedef struct kp_joint_state {
    kp_pose frame_a, frame_b; // in the world
    // The main axis: a hinge's angle, a slider's or a suspension's travel, a twist, a length.
    float position, speed;
    kp_vec3 offset; // of B's origin, along A's axes
    // Twist about X, then swing about Y and Z. For a wheel: steering, then spin.
    kp_vec3 angles;
    // Of locks, limits, springs and friction, with the linear drives and motors.
    kp_vec3 force, torque;
    kp_vec3 drive_force, drive_torque; // of motors and drives alone
    bool broken;
} kp_joint_state;

KP_API kp_joint_def kp_default_joint_def(kp_joint_type type);
// Sets both frames to one frame given in the world, as the def's bodies now stand.
KP_API kp_result kp_place_joint(const kp_world *world, kp_joint_def *def, kp_pose frame);
KP_API kp_result kp_create_joint(kp_world *world, const kp_joint_def *def, kp_joint_id *joint);
KP_API kp_result kp_destroy_joint(kp_world *world, kp_joint_id joint);
// Lengths given as "as placed" come back measured.
KP_API kp_result kp_get_joint_def(const kp_world *world, kp_joint_id joint, kp_joint_def *def);
// Changes anything but the type and the bodies. The values it already has wake nothing.
KP_API kp_result kp_set_joint_def(kp_world *world, kp_joint_id joint, const kp_joint_def *def);
KP_API kp_result kp_get_joint_state(const kp_world *world, kp_joint_id joint,
                                    kp_joint_state *state);
// Of the angles a whole turn apart that fit the pose, takes those nearest to these: for a joint
// that is made again part way through its travel.
KP_API kp_result kp_set_joint_turns(kp_world *world, kp_joint_id joint, kp_vec3 angles);

// Which kp_axis of a joint is meant.
typedef enum kp_joint_axis {
    KP_AXIS_MAIN, // a hinge's, slider's, distance's or rope's only one, and a wheel's suspension
    KP_AXIS_STEERING,
    KP_AXIS_SPIN,
} kp_joint_axis;

// For what changes in every step. Each does just what kp_set_joint_def would do with that one
// change, waking included, but checks only what it is given.
KP_API kp_result kp_set_motor(kp_world *world, kp_joint_id joint, kp_joint_axis axis,
                              kp_motor motor);
KP_API kp_result kp_set_motor_speed(kp_world *world, kp_joint_id joint, kp_joint_axis axis,
                                    float speed);
KP_API kp_result kp_set_motor_target(kp_world *world, kp_joint_id joint, kp_joint_axis axis,
                                     float target);
// An axis's spring_target, or the rest_length of a KP_JOINT_SPRING.
KP_API kp_result kp_set_spring_target(kp_world *world, kp_joint_id joint, kp_joint_axis axis,
                                      float target);
// The targets of a six-axis joint's drives.
KP_API kp_result kp_set_linear_target(kp_world *world, kp_joint_id joint, kp_vec3 position,
                                      kp_vec3 velocity);
KP_API kp_result kp_set_angular_target(kp_world *world, kp_joint_id joint, kp_quat rotation,
                                       kp_vec3 spin);

// Where a six-axis joint stands, in Unity's terms.
typedef struct kp_six_axis_placement {
    kp_body_id owner, connected;
    kp_vec3 anchor, axis, secondary_axis; // in the owner's frame
    bool auto_connected_anchor;           // true
    kp_vec3 connected_anchor;
    bool world_space; // the two axes are given in the world
    bool swap_bodies; // the owner is B, so that a positive target moves it the positive way
    float mass_scale, connected_mass_scale;
} kp_six_axis_placement;

KP_API kp_six_axis_placement kp_default_six_axis_placement(void);
// Sets the def's bodies, frames and mass scales, as the bodies now stand.
KP_API kp_result kp_place_six_axis(const kp_world *world, kp_joint_def *def,
                                   const kp_six_axis_placement *placement);
// Says why kp_place_six_axis would refuse the placement. `why` may be NULL.
KP_API kp_result kp_check_six_axis_placement(const kp_six_axis_placement *placement,
                                             kp_refusal *why);
// Sets target_rotation so that `body`, either of the two, is driven to a rotation in the world,
// given how the other now stands.
KP_API kp_result kp_drive_to_rotation(kp_world *world, kp_joint_id joint, kp_body_id body,
                                      kp_quat rotation);
