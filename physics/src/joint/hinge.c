#include "joint/angles.h"
#include "joint/kind.h"

static const kp_field fields[] = {KP_STRUCT(kp_joint_def, hinge, kp_axis, kp_axis_fields), {0}};

static bool settle(kp_joint_def *def, const kp_joint_view *view) {
    (void)view;
    return kp_limit_is_ordered(&def->hinge.limit);
}

static void write_rows(kp_row_writer *writer) {
    kp_write_shared_point(writer);
    kp_write_alignment(writer, 0);
    writer->main = kp_measure_twist(writer);
    kp_write_axis(writer, &writer->main, &writer->joint->def.hinge);
}

static kp_plain_joint as_plain(const kp_joint_def *def) {
    const kp_axis *axis = &def->hinge;
    bool idle = axis->motor.max_force == 0 && axis->friction == 0 && axis->spring.stiffness == 0 &&
                axis->spring.damping == 0;
    return idle ? kp_plain_with_twist(KP_PLAIN_HINGE, &axis->limit) : (kp_plain_joint){0};
}

static kp_pin pin(const kp_joint_def *def) {
    (void)def;
    return KP_PIN_X;
}

const kp_joint_kind kp_hinge_kind = {
    .fields = fields, .write_rows = write_rows, .settle = settle, .as_plain = as_plain, .pin = pin};
