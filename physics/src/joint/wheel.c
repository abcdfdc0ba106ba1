#include "joint/kind.h"

static const kp_field fields[] = {
    KP_STRUCT(kp_joint_def, wheel.suspension, kp_axis, kp_axis_fields),
    KP_STRUCT(kp_joint_def, wheel.steering, kp_axis, kp_axis_fields),
    KP_STRUCT(kp_joint_def, wheel.spin, kp_axis, kp_axis_fields),
    {0},
};

static void set_defaults(kp_joint_def *def) {
    def->wheel.steering.limit.enabled = true;
}

static bool settle(kp_joint_def *def, const kp_joint_view *view, kp_refusal *why) {
    (void)view;
    return kp_limit_is_ordered(&def->wheel.suspension.limit, "wheel.suspension.limit", why) &&
           kp_limit_is_ordered(&def->wheel.steering.limit, "wheel.steering.limit", why) &&
           kp_limit_is_ordered(&def->wheel.spin.limit, "wheel.spin.limit", why);
}

// Only the spin is measured from what turns with the wheel, so it can spin at any speed.
static void write_rows(kp_row_writer *writer, const kp_joint_def *def) {
    const kp_wheel_def *wheel = &def->wheel;
    writer->counted = KP_COORDINATE_BIT(KP_STEERING) | KP_COORDINATE_BIT(KP_ROLL);
    kp_write_rail(writer);
    kp_write_lock(writer, KP_CAMBER, 0);
    kp_write_axis(writer, KP_STEERING, &wheel->steering);
    kp_write_axis(writer, KP_ROLL, &wheel->spin);
    kp_write_axis(writer, writer->main, &wheel->suspension);
}

const kp_joint_kind kp_wheel_kind = {
    .fields = fields, .write_rows = write_rows, .set_defaults = set_defaults, .settle = settle};
