#include "joint/kind.h"

static const kp_field fields[] = {KP_STRUCT(kp_joint_def, dashpot, kp_spring, kp_spring_fields),
                                  {0}};

static void write_linear_rows(kp_row_writer *writer, const kp_joint_def *def) {
    writer->main = KP_DISTANCE;
    for (int axis = 0; axis < 3; axis++) {
        kp_write_spring(writer, KP_OFFSET_X + axis, def->dashpot, 0);
    }
}

static void write_angular_rows(kp_row_writer *writer, const kp_joint_def *def) {
    writer->main = KP_TWIST;
    writer->geometry.target = kp_quat_identity();
    for (int axis = 0; axis < 3; axis++) {
        kp_write_spring(writer, KP_TURN_X + axis, def->dashpot, 0);
    }
}

const kp_joint_kind kp_linear_dashpot_kind = {.fields = fields, .write_rows = write_linear_rows};
const kp_joint_kind kp_angular_dashpot_kind = {.fields = fields, .write_rows = write_angular_rows};
