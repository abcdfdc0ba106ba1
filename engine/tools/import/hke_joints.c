// Springs, dashpots and constraints.
#include "karma/layer.h"
#include "tools/import/hke_scene.h"

// The Xtra multiplied a dashpot's strength and damping by this.
#define DASHPOT_GAIN 151.0f

// The first end is the body that is held. The second's body is NULL for the world.
typedef struct joint {
    ke_hke_scene *scene;
    const ke_hke_record *record;
    const ke_hke_body *bodies[2];
    kp_pose frames[2]; // in each body's frame, in UU
} joint;

static kp_pose end_pose(const joint *j, int end) {
    return j->bodies[end] ? j->bodies[end]->pose : kp_pose_identity();
}

static float angle(const joint *j, const char *keyword, float otherwise) {
    return kp_clamp(ke_hke_number(j->record, keyword, otherwise), -100, 100);
}

// In a mirror a turn goes the other way, so X is reversed to keep the sense of the limits.
static kp_pose frame_of(const joint *j, const char *origin, const char *x, const char *y) {
    return (kp_pose){ke_hke_place(j->scene, j->record, origin),
                     kp_quat_from_axes(kp_neg(ke_hke_vector(j->scene, j->record, x)),
                                       kp_neg(ke_hke_vector(j->scene, j->record, y)))};
}

static void place_in_world(joint *j, kp_pose frame) {
    for (int end = 0; end < 2; end++) {
        j->frames[end] = kp_pose_relative(end_pose(j, end), frame);
    }
}

static void begin(const joint *j, const char *class_name) {
    ke_draft *draft = j->scene->draft;
    ke_draft_actor(draft, class_name, j->record->name);
    ke_draft_pose(draft, kp_pose_mul(end_pose(j, 1), j->frames[1]));
    for (int end = 0; end < 2 && j->bodies[end]; end++) {
        ke_draft_line(draft, "KConstraintActor%d=%s", end + 1, j->bodies[end]->name);
    }
    ke_draft_line(draft, "bKDisableCollision=False");
}

static void begin_between_points(joint *j, const char *class_name, const char *first,
                                 const char *second) {
    j->frames[0] = kp_pose_at(ke_hke_place(j->scene, j->record, first));
    j->frames[1] = kp_pose_at(ke_hke_place(j->scene, j->record, second));
    begin(j, class_name);
    ke_draft_vector(j->scene->draft, "KOffset1", j->frames[0].position);
    if (j->bodies[1]) {
        ke_draft_vector(j->scene->draft, "KOffset2", j->frames[1].position);
    }
}

static void begin_with_frames(const joint *j, const char *class_name) {
    static const char *const names[2][3] = {{"KPos1", "KPriAxis1", "KSecAxis1"},
                                            {"KPos2", "KPriAxis2", "KSecAxis2"}};
    begin(j, class_name);
    for (int end = 0; end < 2; end++) {
        kp_mat3 axes = kp_mat3_from_quat(j->frames[end].rotation);
        ke_draft_vector(j->scene->draft, names[end][0], ke_to_metres(j->frames[end].position));
        ke_draft_vector(j->scene->draft, names[end][1], axes.x);
        ke_draft_vector(j->scene->draft, names[end][2], axes.y);
    }
}

static void write_length(const joint *j, const char *keyword) {
    float metres = kp_min(ke_hke_amount(j->record, keyword, 0), 2e4f);
    ke_draft_number(j->scene->draft, "KRestLength", metres * KE_UU_PER_METRE);
}

static void write_spring(joint *j) {
    ke_draft *draft = j->scene->draft;
    begin_between_points(j, "KSpring", "POINT_A", "POINT_B");
    write_length(j, "REST_LENGTH");
    ke_draft_number(draft, "KStiffness", ke_hke_amount(j->record, "RESTITUTION", 0));
    ke_draft_number(draft, "KDamping", ke_hke_amount(j->record, "DAMPING", 0));
    if (!ke_hke_flag(j->record, "ON_COMPRESSION", true)) {
        ke_draft_line(draft, "bKOnCompression=False");
    }
    if (!ke_hke_flag(j->record, "ON_EXTENSION", true)) {
        ke_draft_line(draft, "bKOnExtension=False");
    }
}

