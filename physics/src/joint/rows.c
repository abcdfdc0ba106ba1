#include "joint/rows.h"

// A joint that is allowed to give settles in this time.
#define COMPLIANT_SECONDS 0.02f

kp_coordinate kp_measure_slide(kp_row_writer *writer, kp_vec3 direction) {
    const kp_joint_view *view = &writer->view;
    direction = kp_rotate(view->rotations[0], direction);
    writer->levers[0] = kp_add(view->arms[0], view->apart);
    return (kp_coordinate){kp_jacobian_along(direction, writer->levers[0], view->arms[1]),
                           kp_dot(direction, view->apart), false};
}

kp_coordinate kp_measure_offset(const kp_row_writer *writer, int axis) {
    const kp_joint_view *view = &writer->view;
    return (kp_coordinate){kp_jacobian_along(kp_unit_axis(axis), view->arms[0], view->arms[1]),
                           kp_component(view->apart, axis), false};
}

kp_coordinate kp_measure_distance(kp_row_writer *writer) {
    const kp_joint_view *view = &writer->view;
    float length = kp_length(view->apart);
    kp_vec3 direction = length > 1e-7f ? kp_scale(view->apart, 1 / length)
                                       : kp_rotate(view->rotations[0], kp_unit_axis(0));
    writer->inverse_length = 1 / kp_max(length, 1e-3f);
    return (kp_coordinate){kp_jacobian_along(direction, view->arms[0], view->arms[1]), length,
                           false};
}

void kp_write_lock(kp_row_writer *writer, const kp_coordinate *coordinate, double target) {
    kp_row *row = kp_write_row(writer, KP_ROW_LOCK, coordinate, target);
    if (writer->compliance > 1 / KP_HUGE) {
        row->kind = KP_ROW_SPRING;
        row->spring = (kp_spring){1 / writer->compliance, COMPLIANT_SECONDS / writer->compliance};
    }
}

void kp_write_stop(kp_row_writer *writer, const kp_coordinate *coordinate, double bound,
                   kp_spring spring, float bounciness) {
    kp_row *row = kp_write_row(writer, KP_ROW_STOP, coordinate, bound);
    row->low = 0;
    if (spring.stiffness > 0) {
        row->kind = KP_ROW_SPRING;
        row->spring = spring;
        row->high = row->error < 0 ? INFINITY : 0;
    } else {
        row->bounciness = bounciness;
    }
}

bool kp_write_limit(kp_row_writer *writer, const kp_coordinate *coordinate, const kp_limit *limit) {
    if (!limit->enabled) {
        return false;
    }
    if (limit->low == limit->high && limit->spring.stiffness == 0) {
        kp_write_lock(writer, coordinate, limit->low);
        return true;
    }
    if (limit->low > -INFINITY) {
        kp_write_stop(writer, coordinate, limit->low, limit->spring, limit->bounciness);
    }
    if (limit->high < INFINITY) {
        kp_coordinate reversed = kp_negated(*coordinate);
        kp_write_stop(writer, &reversed, -limit->high, limit->spring, limit->bounciness);
    }
    return false;
}

kp_row *kp_write_spring(kp_row_writer *writer, const kp_coordinate *coordinate, kp_spring spring,
                        double target) {
    if (spring.stiffness == 0 && spring.damping == 0) {
        return NULL;
    }
    kp_row *row = kp_write_row(writer, KP_ROW_SPRING, coordinate, target);
    row->spring = spring;
    return row;
}

kp_row *kp_write_friction(kp_row_writer *writer, const kp_coordinate *coordinate, float force) {
    if (force == 0) {
        return NULL;
    }
    kp_row *row = kp_write_row(writer, KP_ROW_MOTOR, coordinate, coordinate->value);
    row->low = -force;
    row->high = force;
    return row;
}

float kp_motor_speed(const kp_motor *motor, double position, float substep) {
    if (!motor->servo) {
        return motor->speed;
    }
    float top = fabsf(motor->speed), gap = kp_max(motor->slow_gap, kp_max(top * substep, 1e-9f));
    return top * kp_clamp((float)(motor->target - position) / gap, -1, 1);
}

void kp_write_axis(kp_row_writer *writer, const kp_coordinate *coordinate, const kp_axis *axis) {
    if (kp_write_limit(writer, coordinate, &axis->limit)) {
        return;
    }
    kp_row *motor = kp_write_friction(writer, coordinate, axis->motor.max_force);
    if (motor) {
        motor->speed = kp_motor_speed(&axis->motor, coordinate->value, writer->substep);
        motor->is_drive = true;
    }
    kp_write_friction(writer, coordinate, axis->friction);
    kp_write_spring(writer, coordinate, axis->spring, axis->spring_target);
}

void kp_write_shared_point(kp_row_writer *writer) {
    for (int axis = 0; axis < 3; axis++) {
        kp_coordinate offset = kp_measure_offset(writer, axis);
        kp_write_lock(writer, &offset, 0);
    }
}

void kp_write_rail(kp_row_writer *writer) {
    writer->main = kp_measure_slide(writer, kp_unit_axis(0));
    for (int axis = 1; axis < 3; axis++) {
        kp_coordinate sideways = kp_measure_slide(writer, kp_unit_axis(axis));
        kp_write_lock(writer, &sideways, 0);
    }
}

void kp_write_ball_friction(kp_row_writer *writer, float torque) {
    for (int axis = 0; torque > 0 && axis < 3; axis++) {
        kp_coordinate turn = {kp_jacobian_about(kp_unit_axis(axis)), 0, true};
        kp_write_friction(writer, &turn, torque)->group = axis == 0 ? 3 : 0;
    }
}
