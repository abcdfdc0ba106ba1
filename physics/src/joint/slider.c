#include "joint/kind.h"

static const kp_field fields[] = {KP_STRUCT(kp_joint_def, slider, kp_axis, kp_axis_fields), {0}};

static bool settle(kp_joint_def *def, const kp_joint_view *view, kp_refusal *why) {
    (void)view;
    return kp_limit_is_ordered(&def->slider.limit, "slider.limit", why);
}

static void write_rows(kp_row_writer *writer, const kp_joint_def *def) {
    kp_write_rail(writer);
    kp_write_no_turn(writer);
    kp_write_axis(writer, writer->main, &def->slider);
}

const kp_joint_kind kp_slider_kind = {.fields = fields, .write_rows = write_rows, .settle = settle};
