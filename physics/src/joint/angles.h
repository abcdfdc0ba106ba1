// The angular coordinates of frame B in frame A. B's rotation is taken as a twist about X
// followed by a swing about an axis in the YZ plane, which has no bad pose short of half a turn.
#pragma once

#include "joint/rows.h"

// The narrowest that a soft cone gets, so that its ellipse has a direction everywhere.
#define KP_NARROWEST_CONE 1e-4f

static inline kp_quat kp_relative_rotation(const kp_joint_view *view) {
    return kp_quat_mul(kp_conjugate(view->rotations[0]), view->rotations[1]);
}

// The shortest rotation that takes X where this one does.
kp_quat kp_swing_of(kp_quat rotation);
// From minus to plus a whole turn.
float kp_twist_of(kp_quat rotation);

// The same angle, from minus to plus half a turn.
double kp_wrap_angle(double angle);

// An angle about an axis that is given in A's frame.
static inline kp_coordinate kp_angle_about(const kp_row_writer *writer, kp_vec3 axis, float angle) {
    return (kp_coordinate){kp_jacobian_about(kp_rotate(writer->view.rotations[0], axis)), angle,
                           true};
}

// Gives an angle the whole turns that it has made, as the joint's first or second such angle.
void kp_count_turns(kp_row_writer *writer, int which, kp_coordinate *angle);

kp_coordinate kp_measure_twist(kp_row_writer *writer);
// The three parts of the turn that takes `target` to B, about A's axes.
void kp_measure_turn(const kp_row_writer *writer, kp_quat target, kp_coordinate parts[3]);

void kp_write_no_turn(kp_row_writer *writer);
// Keeps the frames' X, Y or Z axes in line, and leaves the turn about them free.
void kp_write_alignment(kp_row_writer *writer, int axis);
// The turn about Y or Z, where the other swing is locked.
kp_coordinate kp_measure_level_swing(kp_row_writer *writer, int axis);

typedef struct kp_swing_range {
    kp_motion motions[2]; // about Y and about Z
    float half_angles[2], bounciness[2];
    kp_spring spring;
} kp_swing_range;

void kp_write_swing(kp_row_writer *writer, kp_swing_range range);
