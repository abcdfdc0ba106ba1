// KPulley.
#include "karma/constraint/constraint.h"

typedef struct pulley {
    ke_constraint constraint;
    kp_vec3 offsets[2], wheels[2];
    float ratio, length, friction;
    float placed_lengths[2];
} pulley;

// In the world, in metres.
static kp_vec3 wheel(const pulley *self, int end) {
    kp_pose own = ke_actor_pose(&self->constraint.kactor.actor);
    return ke_to_metres(kp_to_world(own, self->wheels[end]));
}

static void place(ke_constraint *constraint, kp_pose frames[2]) {
    ke_place_at_offsets(constraint, ((pulley *)constraint)->offsets, frames);
}

static void measure(ke_constraint *constraint) {
    pulley *self = (pulley *)constraint;
    for (int end = 0; end < 2; end++) {
        self->placed_lengths[end] = kp_distance(ke_end_point(constraint, end), wheel(self, end));
    }
}

static void define(const ke_constraint *constraint, kp_joint_def *def) {
    const pulley *self = (const pulley *)constraint;
    float as_placed = self->placed_lengths[0] + self->ratio * self->placed_lengths[1];
    ke_swap_ends(def);
    def->pulley = (kp_pulley_def){
        .pulley_a = wheel(self, 0),
        .pulley_b = wheel(self, 1),
        .ratio = self->ratio,
        .length = self->length < 0 ? as_placed : ke_metres(self->length),
        .friction = self->friction,
    };
}

#define ROW(name, type, field) KE_PROPERTY(name, type, pulley, field), .category = "Pulley"

static const ke_property properties[] = {
    KE_OFFSET_PROPERTIES(pulley, "Pulley"),
    {ROW("KWheel1", KE_VECTOR, wheels[0]), .unit = KE_UU, .range = KE_ANY_PLACE,
     .help = "Where the first actor's rope goes over its wheel, in the pulley's frame."},
    {ROW("KWheel2", KE_VECTOR, wheels[1]), .unit = KE_UU, .range = KE_ANY_PLACE,
     .help = "The same for the second actor's rope."},
    {ROW("KRatio", KE_FLOAT, ratio), .range = KE_ABOVE(0),
     .help = "The second actor is pulled this many times as hard, and moves that much less."},
    {ROW("KLength", KE_FLOAT, length), .unit = KE_UU, .range = KE_ANY_PLACE,
     .help = "The first rope plus KRatio times the second. Below 0, it is as placed."},
    {ROW("KFrictionForce", KE_FLOAT, friction), .unit = KE_N, .range = KE_AT_LEAST(0),
     .help = "The force that it takes to run the rope."},
    {ROW("KPlacedLengths", KE_FLOAT, placed_lengths), .count = 2, .flags = KE_HIDDEN},
    {0},
};

const ke_class_def ke_pulley_class = {
    .name = "KPulley",
    .parent = "KConstraint",
    .help = "Hangs two actors from one rope over fixed wheels. The rope can go slack.",
    .size = sizeof(pulley),
    .properties = properties,
    .defaults =
        "KRatio=1\n"
        "KLength=-1\n"
        "bKDisableCollision=False\n",
};

const ke_joint_kind ke_pulley_kind = {
    .cls = &ke_pulley_class,
    .type = KP_JOINT_PULLEY,
    .place = place,
    .measure = measure,
    .define = define,
    .changed = ke_offset_changed,
};
