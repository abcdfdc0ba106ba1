// A rope, and the winch that it becomes with a motor. turns[0] is the length paid out, or 0
// until that has been measured.
#include "joint/kind.h"

static const kp_field fields[] = {KP_STRUCT(kp_joint_def, rope, kp_axis, kp_axis_fields), {0}};

static void set_defaults(kp_joint_def *def) {
    def->rope.limit = (kp_limit){.enabled = true, .low = 0, .high = -1};
}

static bool settle(kp_joint_def *def, const kp_joint_view *view, kp_refusal *why) {
    return kp_settle_lengths(&def->rope.limit, view, "rope.limit", why);
}

// A winch winds in no further than this many metres, so that the rope keeps a direction.
#define MIN_ROPE_METRES 1e-3f

static void write_winch(kp_row_writer *writer, const kp_axis *rope) {
    kp_row *row = kp_write_stop(writer, KP_DISTANCE, -INFINITY, 0, (kp_spring){0}, 0);
    row->low = -rope->motor.max_force;
    row->flags = KP_ROW_DRIVE | KP_ROW_WINCH;
    writer->geometry.winch.speed = rope->motor.speed;
    writer->geometry.winch.is_servo = rope->motor.servo;
    writer->geometry.winch.target = rope->motor.target;
    writer->geometry.winch.slow_gap = rope->motor.slow_gap;
    writer->geometry.winch.shortest =
        kp_max(rope->limit.enabled ? rope->limit.low : 0, MIN_ROPE_METRES);
    writer->geometry.winch.longest = rope->limit.enabled ? rope->limit.high : INFINITY;
}

static void write_rows(kp_row_writer *writer, const kp_joint_def *def) {
    const kp_axis *rope = &def->rope;
    writer->main = KP_DISTANCE;
    writer->forgets_turns = rope->motor.max_force == 0;
    if (rope->motor.max_force > 0) {
        write_winch(writer, rope);
    }
    if (rope->limit.enabled && rope->limit.high < INFINITY) {
        kp_write_stop(writer, KP_DISTANCE, -INFINITY, rope->limit.high, rope->limit.spring,
                      rope->limit.bounciness);
    }
    kp_row *friction = kp_write_friction(writer, KP_DISTANCE, rope->friction);
    if (friction) {
        friction->high = 0;
    }
    kp_row *reel = kp_write_spring(writer, KP_DISTANCE, rope->spring, rope->spring_target);
    if (reel) {
        reel->law = KP_LAW_SOFT_STOP;
        reel->lower = -INFINITY;
    }
}

const kp_joint_kind kp_rope_kind = {
    .fields = fields, .write_rows = write_rows, .set_defaults = set_defaults, .settle = settle};
