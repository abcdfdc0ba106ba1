// A squad: linkages of one shape, one to each SIMD lane. The method is that of a single mechanism,
// and the files here answer to their namesakes in the folder above.
//
// No lane may depend on another, or the bits would depend on the width. So work that only some
// lanes need is masked, and may be skipped only where it would change nothing. Spare lanes repeat
// the first.
#pragma once

#include "solver/kernel.h"
#include "solver/tuning.h"

// A joint's rows are three for its point, and then up to three angles: locks first, then stops.
enum {
    POINT_ROWS = 3,
    MOST_ANGLES = 3,
    MOST_ROWS = POINT_ROWS + MOST_ANGLES
};

// The two ends of a limb's joint.
enum {
    PARENT,
    OWN
};

typedef struct angle_row {
    wide3 axis;       // the angle grows as the limb turns about it
    wide under, over; // the angle less its low and its high bound
    wide impulse;
} angle_row;

// What a joint has besides, unless it is a ball joint.
typedef struct joint_angles {
    wide_quat frames[2];
    wide low, high, swing_y, swing_z;
    wide twist; // these and the twist's bounds leave out the whole turns that the step began with
    angle_row rows[MOST_ANGLES];
    wide3 torque; // summed over the step
} joint_angles;

// What lasts for a step.
typedef struct limb {
    int slots[LANES];
    int parent, form;
    int angle_count, lock_count;
    bool flipped;
    joint_angles *angles;

    wide mass, inverse_mass;
    wide3 moments;
    wide_quat principal;
    wide3 local_arms[2], centers_apart;
    wide3 leverage[2]; // how far each arm reaches off its body's principal axes

    wide_quat rotation;
    wide_motion offset, start; // `start` is its velocity as the substep began
    wide_body_row own;
    wide3 mean_spin;
    wide_mask borrows, gyroscopic;
    wide3 impulse, force; // on it at the point; the second is summed over the step

    // For the present pose.
    wide3 arms[2], apart;
    wide_axes axes; // principal
    wide3 taken;    // its moments, with what it borrows
    wide_symmetric inverse_inertia;
    wide_motion warm; // what the remembered impulses add to its velocity
} limb;

typedef struct squad_state {
    wide_mask touched; // by a coloured contact or a kinematic body
    wide energy_credit, rounding, total_mass;
    limb limbs[];
} squad_state;

// A body's change of velocity and spin for an impulse and a twist, given what hangs from it.
typedef struct mobility {
    wide m[6][6]; // only the upper triangle
} mobility;

// What lasts for a substep, in a worker's own memory.
typedef struct limb_work {
    wide_motion velocity;
    wide_motion unjoined; // its velocity with no impulse from the joints
    wide3 asked;          // the inertia that the joints' load calls for

    // A solve starts from `motion` and leaves there what it adds. Likewise it turns the rates that
    // are wanted into impulses.
    wide_motion motion;
    wide values[MOST_ROWS];
    wide rates[MOST_ROWS], shift_rates[MOST_ROWS]; // for the account of energy
    wide sides[MOST_ANGLES]; // 1 if it is held at its low bound or locked, -1 at its high, else 0

    // The factor: L D L' of the joint's own rows, and what each does to the parent.
    wide inverse_pivots[MOST_ROWS];
    wide lower[MOST_ROWS * (MOST_ROWS - 1) / 2];
    wide parent_moves[MOST_ROWS][6];

    wide_motion saved_offset;
    wide_quat saved_rotation;
    mobility mobility;
} limb_work;

typedef struct squad {
    kp_solver *solver;
    const kp_squad *plan;
    squad_state *state;
    limb *limbs;
    limb_work *work;
    int first, count; // the limbs that move; a limb 0 that does not is the anchor
    float substep;
} squad;

