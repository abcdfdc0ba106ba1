#include "joint/kind.h"

static const kp_field fields[] = {
    KP_PLACE(kp_joint_def, pulley.pulley_a),
    KP_PLACE(kp_joint_def, pulley.pulley_b),
    KP_FLOAT(kp_joint_def, pulley.ratio, 1e-6f, 1e6f),
    KP_REAL(kp_joint_def, pulley.length),
    KP_CAP(kp_joint_def, pulley.friction),
    {0},
};

// An end cannot be drawn through its pulley, where the rope would have no direction.
#define MIN_ROPE_METRES 0.01f

static void set_defaults(kp_joint_def *def) {
    def->pulley.ratio = 1;
    def->pulley.length = -1;
}

static bool settle(kp_joint_def *def, const kp_joint_view *view, kp_refusal *why) {
    (void)why;
    kp_pulley_def *pulley = &def->pulley;
    if (pulley->length < 0) {
        kp_vec3 rope_b = kp_add(kp_sub(view->origin_a, pulley->pulley_b), view->apart);
        pulley->length =
            kp_distance(view->origin_a, pulley->pulley_a) + pulley->ratio * kp_length(rope_b);
    }
    return true;
}

static void write_rows(kp_row_writer *writer, const kp_joint_def *def) {
    const kp_pulley_def *pulley = &def->pulley;
    writer->main = KP_ROPE_B;
    writer->geometry.pulleys[0] = pulley->pulley_a;
    writer->geometry.pulleys[1] = pulley->pulley_b;
    writer->geometry.ratio = pulley->ratio;
    kp_write_stop(writer, KP_ROPE_TOTAL, -INFINITY, pulley->length, (kp_spring){0}, 0);
    kp_write_stop(writer, KP_ROPE_A, MIN_ROPE_METRES, INFINITY, (kp_spring){0}, 0);
    kp_write_stop(writer, KP_ROPE_B, MIN_ROPE_METRES, INFINITY, (kp_spring){0}, 0);
    kp_row *friction = kp_write_friction(writer, KP_ROPE_B, pulley->friction);
    if (friction) {
        friction->flags = KP_ROW_WHEN_TAUT;
    }
}

const kp_joint_kind kp_pulley_kind = {
    .fields = fields, .write_rows = write_rows, .set_defaults = set_defaults, .settle = settle};
