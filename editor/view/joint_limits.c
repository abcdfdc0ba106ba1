#include "view/joint_limits.h"

#include "edit/joints.h"

#include <karmic/engine/platform.h>

#include <stdio.h>

#define LOW_COLOR ED_CYAN
#define HIGH_COLOR ED_ORANGE
#define RU (1 / KE_RADIANS_PER_RU)

// In points on the screen.
static const float dial_radius = 112, lane = 16;

// One way in which a joint can move, as the mover goes and with the solver's sign.
typedef struct dial {
    const ed_draw_context *drawing;
    ed_rail rail;
    float point; // UU
    float now;
    float low, high; // infinite where it is free
} dial;

static kp_pose base_of(const ed_joint *joint) {
    return joint->frames[!joint->mover];
}

static kp_pose moved_pose(const ed_joint *joint) {
    return kp_pose_relative(base_of(joint), joint->frames[joint->mover]);
}

static dial dial_on(const ed_draw_context *drawing, kp_vec3 centre, kp_vec3 axis, kp_vec3 zero,
                    bool turns) {
    float point = ed_point_size(drawing->camera, centre);
    return (dial){drawing,   {{centre, axis, zero, turns ? dial_radius * point : 0}, turns},
                  point,     0,
                  -INFINITY, INFINITY};
}

// The pointer lies along `pointer`, in the mover's frame.
static dial turning_dial(const ed_draw_context *drawing, const ed_joint *joint, int axis,
                         kp_vec3 pointer) {
    kp_pose base = base_of(joint);
    kp_vec3 own = kp_scale(ed_axis(kp_quat_identity(), axis), joint->sense);
    dial d = dial_on(drawing, base.position, kp_rotate(base.rotation, own),
                     kp_rotate(base.rotation, pointer), true);
    kp_vec3 now = kp_rotate(moved_pose(joint).rotation, pointer);
    d.now = atan2f(kp_dot(now, kp_cross(own, pointer)), kp_dot(now, pointer));
    d.now = axis ? d.now : joint->turns.x + remainderf(d.now - joint->turns.x, 2 * KP_PI);
    return d;
}

// It points at the body, so that the arc is the one that the body sweeps.
static dial twist_dial(const ed_draw_context *drawing, const ed_joint *joint) {
    kp_vec3 across = {0, joint->reach.y, joint->reach.z};
    return turning_dial(drawing, joint, 0,
                        kp_length(across) > 1 ? kp_normalize(across) : kp_v3(0, 1, 0));
}

static dial line_dial(const ed_draw_context *drawing, kp_vec3 from, kp_vec3 axis, kp_vec3 mover) {
    kp_vec3 aside = kp_cross(axis, ed_gaze(drawing->camera));
    aside = kp_length(aside) > 0.01f ? kp_normalize(aside) : kp_perpendicular(axis);
    dial d = dial_on(drawing, from, axis, aside, false);
    d.now = kp_dot(kp_sub(mover, from), axis);
    return d;
}

static dial sliding_dial(const ed_draw_context *drawing, const ed_joint *joint, int axis) {
    kp_pose base = base_of(joint);
    return line_dial(drawing, base.position, kp_scale(ed_axis(base.rotation, axis), joint->sense),
                     joint->frames[joint->mover].position);
}

// Each kind of handle has a lane of its own, so that none hides another.
static ed_rail in_lane(const dial *d, float number) {
    ed_rail rail = d->rail;
    rail.circle.radius += number * lane * d->point;
    return rail;
}

static void draw_tick(const dial *d, ed_rail rail, float value, ed_pen pen) {
    kp_vec3 root = d->rail.turns ? d->rail.circle.centre : ed_on_rail(in_lane(d, 0), value);
    ed_line(d->drawing->sketch, pen, root, ed_on_rail(rail, value));
}

static void draw_range(dial *d, bool limited, float low, float high, uint32_t color) {
    ed_sketch *sketch = d->drawing->sketch;
    ed_pen pen = {ed_faded(color, limited ? 255 : 120), limited ? 2.5f : 1, false};
    if (limited) {
        d->low = low;
        d->high = high;
    }
    if (d->rail.turns) {
        ed_arc(sketch, pen, d->rail.circle, limited ? low : 0, limited ? high : 2 * KP_PI);
        ed_sector(sketch, ed_faded(color, 44), d->rail.circle, limited ? low : 0,
                  limited ? high : 0);
    } else {
        float far = 200 * d->point;
        ed_line(sketch, pen, ed_on_rail(d->rail, limited && isfinite(low) ? low : d->now - far),
                ed_on_rail(d->rail, limited && isfinite(high) ? high : d->now + far));
    }
}

