// KWeld.
#include "karma/constraint/constraint.h"

const ke_class_def ke_weld_class = {
    .name = "KWeld",
    .parent = "KConstraint",
    .help = "Holds its actors rigidly together. The load is measured at its Location.",
};

const ke_joint_kind ke_weld_kind = {
    .cls = &ke_weld_class,
    .type = KP_JOINT_WELD,
};
