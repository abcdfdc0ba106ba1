#include "joint/kind.h"

static const kp_field fields[] = {KP_STRUCT(kp_joint_def, distance, kp_axis, kp_axis_fields), {0}};

static void set_defaults(kp_joint_def *def) {
    def->distance.limit = (kp_limit){.enabled = true, .low = -1, .high = -1};
}

static bool settle(kp_joint_def *def, const kp_joint_view *view, kp_refusal *why) {
    return kp_settle_lengths(&def->distance.limit, view, "distance.limit", why);
}

static void write_rows(kp_row_writer *writer, const kp_joint_def *def) {
    writer->main = KP_DISTANCE;
    kp_write_axis(writer, writer->main, &def->distance);
}

const kp_joint_kind kp_distance_kind = {
    .fields = fields, .write_rows = write_rows, .set_defaults = set_defaults, .settle = settle};
