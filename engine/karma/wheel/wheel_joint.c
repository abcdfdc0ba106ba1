// KCarWheelJoint.
#include "karma/wheel/wheel.h"

ke_constraint *ke_wheel_joint_of(const ke_actor_karma *record) {
    ke_actor *oldest = NULL;
    for (int i = 0; i < record->held_by.count; i++) {
        const ke_actor_karma *holder = record->held_by.items[i];
        if (holder->constraint->kind == &ke_wheel_joint_kind &&
            holder->constraint->ends[1] == record &&
            (!oldest || ke_actor_serial(holder->actor) < ke_actor_serial(oldest))) {
            oldest = holder->actor;
        }
    }
    return (ke_constraint *)oldest;
}

// A wheel's settings depend on its joint. One that is to begin asleep stays so.
static void refit_wheel(ke_constraint *constraint, ke_actor *wheel) {
    (void)constraint;
    if (ke_object_is(&wheel->object, &ke_tire_class)) {
        ((ke_tire *)wheel)->joint = (ke_actor *)ke_wheel_joint_of(wheel->karma);
    }
    if (!wheel->karma->body.started) {
        return;
    }
    ke_karma *karma = ke_level_karma(wheel->level);
    ke_sync_body_settings(karma, wheel->karma);
    if (!wheel->k_awake && !ke_level_has_begun(wheel->level)) {
        kp_set_body_awake(karma->world, wheel->karma->body.id, false);
    }
}

static kp_motor steering_motor(const ke_wheel_joint *self) {
    return (kp_motor){.max_force = ke_gain(self->max_steer_torque),
                      .speed = ke_gain(self->max_steer_speed) * KE_RADIANS_PER_RU,
                      .servo = true,
                      .target = self->steer_angle * KE_RADIANS_PER_RU,
                      .slow_gap = self->proportional_gap * KE_RADIANS_PER_RU};
}

static kp_motor spin_motor(const ke_wheel_joint *self) {
    float top_speed = ke_gain(self->max_speed) * KE_RADIANS_PER_RU;
    return (kp_motor){.max_force = ke_gain(fabsf(self->motor_torque)),
                      .speed = self->motor_torque < 0 ? -top_speed : top_speed};
}

void ke_sync_wheel_controls(ke_wheel_joint *self) {
    const ke_actor *actor = &self->constraint.kactor.actor;
    kp_world *world = ke_level_world(actor->level);
    kp_joint_id joint = ke_constraint_joint(actor);
    kp_joint_def def;
    bool only_motors = self->constraint.placed && kp_get_joint_def(world, joint, &def) == KP_OK &&
                       !def.wakes_bodies && def.wheel.spin.friction == ke_gain(self->braking);
    if (!only_motors ||
        kp_set_motor(world, joint, KP_AXIS_STEERING, steering_motor(self)) != KP_OK ||
        kp_set_motor(world, joint, KP_AXIS_SPIN, spin_motor(self)) != KP_OK) {
        ke_sync_joint(&self->constraint, false);
    }
}

static void define(const ke_constraint *constraint, kp_joint_def *def) {
    const ke_wheel_joint *self = (const ke_wheel_joint *)constraint;
    kp_wheel_def *wheel = &def->wheel;
    ke_swap_ends(def);
    wheel->suspension.limit = (kp_limit){.enabled = true,
                                         .low = kp_min(self->low_limit, self->high_limit),
                                         .high = kp_max(self->low_limit, self->high_limit)};
    wheel->suspension.spring = ke_spring(self->suspension);
    wheel->suspension.spring_target = self->rest_position;

    wheel->steering.limit.enabled = self->steering_locked;
    wheel->steering.motor = steering_motor(self);
    wheel->spin.motor = spin_motor(self);
    wheel->spin.friction = ke_gain(self->braking);
}

static void read_outputs(ke_constraint *constraint, const kp_joint_state *state) {
    ke_wheel_joint *self = (ke_wheel_joint *)constraint;
    self->wheel_height = state->position;
    self->current_steer_angle = state->angles.x / KE_RADIANS_PER_RU;
    // Nothing depends on how often the wheel has gone round.
    constraint->angles.y = 0;
}

static const char *fault(const ke_constraint *constraint) {
    const ke_wheel_joint *self = (const ke_wheel_joint *)constraint;
    return self->low_limit > self->high_limit
               ? "its KSuspLowLimit is above its KSuspHighLimit; swap them"
               : NULL;
}

