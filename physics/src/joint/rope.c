// A rope, and the winch that it becomes with a motor. turns[0] is the length paid out, or 0
// until that has been measured.
#include "joint/kind.h"

static const kp_field fields[] = {KP_STRUCT(kp_joint_def, rope, kp_axis, kp_axis_fields), {0}};

static void set_defaults(kp_joint_def *def) {
    def->rope.limit = (kp_limit){.enabled = true, .low = 0, .high = -1};
}

static bool settle(kp_joint_def *def, const kp_joint_view *view) {
    return kp_settle_lengths(&def->rope.limit, view);
}

static float drum_speed(const kp_axis *rope, double length, float substep) {
    float shortest = kp_max(rope->limit.enabled ? rope->limit.low : 0, 1e-3f);
    float longest = rope->limit.enabled ? rope->limit.high : INFINITY;
    return kp_clamp(kp_motor_speed(&rope->motor, length, substep),
                    kp_min((float)(shortest - length) / substep, 0),
                    kp_max((float)(longest - length) / substep, 0));
}

static void advance(kp_joint *joint, float substep) {
    if (joint->def.rope.motor.max_force > 0) {
        joint->turns[0] += (double)drum_speed(&joint->def.rope, joint->turns[0], substep) * substep;
    }
}

static void write_winch(kp_row_writer *writer, const kp_coordinate *shortening) {
    const kp_joint *joint = writer->joint;
    const kp_motor *motor = &joint->def.rope.motor;
    bool slips = joint->rows[0].impulse >= 0.9999f * motor->max_force * writer->substep;
    if (joint->turns[0] > 0 && !(slips && joint->turns[0] < writer->main.value)) {
        writer->turns[0] = joint->turns[0];
    }
    kp_row *row = kp_write_row(writer, KP_ROW_STOP, shortening, -writer->turns[0]);
    row->speed = -drum_speed(&joint->def.rope, writer->turns[0], writer->substep);
    row->low = 0;
    row->high = motor->max_force;
    row->is_drive = true;
}

static void write_rows(kp_row_writer *writer) {
    const kp_axis *rope = &writer->joint->def.rope;
    writer->main = kp_measure_distance(writer);
    writer->turns[0] = writer->main.value;
    kp_coordinate shortening = kp_negated(writer->main);
    if (rope->motor.max_force > 0) {
        write_winch(writer, &shortening);
    }
    if (rope->limit.enabled && rope->limit.high < INFINITY) {
        kp_write_stop(writer, &shortening, -rope->limit.high, rope->limit.spring,
                      rope->limit.bounciness);
    }
    kp_row *friction = kp_write_friction(writer, &shortening, rope->friction);
    if (friction) {
        friction->low = 0;
    }
    kp_row *reel = kp_write_spring(writer, &shortening, rope->spring, -rope->spring_target);
    if (reel) {
        reel->low = 0;
        reel->high = reel->error < 0 ? INFINITY : 0;
    }
}

const kp_joint_kind kp_rope_kind = {.fields = fields,
                                    .write_rows = write_rows,
                                    .set_defaults = set_defaults,
                                    .settle = settle,
                                    .advance = advance};
