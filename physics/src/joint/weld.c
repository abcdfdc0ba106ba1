#include "joint/kind.h"

static const kp_field fields[] = {{0}};

static void write_rows(kp_row_writer *writer, const kp_joint_def *def) {
    (void)def;
    kp_write_shared_point(writer);
    kp_write_no_turn(writer);
}

const kp_joint_kind kp_weld_kind = {.fields = fields, .write_rows = write_rows};
