#include "joint/angles.h"
#include "joint/kind.h"

static const kp_field fields[] = {{0}};

static void write_rows(kp_row_writer *writer) {
    kp_write_shared_point(writer);
    kp_write_no_turn(writer);
}

static kp_plain_joint as_plain(const kp_joint_def *def) {
    (void)def;
    return (kp_plain_joint){.form = KP_PLAIN_WELD};
}

const kp_joint_kind kp_weld_kind = {
    .fields = fields, .write_rows = write_rows, .as_plain = as_plain};
