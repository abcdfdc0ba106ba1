// A car's tyres and their joints: making them, and keeping them as the car's properties say.
#include "classes/vehicle/car.h"

static const char *const tire_names[] = {"FrontLeft", "FrontRight", "RearLeft", "RearRight"};
static const char *const joint_names[] = {"FrontLeftJoint", "FrontRightJoint", "RearLeftJoint",
                                          "RearRightJoint"};

static ke_actor *chassis_of(ke_car *car) {
    return &car->base.vehicle.pawn.actor;
}

ke_tire *ke_car_tire(const ke_car *car, int wheel) {
    return ke_is_alive(car->tires[wheel]) ? (ke_tire *)car->tires[wheel] : NULL;
}

ke_wheel_joint *ke_car_joint(const ke_car *car, int wheel) {
    ke_actor *joint = car->joints[wheel];
    return ke_car_tire(car, wheel) && ke_is_alive(joint) ? (ke_wheel_joint *)joint : NULL;
}

// In the chassis's frame.
static kp_vec3 hub_of(const ke_car *car, int wheel) {
    int axle = ke_is_rear(wheel);
    return kp_v3(car->along[axle], wheel % 2 ? -car->across[axle] : car->across[axle],
                 car->wheel_height);
}

// X is up, and Y is the axle.
static kp_quat joint_axes(void) {
    return kp_quat_from_axes(kp_v3(0, 0, 1), kp_v3(0, 1, 0));
}

// A tyre whose own axle is not Y is turned to fit.
static kp_pose tire_pose(ke_car *car, int wheel) {
    kp_vec3 turn = kp_cross(ke_own_axle(car->tires[wheel]), kp_v3(0, wheel % 2 ? -1 : 1, 0));
    kp_pose local = {hub_of(car, wheel), kp_quat_from_turn(kp_scale(turn, KP_PI / 2))};
    return kp_pose_mul(ke_actor_pose(chassis_of(car)), local);
}

static ke_tire_material rubber_for(const ke_car *car, int wheel) {
    ke_tire_material rubber = car->rubber;
    if (car->skidding && ke_is_rear(wheel)) {
        rubber.lateral_friction = kp_max(rubber.lateral_friction + car->handbrake_friction, 0);
        rubber.lateral_slip = kp_max(rubber.lateral_slip + car->handbrake_slip, 0);
    }
    return rubber;
}

static void tune_joint(const ke_car *car, int wheel, ke_wheel_joint *joint) {
    joint->steering_locked = ke_is_rear(wheel);
    joint->proportional_gap = car->steer_gap;
    joint->max_steer_torque = car->steer_torque;
    joint->max_steer_speed = car->steer_speed;
    joint->suspension = car->suspension;
    joint->low_limit = car->low_limit;
    joint->high_limit = car->high_limit;
    joint->rest_position = car->rest_position;
    joint->constraint.positions[0] = ke_to_metres(hub_of(car, wheel));
}

static ke_actor *make_tire(ke_car *car, int wheel) {
    ke_actor *chassis = chassis_of(car);
    ke_actor *tire = car->tires[wheel] = ke_begin_part(
        chassis, car->tire_classes[ke_is_rear(wheel)], tire_names[wheel], kp_pose_identity());
    if (!tire) {
        return NULL;
    }
    ke_actor_teleport(tire, tire_pose(car, wheel));
    if (wheel % 2 && ke_own_axle(tire).y != 0) {
        tire->draw_scale_3d.y = -tire->draw_scale_3d.y; // so that the same face is outward
    }
    bool had_params = ke_body_params_of(tire) != NULL;
    ke_body_params *params = ke_require_params(tire, &ke_body_params_class);
    if (!had_params) {
        params->linear_damping = params->angular_damping = 0;
    }
    params->mass = car->tire_mass;
    params->density = 0;
    params->start_enabled = chassis->k_awake;
    params->high_detail_only = false;
    tire->velocity = chassis->velocity;
    ((ke_tire *)tire)->fitted = true;
    ((ke_tire *)tire)->rubber = rubber_for(car, wheel);
    return ke_spawn_finish(tire) ? tire : NULL;
}

static void make_joint(ke_car *car, int wheel) {
    ke_actor *chassis = chassis_of(car);
    const ke_class *cls =
        ke_registry_find_class(ke_level_registry(chassis->level), ke_wheel_joint_class.name);
    ke_actor *actor = ke_begin_part(chassis, cls, joint_names[wheel],
                                    (kp_pose){hub_of(car, wheel), joint_axes()});
    if (!actor) {
        return;
    }
    car->joints[wheel] = actor;
    ke_wheel_joint *joint = (ke_wheel_joint *)actor;
    joint->constraint.actors[0] = chassis;
    joint->constraint.actors[1] = car->tires[wheel];
    ke_take_frames(&joint->constraint, 0);
    joint->constraint.positions[1] = kp_v3(0, 0, 0);
    tune_joint(car, wheel, joint);
    ke_spawn_finish(actor);
}

void ke_fit_wheels(ke_car *car, int axle) {
    if (!car->tire_classes[axle]) {
        ke_actor_warn(chassis_of(car), "it has no %s, so those wheels are missing; name a KTire",
                      axle ? "RearTireClass" : "FrontTireClass");
        return;
    }
    for (int wheel = 2 * axle; wheel < 2 * axle + 2; wheel++) {
        if (make_tire(car, wheel)) {
            make_joint(car, wheel);
        }
    }
}

void ke_remove_wheels(ke_car *car, int axle) {
    for (int wheel = 2 * axle; wheel < 2 * axle + 2; wheel++) {
        ke_destroy(car->joints[wheel]);
        ke_destroy(car->tires[wheel]);
        car->tires[wheel] = car->joints[wheel] = NULL;
    }
}

void ke_tune_wheels(ke_car *car) {
    for (int wheel = 0; wheel < KE_WHEELS; wheel++) {
        ke_tire *tire = ke_car_tire(car, wheel);
        if (tire) {
            tire->rubber = rubber_for(car, wheel);
            ke_k_set_mass(car->tires[wheel], car->tire_mass);
            ke_field_changed(&car->tires[wheel]->object, &tire->rubber.roll_friction);
        }
        ke_wheel_joint *joint = ke_car_joint(car, wheel);
        if (joint) {
            tune_joint(car, wheel, joint);
            ke_sync_joint(&joint->constraint, true);
        }
    }
}

void ke_place_wheels(ke_car *car) {
    for (int wheel = 0; wheel < KE_WHEELS; wheel++) {
        if (ke_car_joint(car, wheel)) {
            ke_actor_teleport(car->tires[wheel], tire_pose(car, wheel));
        }
    }
}

void ke_carry_wheels(ke_car *car) {
    for (int wheel = 0; wheel < KE_WHEELS; wheel++) {
        if (ke_car_joint(car, wheel)) {
            ke_actor *tire = car->tires[wheel];
            tire->velocity = ke_k_get_point_velocity(chassis_of(car), tire->location);
            ke_field_changed(&tire->object, &tire->velocity);
            tire->k_angular_velocity = chassis_of(car)->k_angular_velocity;
            ke_field_changed(&tire->object, &tire->k_angular_velocity);
        }
    }
}
