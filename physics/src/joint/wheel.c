#include "joint/angles.h"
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

static bool settle(kp_joint_def *def, const kp_joint_view *view) {
    (void)view;
    return kp_limit_is_ordered(&def->wheel.suspension.limit) &&
           kp_limit_is_ordered(&def->wheel.steering.limit) &&
           kp_limit_is_ordered(&def->wheel.spin.limit);
}

// Only the spin is measured from what turns with the wheel, so it can spin at any speed.
static void write_rows(kp_row_writer *writer) {
    const kp_wheel_def *wheel = &writer->joint->def.wheel;
    kp_mat3 axes = kp_mat3_from_quat(kp_relative_rotation(&writer->view));
    kp_vec3 axle = axes.y, ahead = kp_cross(axle, kp_unit_axis(0));
    float level = kp_length(ahead);
    kp_coordinate camber =
        kp_angle_about(writer, level > 1e-6f ? kp_scale(ahead, 1 / level) : kp_unit_axis(2),
                       kp_atan2(axle.x, level));
    kp_coordinate steering = kp_angle_about(writer, kp_unit_axis(0), kp_atan2(axle.z, axle.y));
    kp_coordinate spin = kp_angle_about(writer, axle, kp_atan2(axes.z.x, axes.x.x));
    kp_count_turns(writer, 0, &steering);
    kp_count_turns(writer, 1, &spin);

    kp_write_rail(writer);
    kp_write_lock(writer, &camber, 0);
    kp_write_axis(writer, &steering, &wheel->steering);
    kp_write_axis(writer, &spin, &wheel->spin);
    kp_write_axis(writer, &writer->main, &wheel->suspension);
}

const kp_joint_kind kp_wheel_kind = {
    .fields = fields, .write_rows = write_rows, .set_defaults = set_defaults, .settle = settle};