static ed_handle stop_handle(const dial *d, bool is_high, float value, const char *path,
                             float unit) {
    ed_rail rail = in_lane(d, d->rail.turns ? 0 : 1);
    ed_handle handle = ed_handle_on(rail, value, is_high ? HIGH_COLOR : LOW_COLOR,
                                    is_high ? "High limit" : "Low limit", path, unit);
    handle.is_ghost = !isfinite(d->low) && !isfinite(d->high);
    *(is_high ? &handle.least : &handle.most) = is_high ? d->low : d->high;
    if (!handle.is_ghost) {
        draw_tick(d, rail, value, (ed_pen){handle.color, 2.5f, false});
    }
    return handle;
}

static void offer_stops(const dial *d, const char *low, const char *high, float unit) {
    ed_offer(d->drawing, stop_handle(d, false, d->low, low, unit));
    ed_offer(d->drawing, stop_handle(d, true, d->high, high, unit));
}

// One property sets both.
static void offer_even_stops(const dial *d, const char *path, float unit) {
    for (int high = 0; high < 2; high++) {
        ed_handle handle = stop_handle(d, high, high ? d->high : d->low, path, high ? unit : -unit);
        float most = d->rail.turns ? KP_PI : INFINITY;
        handle.least = high ? 0 : -most;
        handle.most = high ? most : 0;
        ke_snprintf(handle.label, sizeof handle.label, "Limit");
        ed_offer(d->drawing, handle);
    }
}

static void offer_target(const dial *d, int which, float value, const char *path, float unit) {
    uint32_t color = which ? ED_VIOLET : ED_GREEN;
    ed_rail rail = in_lane(d, d->rail.turns ? (float)which - 2.2f : (float)which + 2);
    draw_tick(d, rail, value, (ed_pen){color, 1.5f, false});
    ed_handle handle =
        ed_handle_on(rail, value, color, which ? "Second target" : "Target", path, unit);
    handle.least = d->low;
    handle.most = d->high;
    ed_offer(d->drawing, handle);
}

static void offer_scrub(const dial *d) {
    ed_rail rail = in_lane(d, d->rail.turns ? 1.6f : -1.6f);
    draw_tick(d, rail, d->now, (ed_pen){ed_faded(ED_WHITE, 200), 1, false});
    ed_handle handle = ed_handle_on(rail, d->now, ED_WHITE, "Preview", NULL, 1);
    handle.job = ED_SCRUBS;
    handle.least = d->low;
    handle.most = d->high;
    ed_offer(d->drawing, handle);
}

static void draw_motor(const dial *d, float speed) {
    ed_rail rail = in_lane(d, d->rail.turns ? -2.2f : 2);
    float travel = (d->rail.turns ? 1.1f : 60 * d->point) * (speed < 0 ? -1.0f : 1);
    kp_vec3 last = ed_on_rail(rail, d->now), way = {0};
    for (int i = 1; i <= 8; i++) {
        kp_vec3 next = ed_on_rail(rail, d->now + travel * (float)i / 8);
        ed_line(d->drawing->sketch, (ed_pen){ED_GREEN, 2.5f, false}, last, next);
        way = kp_normalize(kp_sub(next, last));
        last = next;
    }
    ed_arrowhead(d->drawing->sketch, ED_GREEN, kp_add_scaled(last, way, 10 * d->point), way,
                 14 * d->point);
}

// A joint with no limits shows where they would be. Dragging one switches both on.
static void offer_ghosts(const dial *d, bool is_rope) {
    const char *set_up = d->rail.turns ? "bKLimited=True\nKLowLimit=-150deg\nKHighLimit=150deg"
                         : is_rope     ? "bKLimited=True\nKLowLimit=0\nKHighLimit=1000"
                                       : "bKLimited=True\nKLowLimit=-100\nKHighLimit=100";
    float high = d->rail.turns ? KP_PI * 150 / 180
                 : is_rope     ? 1000
                               : 100,
          low = is_rope ? 0 : -high;
    for (int is_high = 0; is_high < 2; is_high++) {
        ed_handle handle =
            stop_handle(d, is_high, is_high ? high : low, is_high ? "KHighLimit" : "KLowLimit",
                        d->rail.turns ? RU : 1);
        handle.least = is_high || is_rope ? low : -INFINITY;
        handle.most = is_high ? INFINITY : high;
        handle.set_up = set_up;
        ed_offer(d->drawing, handle);
    }
}

