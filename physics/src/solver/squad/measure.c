// The rows of plain joints. The angles are those of joint/angles.c.
#include "solver/squad/squad.h"

// Stands for a bound that there is none of.
#define UNBOUNDED 1e18f

WIDE_INLINE wide wide_atan2(wide y, wide x) {
    wide small = wide_min(wide_abs(x), wide_abs(y)), large = wide_max(wide_abs(x), wide_abs(y));
    // Past tan(pi / 8) the series is slow, so measure from the diagonal there.
    wide_mask from_diagonal = small > 0.41421356f * large;
    wide t = (small - wide_only(from_diagonal, large)) /
             wide_max(large + wide_only(from_diagonal, small), wide_all(1e-30f));
    wide t2 = t * t, t4 = t2 * t2;
    wide even = 1.0f + t4 * (1.0f / 5 + t4 * (1.0f / 9 + t4 * (1.0f / 13)));
    wide odd = 1.0f / 3 + t4 * (1.0f / 7 + t4 * (1.0f / 11 + t4 * (1.0f / 15)));
    wide angle = t * (even - t2 * odd) + wide_only(from_diagonal, wide_all(KP_PI / 4));
    angle = wide_select(wide_abs(y) > wide_abs(x), KP_PI / 2 - angle, angle);
    angle = wide_select(x < 0.0f, KP_PI - angle, angle);
    return wide_select(y < 0.0f, -angle, angle);
}

// Of the twists a whole turn apart that fit, the nearest to the one expected.
WIDE_INLINE wide twist_of(wide_quat relative, wide expected) {
    const float rounder = 12582912; // adding it leaves no room for a fraction
    wide angle = 2.0f * wide_atan2(relative.x, relative.w);
    return angle + (((expected - angle) * (0.5f / KP_PI) + rounder) - rounder) * (2 * KP_PI);
}

WIDE_INLINE wide_quat swing_of(wide_quat q) {
    wide size = wide_sqrt(q.w * q.w + q.x * q.x), scale = 1.0f / wide_max(size, wide_all(1e-6f));
    wide_mask reversed = size < 1e-6f;
    return (wide_quat){wide_all(0), wide_select(reversed, q.y, (q.w * q.y - q.x * q.z) * scale),
                       wide_select(reversed, q.z, (q.w * q.z + q.x * q.y) * scale), size};
}

// A joint's angles, with axes along those of its frame A.
typedef struct reading {
    wide3 axes[MOST_ANGLES];
    wide under[MOST_ANGLES], over[MOST_ANGLES];
} reading;

WIDE_INLINE void read_cone(const joint_angles *angles, wide_quat swing, bool oval, reading *found) {
    wide zero = wide_all(0), sine = wide_sqrt(swing.y * swing.y + swing.z * swing.z);
    wide angle = 2.0f * wide_atan2(sine, swing.w), scale = 1.0f / wide_max(sine, wide_all(1e-7f));
    wide_mask leans = sine > 1e-7f, narrow_y = angles->swing_y < angles->swing_z;
    wide3 axis = {zero, wide_select(leans, swing.y * scale, wide_only(narrow_y, wide_all(1))),
                  wide_select(leans, swing.z * scale, wide_only(wide_not(narrow_y), wide_all(1)))};
    wide3 gradient = axis;
    found->under[0] = angles->swing_y - angle;
    found->over[0] = wide_all(-UNBOUNDED);
    if (oval) {
        wide3 slope = {zero, axis.y / (angles->swing_y * angles->swing_y),
                       axis.z / (angles->swing_z * angles->swing_z)};
        wide3 normal = wide3_scale(slope, 1.0f / wide3_length(slope));
        wide outward = wide3_dot(normal, axis), around = normal.z * axis.y - normal.y * axis.z;
        wide stretch = wide_select(
            sine > 1e-4f, angle / wide_max(2.0f * sine * swing.w, wide_all(0.02f)), wide_all(1));
        gradient = wide3_add_scaled(wide3_scale(axis, outward),
                                    wide3_cross(wide_axes_of(swing).x, axis), around * stretch);
        found->under[0] = (1.0f / wide_sqrt(wide3_dot(slope, axis)) - angle) * outward;
    }
    found->axes[0] = wide3_sub(wide3_zero(), gradient);
}

// The twist's row is the last, and is there even if nothing limits it.
WIDE_INLINE int twist_row(const limb *l) {
    return l->lock_count ? 2 : 1;
}

