#include "joint/kind.h"

static const kp_field fields[] = {
    KP_STRUCT(kp_joint_def, spring.spring, kp_spring, kp_spring_fields),
    KP_PLACE(kp_joint_def, spring.rest_length),
    KP_BOOL(kp_joint_def, spring.on_compression),
    KP_BOOL(kp_joint_def, spring.on_extension),
    {0},
};

static void set_defaults(kp_joint_def *def) {
    def->spring.rest_length = -1;
    def->spring.on_compression = def->spring.on_extension = true;
}

static bool settle(kp_joint_def *def, const kp_joint_view *view, kp_refusal *why) {
    (void)why;
    if (def->spring.rest_length < 0) {
        def->spring.rest_length = kp_length(view->apart);
    }
    return true;
}

static void write_rows(kp_row_writer *writer, const kp_joint_def *def) {
    const kp_spring_def *spring = &def->spring;
    writer->main = KP_DISTANCE;
    kp_row *row = kp_write_spring(writer, writer->main, spring->spring, spring->rest_length);
    if (row && !(spring->on_compression && spring->on_extension)) {
        row->law = KP_LAW_SOFT_STOP;
        row->lower = spring->on_compression ? 0 : -INFINITY;
        row->upper = spring->on_extension ? 0 : INFINITY;
    }
}

const kp_joint_kind kp_spring_kind = {
    .fields = fields, .write_rows = write_rows, .set_defaults = set_defaults, .settle = settle};