static void draw_powered(dial d, const ed_joint *joint, const kp_axis *axis) {
    const ke_powered *own = ke_powered_of(joint->actor);
    bool is_rope = joint->def.type == KP_JOINT_ROPE, limited = own && own->limited;
    float size = d.rail.turns ? 1 : KE_UU_PER_METRE, unit = d.rail.turns ? RU : 1;
    if (limited || !is_rope) {
        draw_range(&d, limited, axis->limit.low * size, axis->limit.high * size, ED_YELLOW);
    }
    if (!own) {
        return;
    }
    if (limited) {
        offer_stops(&d, "KLowLimit", "KHighLimit", unit);
    } else {
        offer_ghosts(&d, is_rope);
    }
    ed_drive_names names = ed_drive_names_of(joint->actor);
    if (ke_powered_holds_speed(own)) {
        draw_motor(&d, own->speed);
    } else if (own->type != KE_HT_NORMAL) {
        float solver =
            (own->type == KE_HT_SPRINGY ? axis->spring_target : axis->motor.target) * size;
        for (int alt = 0; alt < 2; alt++) {
            float written = (alt ? own->alt_desired : own->desired) / unit;
            float value = alt == own->use_alt_desired ? solver
                          : is_rope && written < 0    ? d.now
                                                      : written;
            offer_target(&d, alt, value, alt ? names.alt_target : names.target, unit);
        }
    }
    offer_scrub(&d);
}

static dial span_dial(const ed_draw_context *drawing, const ed_joint *joint) {
    kp_vec3 from = joint->frames[1].position, to = joint->frames[0].position;
    kp_vec3 axis = kp_distance(from, to) > 0.01f ? kp_normalize(kp_sub(to, from)) : kp_v3(0, 0, -1);
    return line_dial(drawing, from, axis, to);
}

static void draw_spring(const ed_draw_context *drawing, const ed_joint *joint) {
    dial d = span_dial(drawing, joint);
    d.low = 0;
    offer_target(&d, 0, joint->def.spring.rest_length * KE_UU_PER_METRE, "KRestLength", 1);
    offer_scrub(&d);
}

// The rim is where the solver's ellipse of swings takes the mover's X.
static void draw_cone(const ed_draw_context *drawing, const ed_joint *joint,
                      const float halves[2]) {
    kp_pose base = base_of(joint);
    float radius = dial_radius * ed_point_size(drawing->camera, base.position);
    kp_vec3 last = {0};
    for (int i = 0; i <= 48; i++) {
        float around = (float)i * KP_PI / 24;
        kp_quat swing =
            kp_quat_from_turn(kp_v3(0, halves[0] * cosf(around), halves[1] * sinf(around)));
        kp_vec3 rim = kp_to_world(base, kp_rotate(swing, kp_v3(radius, 0, 0)));
        if (i) {
            ed_line(drawing->sketch, (ed_pen){ED_YELLOW, 2, false}, last, rim);
            ed_triangle(drawing->sketch, (ed_pen){.color = ed_faded(ED_YELLOW, 30)}, base.position,
                        last, rim);
        }
        last = rim;
    }
}

static void draw_swing(const ed_draw_context *drawing, const ed_joint *joint, int axis, float half,
                       const char *path, float unit) {
    dial d = turning_dial(drawing, joint, axis, kp_v3(1, 0, 0));
    draw_range(&d, path != NULL, -half, half, ed_axis_color(axis));
    if (path) {
        offer_even_stops(&d, path, unit);
    }
    d.rail.circle.radius += axis == 2 ? lane * d.point : 0;
    offer_scrub(&d);
}

static void draw_cone_limit(const ed_draw_context *drawing, const ed_joint *joint) {
    const float halves[2] = {joint->def.cone.swing_y, joint->def.cone.swing_z};
    float unit = ke_has_wiki_rules(ke_constraint_of(joint->actor)) ? 2 * RU : RU;
    draw_cone(drawing, joint, halves);
    draw_swing(drawing, joint, 1, halves[0], "KHalfAngle", unit);
    draw_swing(drawing, joint, 2, halves[1], "KHalfAngle", unit);
}

