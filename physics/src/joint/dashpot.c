#include "joint/angles.h"
#include "joint/kind.h"

static const kp_field fields[] = {KP_STRUCT(kp_joint_def, dashpot, kp_spring, kp_spring_fields),
                                  {0}};

static void write_linear_rows(kp_row_writer *writer) {
    for (int axis = 0; axis < 3; axis++) {
        kp_coordinate offset = kp_measure_offset(writer, axis);
        kp_write_spring(writer, &offset, writer->joint->def.dashpot, 0);
    }
    writer->main = kp_measure_distance(writer);
    writer->inverse_length = 0; // its rows already hold it sideways
}

static void write_angular_rows(kp_row_writer *writer) {
    kp_coordinate parts[3];
    kp_measure_turn(writer, kp_quat_identity(), parts);
    for (int axis = 0; axis < 3; axis++) {
        kp_write_spring(writer, &parts[axis], writer->joint->def.dashpot, 0);
    }
    writer->main = kp_measure_twist(writer);
}

const kp_joint_kind kp_linear_dashpot_kind = {.fields = fields, .write_rows = write_linear_rows};
const kp_joint_kind kp_angular_dashpot_kind = {.fields = fields, .write_rows = write_angular_rows};
