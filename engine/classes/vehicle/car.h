// KCar. The class reference describes each field.
#pragma once

#include "classes/vehicle/vehicle.h"
#include "karma/wheel/wheel.h"

// Wheels go left and then right, on the front axle and then the rear.
enum {
    KE_WHEELS = 4
};

typedef struct ke_interp_curve_point {
    float in, out;
} ke_interp_curve_point;

typedef struct ke_interp_curve {
    KE_ARRAY(ke_interp_curve_point) points;
} ke_interp_curve;

typedef struct ke_car {
    ke_karma_vehicle base;
    const ke_class *tire_classes[2]; // these three are by axle
    float along[2], across[2];
    float wheel_height, chassis_mass, tire_mass;
    float max_steer_angle, steer_gap, steer_torque, steer_speed;
    kp_spring suspension;
    float low_limit, high_limit, rest_position;
    ke_tire_material rubber;
    ke_interp_curve torque_curve;
    float torque_split, max_brake_torque, stop_threshold;
    float handbrake_threshold, handbrake_slip, handbrake_friction;

    ke_actor *tires[KE_WHEELS], *joints[KE_WHEELS];
    int32_t gear;
    float wheel_spin, torque;
    bool braking, skidding;
    bool was_pulling_back; // in the last tick, Throttle was negative
} ke_car;

extern const ke_class_def ke_car_class;

static inline bool ke_is_rear(int wheel) {
    return wheel >= 2;
}

// car_wheels.c
// NULL once it is destroyed, and a joint also once its tyre is.
ke_tire *ke_car_tire(const ke_car *car, int wheel);
ke_wheel_joint *ke_car_joint(const ke_car *car, int wheel);
// Both act on one axle: 0 is the front.
void ke_fit_wheels(ke_car *car, int axle);
void ke_remove_wheels(ke_car *car, int axle);
// Hands the car's settings down to its tyres and joints.
void ke_tune_wheels(ke_car *car);
// Brings the wheels to a chassis that has been moved, or given a velocity.
void ke_place_wheels(ke_car *car);
void ke_carry_wheels(ke_car *car);

// car_driving.c
void ke_drive_car(ke_actor *self, float seconds);