WIDE_INLINE void read_angles(const limb *l, wide_quat relative, wide expected_twist,
                             reading *found) {
    const wide zero = wide_all(0), one = wide_all(1);
    int form = l->form & ~KP_PLAIN_TWIST_LIMIT;
    if (form == KP_PLAIN_WELD) {
        wide twice = wide_select(relative.w < 0.0f, wide_all(-2), wide_all(2));
        wide3 turn = {relative.x * twice, relative.y * twice, relative.z * twice};
        *found = (reading){{{one, zero, zero}, {zero, one, zero}, {zero, zero, one}},
                           {turn.x, turn.y, turn.z},
                           {turn.x, turn.y, turn.z}};
        return;
    }
    wide_quat swing = swing_of(relative);
    if (form == KP_PLAIN_HINGE) {
        found->axes[0] = (wide3){zero, one, zero};
        found->axes[1] = (wide3){zero, zero, one};
        found->under[0] = found->over[0] = swing.y + swing.y;
        found->under[1] = found->over[1] = swing.z + swing.z;
    } else {
        read_cone(l->angles, swing, form == KP_PLAIN_OVAL_CONE, found);
    }
    wide3 x = wide_axes_of(relative).x;
    wide scale = 1.0f / wide_max(x.x + one, wide_all(0.01f));
    wide twist = l->angles->twist = twist_of(relative, expected_twist);
    found->axes[twist_row(l)] = (wide3){one, x.y * scale, x.z * scale};
    found->under[twist_row(l)] = twist - l->angles->low;
    found->over[twist_row(l)] = twist - l->angles->high;
}

// Returns B's frame as A's sees it.
WIDE_INLINE wide_quat place_frames(const limb *l, const limb *parent, wide_quat *frame_a) {
    const limb *a = l->flipped ? l : parent, *b = l->flipped ? parent : l;
    *frame_a = wide_quat_mul(a->rotation, l->angles->frames[0]);
    return wide_quat_mul(wide_conjugate(*frame_a),
                         wide_quat_mul(b->rotation, l->angles->frames[1]));
}

WIDE_INLINE wide3 apart_at(const limb *l, const limb *parent, wide3 parent_arm, wide3 arm) {
    return wide3_add(l->centers_apart, wide3_sub(wide3_add(l->offset.linear, arm),
                                                 wide3_add(parent->offset.linear, parent_arm)));
}

static void measure_angles(const limb *l, const limb *parent) {
    wide_quat frame_a;
    reading found;
    read_angles(l, place_frames(l, parent, &frame_a), l->angles->twist, &found);
    wide_axes axes = wide_axes_of(frame_a);
    for (int i = 0; i <= twist_row(l); i++) {
        angle_row *row = &l->angles->rows[i];
        wide3 axis = wide3_from(&axes, found.axes[i]);
        row->axis = l->flipped ? wide3_sub(wide3_zero(), axis) : axis;
        row->under = found.under[i];
        row->over = found.over[i];
    }
}

void kp_measure_squad(const squad *s) {
    for (limb *l = s->limbs + 1; l < s->limbs + s->count; l++) {
        const limb *parent = &s->limbs[l->parent];
        l->arms[PARENT] = wide3_rotate(parent->rotation, l->local_arms[PARENT]);
        l->arms[OWN] = wide3_rotate(l->rotation, l->local_arms[OWN]);
        l->apart = apart_at(l, parent, l->arms[PARENT], l->arms[OWN]);
        if (l->angle_count) {
            measure_angles(l, parent);
        }
    }
}

static void measure_angle_drift(const squad *s, int index) {
    const limb *l = &s->limbs[index];
    limb_work *work = &s->work[index];
    wide3 turning = wide3_sub(work->velocity.angular, s->work[l->parent].velocity.angular);
    wide expected =
        l->angles->twist + wide3_dot(l->angles->rows[twist_row(l)].axis, turning) * s->substep;
    wide_quat frame_a;
    reading found;
    read_angles(l, place_frames(l, &s->limbs[l->parent], &frame_a), expected, &found);
    for (int i = 0; i < l->angle_count; i++) {
        work->values[POINT_ROWS + i] =
            wide_select(work->sides[i] < 0.0f, found.over[i], found.under[i]);
    }
}

void kp_measure_drift(const squad *s) {
    for (int i = 1; i < s->count; i++) {
        const limb *l = &s->limbs[i], *parent = &s->limbs[l->parent];
        wide3 apart = apart_at(l, parent, wide3_rotate(parent->rotation, l->local_arms[PARENT]),
                               wide3_rotate(l->rotation, l->local_arms[OWN]));
        s->work[i].values[0] = apart.x;
        s->work[i].values[1] = apart.y;
        s->work[i].values[2] = apart.z;
        if (l->angle_count) {
            measure_angle_drift(s, i);
        }
    }
}
