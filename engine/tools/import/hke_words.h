// The words of an HKE file. Only hke.c includes this.
#pragma once

// In a form, n is a name, w a word that is passed over, i an integer, r a real, f a flag, v a
// vector and q a rotation.
typedef struct field_group {
    const char *form, *keywords;
} field_group;

// clang-format off
static const field_group field_groups[] = {
    {"i", "VERSION COLLISION_MASK"},
    {"w", "RESOLVER ODE_SOLVER"},
    {"q", "ROTATION LOCAL_ROT_A LOCAL_ROT_B"},
    {"vr", "PLANE"},
    {"nn", "NO_COLLISION"},
    {"wiwi", "COLLISIONS_ENABLED"},
    {"nvq", "BEGIN_MARKER"},
    {"n", "DISPLAY_BODY GEOMETRY COLLECTION RB_COLLECTION BODY_A BODY_B RIGID_BODY_A RIGID_BODY_B "
          "RIGID_BODY_REFERENCE RIGID_BODY_ATTACHED"},
    {"f", "FAST_SUBSPACE HAS_DEACTIVATOR COLLISIONS_DISABLED ACTIVE CASTS_SHADOWS CONVEX "
          "HAS_TWO_BODIES TWO_BODIES TWO_BODIED ON_COMPRESSION ON_EXTENSION IS_BREAKABLE "
          "IS_LIMITED"},
    {"r", "WORLD_SCALE TOLERANCE DEACTIVATOR_SHORT_FREQUENCY DEACTIVATOR_LONG_FREQUENCY "
          "REFRESH_RATE ELLASTICITY STATIC_FRICTION DYNAMIC_FRICTION MASS RADIUS LINEAR_DRAG "
          "ANGULAR_DRAG RESTITUTION REST_LENGTH DAMPING STRENGTH DEACTIVATION_THRESHOLD "
          "LINEAR_STRENGTH ANGULAR_STRENGTH TAU LIMIT_MIN_ANGLE LIMIT_MAX_ANGLE LIMIT_FRICTION "
          "TWIST_MIN TWIST_MAX CONE_MIN CONE_MAX PLANE_MIN PLANE_MAX SPRING_LENGTH PARALLEL_MIN "
          "PARALLEL_MAX PERPENDICULAR_MIN PERPENDICULAR_MAX"},
    {"v", "GRAVITY TRANSLATION LINEAR_VELOCITY ANGULAR_VELOCITY DISPLACEMENT POINT_A POINT_B "
          "LOCAL_POINT_A LOCAL_POINT_B LOCAL_POS_A LOCAL_POS_B HINGE_POS_IN_A HINGE_DIR_IN_A "
          "HINGE_DIR_PERP_IN_A HINGE_POS_IN_B HINGE_DIR_IN_B HINGE_DIR_PERP_IN_B WORLD_HINGE_POS "
          "WORLD_HINGE_DIR CS_TO_REF_TM_COL0 CS_TO_REF_TM_COL1 CS_TO_REF_TM_COL2 CS_TO_REF_TM_COL3 "
          "CS_TO_ATT_TM_COL0 CS_TO_ATT_TM_COL1 CS_TO_ATT_TM_COL2 CS_TO_ATT_TM_COL3 "
          "WORLD_PIVOT_POINT TWIST_AXIS PLANE_AXIS"},
};

// A record starts with BEGIN_kind, a type if it has `types`, and a name.
typedef struct record_kind {
    const char *kind;
    const char *types;       // that can be read; "" if none can
    const char *other_types; // known by name alone
} record_kind;

static const record_kind record_kinds[] = {
    {"WORLD", NULL, NULL},
    {"SUBSPACE", NULL, NULL},
    {"RIGID_BODY", NULL, NULL},
    {"DISABLED_COLLISIONS_LIST", NULL, NULL},
    {"ENABLED_COLLISION_GROUPS", NULL, NULL},
    {"MARKER_LIST", NULL, NULL},
    {"DISPLAY_WORLD", "", NULL},
    {"DEFLECTOR", "", NULL},
    {"GEOMETRY", "Inline", "TKFile"},
    {"COLLECTION", "RBCollection", "FastClothCollection FastSoftCollection FastRopeCollection"},
    {"PRIMITIVE", "GeometricPrimitive SphericalPrimitive PlanarPrimitive", ""},
    {"ACTION", "Drag Spring Dashpot FastConstraintSolver",
     "Deactivator AngularDashpot Motor KeyFrame"},
    {"CONSTRAINT", "Hinge Ragdoll StiffSpring LimitedPointToPoint",
     "PointToPoint FatPointToPoint Carwheel"},
};
// clang-format on
