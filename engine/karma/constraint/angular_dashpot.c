// KAngularDashpot.
#include "karma/constraint/constraint.h"

typedef struct angular_dashpot {
    ke_constraint constraint;
    kp_spring strength;
} angular_dashpot;

// It is the first actor's own axes that turn to the constraint's.
static void place(ke_constraint *constraint, kp_pose frames[2]) {
    (void)constraint;
    frames[0].rotation = kp_quat_identity();
}

static void define(const ke_constraint *constraint, kp_joint_def *def) {
    def->dashpot = ke_unless_slack(((const angular_dashpot *)constraint)->strength);
}

static const ke_property properties[] = {
    KE_STRENGTH_PROPERTIES(angular_dashpot, "Dashpot", KE_NM_PER_RAD, KE_NMS_PER_RAD),
    {0},
};

const ke_class_def ke_angular_dashpot_class = {
    .name = "KAngularDashpot",
    .parent = "KConstraint",
    .help =
        "Turns the first actor toward its Rotation, which then goes round with the second "
        "actor. It leaves position free.",
    .size = sizeof(angular_dashpot),
    .properties = properties,
    .defaults =
        "KStiffness=200\n"
        "KDamping=20\n",
};

const ke_joint_kind ke_angular_dashpot_kind = {
    .cls = &ke_angular_dashpot_class,
    .type = KP_JOINT_ANGULAR_DASHPOT,
    .following = KE_FOLLOWS_ALWAYS,
    .place = place,
    .define = define,
};