#define kp_load_squad KP_KERNEL_NAME(kp_load_squad)
#define kp_store_squad KP_KERNEL_NAME(kp_store_squad)
#define kp_follow_anchor KP_KERNEL_NAME(kp_follow_anchor)
#define kp_measure_squad KP_KERNEL_NAME(kp_measure_squad)
#define kp_measure_drift KP_KERNEL_NAME(kp_measure_drift)
#define kp_factor_squad KP_KERNEL_NAME(kp_factor_squad)
#define kp_solve_squad KP_KERNEL_NAME(kp_solve_squad)
#define kp_weigh_squad KP_KERNEL_NAME(kp_weigh_squad)
#define kp_solve_squad_velocities KP_KERNEL_NAME(kp_solve_squad_velocities)
#define kp_undo_squad_drift KP_KERNEL_NAME(kp_undo_squad_drift)
#define kp_tighten_squad KP_KERNEL_NAME(kp_tighten_squad)
#define kp_squad_kinetic_energy KP_KERNEL_NAME(kp_squad_kinetic_energy)
#define kp_settle_squad_energy KP_KERNEL_NAME(kp_settle_squad_energy)

void kp_load_squad(const squad *s);
void kp_store_squad(const squad *s);
// Takes the pose of a kinematic anchor.
void kp_follow_anchor(const squad *s);

// Sets the arms, axes and errors for the present poses.
void kp_measure_squad(const squad *s);
// After a substep's move, puts each row's error in `values`, and leaves the rest as it was.
void kp_measure_drift(const squad *s);

void kp_factor_squad(const squad *s);
// Other lanes get no impulse. Returns twice the kinetic energy of what it adds.
wide kp_solve_squad(const squad *s, wide_mask lanes);

// Sets the inertias that the remembered impulses call for, and `warm`.
void kp_weigh_squad(const squad *s);
// Leaves the squad factored for the rows that ended up held.
void kp_solve_squad_velocities(const squad *s);

// Moves the poses, and leaves the shift in `motion` and `values`. Returns the share of it that the
// velocities may have.
wide kp_undo_squad_drift(const squad *s, wide kinetic);
// Closes what kp_measure_squad found open, and measures again.
void kp_tighten_squad(const squad *s);

wide kp_squad_kinetic_energy(const squad *s);
// Gives the velocities and the remembered impulses their share of the shift, and settles the
// account.
void kp_settle_squad_energy(const squad *s, wide share, wide kinetic);

WIDE_INLINE wide3 point_velocity(wide_motion motion, wide3 arm) {
    return wide3_add(motion.linear, wide3_cross(motion.angular, arm));
}

WIDE_INLINE void displace(limb *l, wide_motion velocity, wide time) {
    wide_motion step = wide_motion_scale(velocity, time);
    l->offset = wide_motion_add(l->offset, step);
    l->rotation = wide_turned(l->rotation, step.angular);
}

// How far an angle is outside its bounds.
WIDE_INLINE wide violation_of(const angle_row *row) {
    return wide_min(row->under, wide_all(0)) + wide_max(row->over, wide_all(0));
}

// The joint's angular impulse on the limb.
WIDE_INLINE wide3 twist_on(const limb *l) {
    wide3 twist = wide3_zero();
    for (int i = 0; i < l->angle_count; i++) {
        twist = wide3_add_scaled(twist, l->angles->rows[i].axis, l->angles->rows[i].impulse);
    }
    return twist;
}

// The change of velocity and spin from an impulse and a twist.
WIDE_INLINE wide_motion answer(const limb *l, wide_motion impulse) {
    return (wide_motion){wide3_scale(impulse.linear, l->inverse_mass),
                         wide3_transform(&l->inverse_inertia, impulse.angular)};
}

WIDE_INLINE wide_mask is_borrowing(const limb *l) {
    return (l->taken.x > l->moments.x) | (l->taken.y > l->moments.y) | (l->taken.z > l->moments.z);
}

// Turning about an axis moves only what lies off that axis.
WIDE_INLINE wide3 off_axes(wide3 v) {
    v = wide3_abs(v);
    return (wide3){v.y + v.z, v.z + v.x, v.x + v.y};
}
