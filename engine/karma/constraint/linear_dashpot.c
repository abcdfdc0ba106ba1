// KLinearDashpot.
#include "karma/constraint/constraint.h"

typedef struct linear_dashpot {
    ke_constraint constraint;
    kp_vec3 offsets[2];
    kp_spring strength;
} linear_dashpot;

static void place(ke_constraint *constraint, kp_pose frames[2]) {
    ke_place_at_offsets(constraint, ((linear_dashpot *)constraint)->offsets, frames);
}

static void define(const ke_constraint *constraint, kp_joint_def *def) {
    def->dashpot = ke_unless_slack(((const linear_dashpot *)constraint)->strength);
}

static const ke_property properties[] = {
    KE_OFFSET_PROPERTIES(linear_dashpot, "Dashpot"),
    KE_STRENGTH_PROPERTIES(linear_dashpot, "Dashpot", KE_N_PER_M, KE_NS_PER_M),
    {0},
};

const ke_class_def ke_linear_dashpot_class = {
    .name = "KLinearDashpot",
    .parent = "KConstraint",
    .help = "Draws two points together, damped in every direction, and leaves turning free.",
    .size = sizeof(linear_dashpot),
    .properties = properties,
    .defaults =
        "KStiffness=150\n"
        "KDamping=15\n",
};

const ke_joint_kind ke_linear_dashpot_kind = {
    .cls = &ke_linear_dashpot_class,
    .type = KP_JOINT_LINEAR_DASHPOT,
    .place = place,
    .define = define,
    .changed = ke_offset_changed,
};
