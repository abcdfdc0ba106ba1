// KBSJoint.
#include "karma/constraint/constraint.h"

typedef struct ball_joint {
    ke_constraint constraint;
    float friction;
} ball_joint;

static void define(const ke_constraint *constraint, kp_joint_def *def) {
    def->ball.friction = ((const ball_joint *)constraint)->friction;
}

static const ke_property properties[] = {
    {KE_PROPERTY("KFrictionTorque", KE_FLOAT, ball_joint, friction), .unit = KE_NM,
     .range = KE_AT_LEAST(0), .category = "Constraint",
     .help = "The torque that it takes to turn it."},
    {0},
};

const ke_class_def ke_ball_joint_class = {
    .name = "KBSJoint",
    .parent = "KConstraint",
    .help = "A ball and socket: its actors share its Location, and turn freely.",
    .size = sizeof(ball_joint),
    .properties = properties,
};

const ke_joint_kind ke_ball_joint_kind = {
    .cls = &ke_ball_joint_class,
    .type = KP_JOINT_BALL,
    .define = define,
};