static void draw_six_axis_slide(const ed_draw_context *drawing, const ed_joint *joint, int axis) {
    const kp_six_axis_def *six = &joint->def.six_axis;
    kp_vec3 pick = kp_scale(ed_axis(kp_quat_identity(), axis), KE_UU_PER_METRE);
    bool limited = six->linear_motion[axis] == KP_MOTION_LIMITED;
    bool ranges = six->linear_limit_shape == KP_LIMIT_RANGES;
    float even = six->linear_limit.limit * KE_UU_PER_METRE;
    char low[32], high[32], target[32];
    ke_snprintf(low, sizeof low, "LowLinearLimit.%c", "XYZ"[axis]);
    ke_snprintf(high, sizeof high, "HighLinearLimit.%c", "XYZ"[axis]);
    ke_snprintf(target, sizeof target, "TargetPosition.%c", "XYZ"[axis]);
    dial d = sliding_dial(drawing, joint, axis);
    draw_range(&d, limited, ranges ? kp_dot(six->linear_low, pick) : -even,
               ranges ? kp_dot(six->linear_high, pick) : even, ed_axis_color(axis));
    if (limited && ranges) {
        offer_stops(&d, low, high, 1);
    } else if (limited) {
        offer_even_stops(&d, "LinearLimit.Limit", 1);
    }
    if (six->linear_drive[axis].spring > 0) {
        offer_target(&d, 0, kp_dot(six->target_position, pick), target, 1);
    }
    offer_scrub(&d);
}

// The ball or the box that two or three limited axes allow.
static void draw_six_axis_room(const ed_draw_context *drawing, const ed_joint *joint) {
    const kp_six_axis_def *six = &joint->def.six_axis;
    kp_vec3 limited = {six->linear_motion[0] == KP_MOTION_LIMITED,
                       six->linear_motion[1] == KP_MOTION_LIMITED,
                       six->linear_motion[2] == KP_MOTION_LIMITED};
    float count = limited.x + limited.y + limited.z,
          even = six->linear_limit.limit * KE_UU_PER_METRE;
    ed_pen pen = {ed_faded(ED_YELLOW, 170), 1.5f, false};
    kp_pose base = base_of(joint);
    for (int axis = 0; axis < 3 && six->linear_limit_shape == KP_LIMIT_ROUND; axis++) {
        if (count - kp_dot(limited, ed_axis(kp_quat_identity(), axis)) == 2) {
            ed_ring(drawing->sketch, pen,
                    ed_circle_about(base.position, ed_axis(base.rotation, axis), even));
        }
    }
    if (count > 1 && six->linear_limit_shape != KP_LIMIT_ROUND) {
        bool ranges = six->linear_limit_shape == KP_LIMIT_RANGES;
        kp_vec3 low =
            kp_mul(limited, ranges ? ke_to_uu(six->linear_low) : kp_v3(-even, -even, -even));
        kp_vec3 high =
            kp_mul(limited, ranges ? ke_to_uu(six->linear_high) : kp_v3(even, even, even));
        kp_pose middle = kp_pose_at(kp_scale(kp_add(low, high), joint->sense / 2));
        ed_outline(drawing->sketch, pen,
                   &(ed_box){kp_pose_mul(base, middle), kp_scale(kp_sub(high, low), 0.5f)});
    }
}

static void draw_rotation_target(const ed_draw_context *drawing, const ed_joint *joint) {
    const kp_six_axis_def *six = &joint->def.six_axis;
    kp_vec3 turn = kp_quat_to_turn(six->target_rotation);
    bool is_driven = false;
    for (int axis = 0; axis < 3; axis++) {
        const kp_drive *drive = six->slerp ? &six->slerp_drive
                                : axis     ? &six->swing_drive
                                           : &six->twist_drive;
        if (drive->spring <= 0 || six->angular_motion[axis] == KP_MOTION_LOCKED) {
            continue;
        }
        dial d =
            axis ? turning_dial(drawing, joint, axis, kp_v3(1, 0, 0)) : twist_dial(drawing, joint);
        ed_handle handle = ed_handle_on(
            in_lane(&d, (float)axis - 3.2f), kp_dot(turn, ed_axis(kp_quat_identity(), axis)),
            ED_GREEN, (const char *[]){"Target twist", "Target about Y", "Target about Z"}[axis],
            "TargetRotation", 1);
        handle.job = ED_TURNS_TARGET;
        handle.part = axis;
        handle.turn = turn;
        handle.least = -KP_PI;
        handle.most = KP_PI;
        ed_offer(drawing, handle);
        is_driven = true;
    }
    if (is_driven) {
        kp_pose base = base_of(joint);
        float length = dial_radius * ed_point_size(drawing->camera, base.position);
        kp_vec3 way =
            ed_axis(kp_quat_mul(base.rotation, kp_quat_from_turn(kp_scale(turn, joint->sense))), 0);
        kp_vec3 tip = kp_add_scaled(base.position, way, length);
        ed_line(drawing->sketch, (ed_pen){ED_GREEN, 2, false}, base.position, tip);
        ed_arrowhead(drawing->sketch, ED_GREEN, tip, way, length / 8);
    }
}

