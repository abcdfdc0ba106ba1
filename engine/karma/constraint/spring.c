// KSpring.
#include "karma/constraint/constraint.h"

typedef struct spring {
    ke_constraint constraint;
    kp_vec3 offsets[2];
    kp_spring strength;
    float rest_length, placed_length;
    bool on_compression, on_extension;
} spring;

static void place(ke_constraint *constraint, kp_pose frames[2]) {
    ke_place_at_offsets(constraint, ((spring *)constraint)->offsets, frames);
}

static void measure(ke_constraint *constraint) {
    ((spring *)constraint)->placed_length =
        kp_distance(ke_end_point(constraint, 0), ke_end_point(constraint, 1));
}

static void define(const ke_constraint *constraint, kp_joint_def *def) {
    const spring *self = (const spring *)constraint;
    def->spring = (kp_spring_def){
        .spring = ke_unless_slack(self->strength),
        .rest_length = self->rest_length < 0 ? self->placed_length : ke_metres(self->rest_length),
        .on_compression = self->on_compression,
        .on_extension = self->on_extension,
    };
}

#define ROW(name, type, field) KE_PROPERTY(name, type, spring, field), .category = "Spring"

static const ke_property properties[] = {
    KE_OFFSET_PROPERTIES(spring, "Spring"),
    KE_STRENGTH_PROPERTIES(spring, "Spring", KE_N_PER_M, KE_NS_PER_M),
    {ROW("KRestLength", KE_FLOAT, rest_length), .unit = KE_UU, .range = KE_ANY_PLACE,
     .help = "The length at which it does nothing. Below 0, it is the length as placed."},
    {ROW("bKOnCompression", KE_BOOL, on_compression),
     .help = "It acts when shorter than its rest length. Without this it is a bungee."},
    {ROW("bKOnExtension", KE_BOOL, on_extension),
     .help = "It acts when longer than its rest length. Without this it is a buffer."},
    {ROW("KPlacedLength", KE_FLOAT, placed_length), .flags = KE_HIDDEN},
    {0},
};

const ke_class_def ke_spring_class = {
    .name = "KSpring",
    .parent = "KConstraint",
    .help = "A spring along the line between two points.",
    .size = sizeof(spring),
    .properties = properties,
    .defaults =
        "KStiffness=50\n"
        "KRestLength=-1\n"
        "bKOnCompression=True\n"
        "bKOnExtension=True\n",
};

const ke_joint_kind ke_spring_kind = {
    .cls = &ke_spring_class,
    .type = KP_JOINT_SPRING,
    .place = place,
    .measure = measure,
    .define = define,
    .changed = ke_offset_changed,
};
