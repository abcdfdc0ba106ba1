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
#define SHORTEST 0.01f

static void set_defaults(kp_joint_def *def) {
    def->pulley.ratio = 1;
    def->pulley.length = -1;
}

static kp_coordinate measure_side(const kp_pulley_def *pulley, const kp_joint_view *view,
                                  int side) {
    kp_vec3 rope = kp_sub(view->origin_a, side ? pulley->pulley_b : pulley->pulley_a);
    rope = side ? kp_add(rope, view->apart) : rope;
    kp_coordinate length = {.value = kp_length(rope)};
    length.jacobian.linear[side] = kp_normalize(rope);
    length.jacobian.angular[side] = kp_cross(view->arms[side], length.jacobian.linear[side]);
    return length;
}

static bool settle(kp_joint_def *def, const kp_joint_view *view) {
    kp_pulley_def *pulley = &def->pulley;
    if (pulley->length < 0) {
        pulley->length = (float)(measure_side(pulley, view, 0).value +
                                 pulley->ratio * measure_side(pulley, view, 1).value);
    }
    return true;
}

static void write_rows(kp_row_writer *writer) {
    const kp_pulley_def *pulley = &writer->joint->def.pulley;
    kp_coordinate a = measure_side(pulley, &writer->view, 0),
                  b = measure_side(pulley, &writer->view, 1);
    kp_coordinate used = a;
    used.value += pulley->ratio * b.value;
    used.jacobian.linear[1] = kp_scale(b.jacobian.linear[1], pulley->ratio);
    used.jacobian.angular[1] = kp_scale(b.jacobian.angular[1], pulley->ratio);
    kp_coordinate spare = kp_negated(used);
    kp_write_stop(writer, &spare, -pulley->length, (kp_spring){0}, 0);
    kp_write_stop(writer, &a, SHORTEST, (kp_spring){0}, 0);
    kp_write_stop(writer, &b, SHORTEST, (kp_spring){0}, 0);
    kp_row *friction = kp_write_friction(writer, &b, pulley->friction);
    if (friction && used.value < pulley->length - KP_TOUCH_GAP) {
        friction->low = friction->high = 0; // a slack rope does not rub
    }
    writer->main = b;
    writer->inverse_length = 1 / kp_max(kp_min((float)a.value, (float)b.value), SHORTEST);
}

const kp_joint_kind kp_pulley_kind = {
    .fields = fields, .write_rows = write_rows, .set_defaults = set_defaults, .settle = settle};
