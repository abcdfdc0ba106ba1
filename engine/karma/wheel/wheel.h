// KCarWheelJoint, and the KTire that it usually holds. The class reference describes each field.
#pragma once

#include "karma/constraint/constraint.h"

typedef struct ke_wheel_joint {
    ke_constraint constraint;
    float steer_angle, proportional_gap, max_steer_torque, max_steer_speed;
    bool steering_locked;
    float motor_torque, max_speed, braking;
    float low_limit, high_limit, rest_position;
    kp_spring suspension;
    float wheel_height, current_steer_angle;
} ke_wheel_joint;

// What a KTire has, and a KCar gives to each of its four.
typedef struct ke_tire_material {
    float roll_friction, lateral_friction;
    float roll_slip, lateral_slip, min_slip, slip_rate;
    float softness, adhesion, restitution;
} ke_tire_material;

typedef struct ke_tire {
    ke_kactor kactor;
    ke_tire_material rubber;
    ke_actor *joint, *ground;
    bool on_ground;
    bool fitted; // by its owner, which also puts it back on a reset
    float slip_speed, spin_speed;
    kp_vec3 slip_velocity;
} ke_tire;

extern const ke_class_def ke_wheel_joint_class, ke_tire_class;

// Karma's contacts undo this share of their depth each second. Over a softness, it is a stiffness.
#define KE_CONTACT_RATE 6.0f

// The rows for a struct that has `ke_tire_material rubber`.
// clang-format off
#define KE_TIRE_MATERIAL(owner, name, field, help_)                                                       \
    {KE_PROPERTY(name, KE_FLOAT, owner, rubber.field), .range = KE_BETWEEN(0, 1e6),                \
     .category = "Tire", .help = (help_)}
#define KE_TIRE_MATERIAL_PROPERTIES(owner, prefix)                                                        \
    KE_TIRE_MATERIAL(owner, prefix "RollFriction", roll_friction,                                         \
              "Friction along the way that it rolls, times the ground's."),                        \
    KE_TIRE_MATERIAL(owner, prefix "LateralFriction", lateral_friction, "Friction across that way."),     \
    KE_TIRE_MATERIAL(owner, prefix "RollSlip", roll_slip,                                                 \
              "The most slip along it: m/s of sliding for each N of friction."),                   \
    KE_TIRE_MATERIAL(owner, prefix "LateralSlip", lateral_slip, "The most slip across it."),              \
    KE_TIRE_MATERIAL(owner, prefix "MinSlip", min_slip, "The slip of a slow wheel. One at rest has none."),\
    KE_TIRE_MATERIAL(owner, prefix "SlipRate", slip_rate, "The slip added for each rad/s of spin."),      \
    KE_TIRE_MATERIAL(owner, prefix "Softness", softness,                                                  \
              "It sinks a sixth of this, in metres, for each N of load. 0 is rigid."),             \
    KE_TIRE_MATERIAL(owner, prefix "Adhesion", adhesion, "The force in N with which it sticks."),         \
    KE_TIRE_MATERIAL(owner, prefix "Restitution", restitution, "Its bounce, times the ground's.")
// clang-format on

// wheel_joint.c
// The oldest wheel joint that has the actor as its wheel, or NULL.
ke_constraint *ke_wheel_joint_of(const ke_actor_karma *record);
// After a change to its motors or its brake alone. It wakes nothing.
void ke_sync_wheel_controls(ke_wheel_joint *self);

// tire.c
// Whether the actor is a KTire whose mesh has no collision shape that would roll.
bool ke_needs_rounding(const ke_actor *actor, const ke_mesh *mesh);
// The axis about which a mesh of that scale is most nearly round: X, Y or Z, and Y if in doubt.
kp_vec3 ke_axle_of_mesh(const ke_mesh *mesh, kp_vec3 scale);
// That of the tyre's mesh, or else of its collision cylinder.
kp_vec3 ke_own_axle(const ke_actor *tire);
// What being a KTire, or being on a wheel joint, does to a body's settings.
void ke_apply_wheel_settings(const ke_actor_karma *record, kp_body_settings *settings);