static void write_dashpot(joint *j) {
    ke_draft *draft = j->scene->draft;
    begin_between_points(j, "KLinearDashpot", "LOCAL_POINT_A", "LOCAL_POINT_B");
    ke_draft_number(draft, "KStiffness", DASHPOT_GAIN * ke_hke_amount(j->record, "STRENGTH", 0));
    ke_draft_number(draft, "KDamping", DASHPOT_GAIN * ke_hke_amount(j->record, "DAMPING", 0));
}

static void write_rod(joint *j) {
    begin_between_points(j, "KSpring", "LOCAL_POINT_A", "LOCAL_POINT_B");
    write_length(j, "SPRING_LENGTH");
    ke_draft_line(j->scene->draft, "KStiffness=1000000000");
    ke_draft_line(j->scene->draft, "KDamping=10000000");
}

static void write_range(const joint *j, const char *low_name, const char *high_name, float one,
                        float other) {
    ke_draft_number(j->scene->draft, low_name, kp_min(one, other) / KE_RADIANS_PER_RU);
    ke_draft_number(j->scene->draft, high_name, kp_max(one, other) / KE_RADIANS_PER_RU);
}

static void write_hinge(joint *j) {
    if (ke_hke_find(j->record, "WORLD_HINGE_POS")) {
        place_in_world(j, frame_of(j, "WORLD_HINGE_POS", "WORLD_HINGE_DIR", ""));
    } else {
        j->frames[0] = frame_of(j, "HINGE_POS_IN_A", "HINGE_DIR_IN_A", "HINGE_DIR_PERP_IN_A");
        j->frames[1] =
            ke_hke_find(j->record, "HINGE_POS_IN_B")
                ? frame_of(j, "HINGE_POS_IN_B", "HINGE_DIR_IN_B", "HINGE_DIR_PERP_IN_B")
                : kp_pose_relative(end_pose(j, 1), kp_pose_mul(end_pose(j, 0), j->frames[0]));
    }
    begin_with_frames(j, "KHinge");
    if (ke_hke_flag(j->record, "IS_LIMITED", false)) {
        ke_draft_line(j->scene->draft, "bKLimited=True");
        write_range(j, "KLowLimit", "KHighLimit", angle(j, "LIMIT_MIN_ANGLE", 0),
                    angle(j, "LIMIT_MAX_ANGLE", 0));
        ke_draft_number(j->scene->draft, "KFrictionTorque",
                        ke_hke_amount(j->record, "LIMIT_FRICTION", 0));
    }
}

// Our swings are the same each way, so the second frame is tilted to the middle of their ranges.
static void write_cone(joint *j, const float low[2], const float high[2]) {
    ke_draft *draft = j->scene->draft;
    kp_vec3 tilt = {0, (low[0] + high[0]) / 2, (low[1] + high[1]) / 2};
    j->frames[1].rotation = kp_quat_mul(j->frames[1].rotation, kp_quat_from_turn(tilt));
    begin_with_frames(j, "KConfigurableJoint");
    ke_draft_line(draft, "bSwapBodies=True");
    for (int axis = 'X'; axis <= 'Z'; axis++) {
        ke_draft_line(draft, "%cMotion=JM_Locked", axis);
        ke_draft_line(draft, "Angular%cMotion=JM_Limited", axis);
    }
    write_range(j, "LowAngularXLimit.Limit", "HighAngularXLimit.Limit",
                kp_clamp(angle(j, "TWIST_MIN", -KP_PI), -KP_PI, KP_PI),
                kp_clamp(angle(j, "TWIST_MAX", KP_PI), -KP_PI, KP_PI));
    for (int i = 0; i < 2; i++) {
        ke_draft_number(draft, i ? "AngularZLimit.Limit" : "AngularYLimit.Limit",
                        kp_min(fabsf(high[i] - low[i]) / 2, KP_PI) / KE_RADIANS_PER_RU);
    }
}

static void write_ragdoll(joint *j) {
    if (ke_hke_find(j->record, "WORLD_PIVOT_POINT")) {
        place_in_world(j, frame_of(j, "WORLD_PIVOT_POINT", "TWIST_AXIS", "PLANE_AXIS"));
    } else {
        j->frames[0] = frame_of(j, "CS_TO_ATT_TM_COL3", "CS_TO_ATT_TM_COL0", "CS_TO_ATT_TM_COL1");
        j->frames[1] = frame_of(j, "CS_TO_REF_TM_COL3", "CS_TO_REF_TM_COL0", "CS_TO_REF_TM_COL1");
    }
    float low = angle(j, "CONE_MIN", -KP_PI), high = angle(j, "CONE_MAX", KP_PI);
    float half = fabsf(high - low) / 2;
    write_cone(j, (const float[]){low, kp_clamp(angle(j, "PLANE_MIN", -half), -half, half)},
               (const float[]){high, kp_clamp(angle(j, "PLANE_MAX", half), -half, half)});
}

