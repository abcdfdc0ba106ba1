#include "joint/kind.h"

static const kp_field fields[] = {KP_STRUCT(kp_joint_def, hinge, kp_axis, kp_axis_fields), {0}};

static bool settle(kp_joint_def *def, const kp_joint_view *view, kp_refusal *why) {
    (void)view;
    return kp_limit_is_ordered(&def->hinge.limit, "hinge.limit", why);
}

static void write_rows(kp_row_writer *writer, const kp_joint_def *def) {
    kp_write_shared_point(writer);
    kp_write_alignment(writer, 0);
    writer->main = KP_TWIST;
    kp_write_axis(writer, writer->main, &def->hinge);
}

static kp_pin pin(const kp_joint_def *def) {
    (void)def;
    return KP_PIN_X;
}

const kp_joint_kind kp_hinge_kind = {
    .fields = fields, .write_rows = write_rows, .settle = settle, .pin = pin};