static void draw_six_axis(const ed_draw_context *drawing, const ed_joint *joint) {
    static const char *const swing_paths[] = {"AngularYLimit.Limit", "AngularZLimit.Limit"};
    const kp_six_axis_def *six = &joint->def.six_axis;
    const kp_motion *turning = six->angular_motion;
    const float halves[2] = {six->swing_y.limit, six->swing_z.limit};
    draw_six_axis_room(drawing, joint);
    if (turning[1] == KP_MOTION_LIMITED && turning[2] == KP_MOTION_LIMITED) {
        draw_cone(drawing, joint, halves);
    }
    for (int axis = 0; axis < 3; axis++) {
        if (six->linear_motion[axis] != KP_MOTION_LOCKED) {
            draw_six_axis_slide(drawing, joint, axis);
        }
        if (axis && turning[axis] != KP_MOTION_LOCKED) {
            draw_swing(drawing, joint, axis, halves[axis - 1],
                       turning[axis] == KP_MOTION_LIMITED ? swing_paths[axis - 1] : NULL, RU);
        }
    }
    if (turning[0] != KP_MOTION_LOCKED) {
        dial d = twist_dial(drawing, joint);
        d.rail.circle.radius *= 0.8f;
        draw_range(&d, turning[0] == KP_MOTION_LIMITED, six->low_twist.limit, six->high_twist.limit,
                   ED_RED);
        if (turning[0] == KP_MOTION_LIMITED) {
            offer_stops(&d, "LowAngularXLimit.Limit", "HighAngularXLimit.Limit", RU);
        }
        offer_scrub(&d);
    }
    draw_rotation_target(drawing, joint);
}

static void draw_wheel(const ed_draw_context *drawing, const ed_joint *joint) {
    const kp_wheel_def *wheel = &joint->def.wheel;
    float size = KE_UU_PER_METRE;
    dial travel = sliding_dial(drawing, joint, 0);
    draw_range(&travel, true, wheel->suspension.limit.low * size,
               wheel->suspension.limit.high * size, ED_YELLOW);
    offer_stops(&travel, "KSuspLowLimit", "KSuspHighLimit", 1 / size);
    offer_target(&travel, 0, wheel->suspension.spring_target * size, "KSuspRef", 1 / size);
    offer_scrub(&travel);
    if (!wheel->steering.limit.enabled) {
        dial steering = turning_dial(drawing, joint, 0, kp_v3(0, 1, 0));
        draw_range(&steering, false, 0, 0, ED_RED);
        offer_target(&steering, 1, wheel->steering.motor.target, "KSteerAngle", RU);
        offer_scrub(&steering);
    }
    kp_pose hub = joint->frames[joint->mover];
    dial spin = dial_on(drawing, hub.position, ed_axis(hub.rotation, 1),
                        ed_axis(base_of(joint).rotation, 0), true);
    ed_ring(drawing->sketch, (ed_pen){ed_faded(ED_GREEN, 120), 1, false},
            in_lane(&spin, -2.2f).circle);
    if (wheel->spin.motor.max_force > 0) {
        draw_motor(&spin, wheel->spin.motor.speed);
    }
}

static void draw_ball(const ed_draw_context *drawing, const ed_joint *joint) {
    draw_swing(drawing, joint, 1, 0, NULL, 1);
    draw_swing(drawing, joint, 2, 0, NULL, 1);
    dial d = twist_dial(drawing, joint);
    draw_range(&d, false, 0, 0, ED_RED);
    offer_scrub(&d);
}

void ed_draw_limits(const ed_draw_context *drawing, const ed_joint *joint) {
    switch (joint->def.type) {
    case KP_JOINT_HINGE:
        draw_powered(twist_dial(drawing, joint), joint, &joint->def.hinge);
        break;
    case KP_JOINT_SLIDER:
        draw_powered(sliding_dial(drawing, joint, 0), joint, &joint->def.slider);
        break;
    case KP_JOINT_ROPE:
        draw_powered(span_dial(drawing, joint), joint, &joint->def.rope);
        break;
    case KP_JOINT_SPRING:
        draw_spring(drawing, joint);
        break;
    case KP_JOINT_CONE:
        draw_cone_limit(drawing, joint);
        break;
    case KP_JOINT_SIX_AXIS:
        draw_six_axis(drawing, joint);
        break;
    case KP_JOINT_WHEEL:
        draw_wheel(drawing, joint);
        break;
    case KP_JOINT_BALL:
        draw_ball(drawing, joint);
        break;
    default:
        break;
    }
}