static void write_limited_ball(joint *j) {
    const ke_hke_scene *scene = j->scene;
    kp_quat axes = kp_quat_from_axes(kp_neg(ke_hke_direction(scene, (const float[]){1, 0, 0})),
                                     kp_neg(ke_hke_direction(scene, (const float[]){0, 1, 0})));
    for (int end = 0; end < 2; end++) {
        kp_quat turn = ke_hke_rotation(scene, j->record, end ? "LOCAL_ROT_B" : "LOCAL_ROT_A");
        j->frames[end] =
            (kp_pose){ke_hke_place(scene, j->record, end ? "LOCAL_POS_B" : "LOCAL_POS_A"),
                      kp_quat_mul(turn, axes)};
    }
    write_cone(
        j, (const float[]){angle(j, "PARALLEL_MIN", -KP_PI), angle(j, "PERPENDICULAR_MIN", -KP_PI)},
        (const float[]){angle(j, "PARALLEL_MAX", KP_PI), angle(j, "PERPENDICULAR_MAX", KP_PI)});
}

static void write_strength(const joint *j, bool has_break_torque) {
    ke_draft *draft = j->scene->draft;
    ke_draft_line(draft, "bKBreakOnExceed=True");
    ke_draft_number(draft, "KForceThreshold",
                    kp_max(ke_hke_amount(j->record, "LINEAR_STRENGTH", 1e9f), 1e-6f));
    if (has_break_torque) {
        ke_draft_number(draft, "BreakTorque", ke_hke_amount(j->record, "ANGULAR_STRENGTH", 0));
    } else if (ke_hke_is(j->record, "CONSTRAINT", "Hinge")) {
        ke_warning(draft->log, j->record->place,
                   "%s breaks by force alone: its ANGULAR_STRENGTH is left out", j->record->name);
    }
}

typedef struct joint_type {
    const char *type, *ends[2], *has_two;
    void (*write)(joint *j);
    bool has_break_torque;
} joint_type;

static const joint_type joint_types[] = {
    {"Spring", {"BODY_A", "BODY_B"}, "HAS_TWO_BODIES", write_spring, false},
    {"Dashpot", {"BODY_A", "BODY_B"}, "TWO_BODIES", write_dashpot, false},
    {"StiffSpring", {"RIGID_BODY_A", "RIGID_BODY_B"}, "TWO_BODIED", write_rod, false},
    {"Hinge", {"RIGID_BODY_A", "RIGID_BODY_B"}, "TWO_BODIED", write_hinge, false},
    {"Ragdoll", {"RIGID_BODY_ATTACHED", "RIGID_BODY_REFERENCE"}, "TWO_BODIED", write_ragdoll, true},
    {"LimitedPointToPoint",
     {"RIGID_BODY_A", "RIGID_BODY_B"},
     "TWO_BODIED",
     write_limited_ball,
     true},
};

void ke_draft_hke_joint(ke_hke_scene *scene, const ke_hke_record *record) {
    const joint_type *type = joint_types;
    while (type + 1 < joint_types + KE_COUNT(joint_types) &&
           strcmp(type->type, record->type) != 0) {
        type++;
    }
    joint j = {.scene = scene, .record = record};
    bool has_two = ke_hke_flag(record, type->has_two, ke_hke_name(record, type->ends[1]) != NULL);
    for (int end = 0; end < 1 + has_two; end++) {
        const char *name = ke_hke_name(record, type->ends[end]);
        j.bodies[end] = ke_hke_look_up(&scene->bodies, name);
        if (!j.bodies[end]) {
            ke_warning(scene->draft->log, record->place,
                       "%s is left out: its %s, %s, is not a body", record->name, type->ends[end],
                       name ? name : "which is missing");
            return;
        }
    }
    type->write(&j);
    if (ke_hke_flag(record, "IS_BREAKABLE", false)) {
        write_strength(&j, type->has_break_torque);
    }
    ke_draft_end_actor(scene->draft);
}