static void check(const ke_object *object, ke_log *log) {
    const ke_wheel_joint *self = (const ke_wheel_joint *)object;
    const char *name = ke_name_text(object->name);
    if (self->steering_locked && self->steer_angle != 0) {
        ke_warning(log, object->place,
                   "%s has a KSteerAngle but cannot steer; set bKSteeringLocked=False", name);
    }
    if (self->constraint.actors[0] && !self->constraint.actors[1]) {
        ke_warning(log, object->place,
                   "%s has no wheel; name the chassis in KConstraintActor1 and the wheel in "
                   "KConstraintActor2",
                   name);
    }
}

#define ROW(name, field, unit_, category_)                                                         \
    KE_PROPERTY(name, KE_FLOAT, ke_wheel_joint, field), .unit = (unit_), .category = (category_)

static const ke_property properties[] = {
    {KE_PROPERTY("bKSteeringLocked", KE_BOOL, ke_wheel_joint, steering_locked),
     .category = "Steering", .help = "Holds the wheel straight ahead."},
    {ROW("KSteerAngle", steer_angle, KE_RU, "Steering"), .range = KE_ANY_PLACE,
     .help = "The angle about the joint's X that it steers to."},
    {ROW("KProportionalGap", proportional_gap, KE_RU, "Steering"), .range = KE_AT_LEAST(0),
     .help = "Within this of that angle, it slows in proportion."},
    {ROW("KMaxSteerTorque", max_steer_torque, KE_NM, "Steering"), .range = KE_AT_LEAST(0),
     .help = "The most that the steering gives. At 0 the wheel swivels freely."},
    {ROW("KMaxSteerSpeed", max_steer_speed, KE_RU_PER_S, "Steering"), .range = KE_AT_LEAST(0),
     .help = "The fastest that it steers."},
    {ROW("KCurrentSteerAngle", current_steer_angle, KE_RU, "Steering"), .flags = KE_READ_ONLY,
     .help = "How far it has steered."},
    {ROW("KMotorTorque", motor_torque, KE_NM, "Drive"),
     .help = "Drives the wheel about the joint's Y, either way."},
    {ROW("KMaxSpeed", max_speed, KE_RU_PER_S, "Drive"), .range = KE_AT_LEAST(0),
     .help = "The spin that the motor aims for."},
    {ROW("KBraking", braking, KE_NM, "Drive"), .range = KE_AT_LEAST(0),
     .help = "The torque that it takes to turn the wheel."},
    {ROW("KSuspLowLimit", low_limit, KE_KU, "Suspension"), .range = KE_ANY_PLACE,
     .help = "The end of the wheel's travel against the joint's X: how far it can hang."},
    {ROW("KSuspHighLimit", high_limit, KE_KU, "Suspension"), .range = KE_ANY_PLACE,
     .help = "The other end: how far it can be pushed up."},
    {ROW("KSuspStiffness", suspension.stiffness, KE_N_PER_M, "Suspension"), .range = KE_AT_LEAST(0),
     .help = "Of the spring."},
    {ROW("KSuspDamping", suspension.damping, KE_NS_PER_M, "Suspension"), .range = KE_AT_LEAST(0),
     .help = "Of the damper."},
    {ROW("KSuspRef", rest_position, KE_KU, "Suspension"), .range = KE_ANY_PLACE,
     .help = "Where the spring holds a wheel that has no load."},
    {ROW("KWheelHeight", wheel_height, KE_KU, "Suspension"), .flags = KE_READ_ONLY,
     .help = "Where the wheel is in its travel."},
    {0},
};

const ke_class_def ke_wheel_joint_class = {
    .name = "KCarWheelJoint",
    .parent = "KConstraint",
    .help =
        "Holds a wheel, the second actor, to a chassis. It is sprung along and steers about "
        "the joint's X, and spins about its Y. An upright one has Pitch=16384.",
    .size = sizeof(ke_wheel_joint),
    .properties = properties,
    .defaults =
        "bNoDelete=False\nbKSteeringLocked=True\nKProportionalGap=8200\nKMaxSteerTorque=1000\n"
        "KMaxSteerSpeed=2600\nKMaxSpeed=1310700\nKSuspLowLimit=-1\nKSuspHighLimit=1\n"
        "KSuspStiffness=50\nKSuspDamping=5\n",
    .check = check,
};

const ke_joint_kind ke_wheel_joint_kind = {
    .cls = &ke_wheel_joint_class,
    .type = KP_JOINT_WHEEL,
    .holds = refit_wheel,
    .define = define,
    .read = read_outputs,
    .fault = fault,
};
