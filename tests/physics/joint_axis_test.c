// Limits, friction, motors and springs act alike on every free axis of every joint.
#include "physics/rig.h"

typedef enum axis_kind {
    HINGE,
    SLIDER,
    DISTANCE,
    SUSPENSION,
    STEERING,
    SPIN
} axis_kind;

#define ON_EVERY_AXIS(test)                                                                        \
    CASE(test, "hinge", HINGE), CASE(test, "slider", SLIDER), CASE(test, "distance", DISTANCE),    \
        CASE(test, "suspension", SUSPENSION), CASE(test, "steering", STEERING),                    \
        CASE(test, "wheel spin", SPIN)

// A weightless body of unit mass and inertia, free along one axis. Places count from its start.
typedef struct track {
    kp_world *world;
    kp_body_id body;
    kp_joint_id joint;
    axis_kind kind;
    kp_vec3 along, about; // one is zero
    float start;
} track;

#define SCOPED_TRACK __attribute__((cleanup(end_track))) track

static void end_track(track *t) {
    kp_destroy_world(t->world);
}

static void set_axis(const track *t, kp_axis axis) {
    axis.limit.low += t->start;
    axis.limit.high += t->start;
    axis.motor.target += t->start;
    axis.spring_target += t->start;
    kp_joint_def def;
    ok(kp_get_joint_def(t->world, t->joint, &def));
    kp_axis *places[] = {&def.hinge,          &def.slider,    &def.distance, &def.wheel.suspension,
                         &def.wheel.steering, &def.wheel.spin};
    *places[t->kind] = axis;
    ok(kp_set_joint_def(t->world, t->joint, &def));
}

static track new_track(void **state, kp_axis axis) {
    const kp_joint_type types[] = {KP_JOINT_HINGE, KP_JOINT_SLIDER, KP_JOINT_DISTANCE,
                                   KP_JOINT_WHEEL, KP_JOINT_WHEEL,  KP_JOINT_WHEEL};
    track t = {.world = weightless_world(), .kind = case_of(state)};
    t.body = add_mass(t.world, ZERO, 1, 1);
    t.about = t.kind == SPIN ? UNIT_Y : t.kind == HINGE || t.kind == STEERING ? UNIT_X : ZERO;
    t.along = kp_length(t.about) > 0 ? ZERO : UNIT_X;
    t.start = t.kind == DISTANCE ? 2 : 0;
    kp_joint_def def = joint_at(t.world, types[t.kind], THE_WORLD, t.body, ZERO, UNIT_X);
    def.frame_a.position.x = -t.start;
    if (def.type == KP_JOINT_WHEEL) {
        def.wheel.suspension.limit = def.wheel.spin.limit = hard_limit(0, 0);
    }
    t.joint = add_joint(t.world, &def);
    set_axis(&t, axis);
    return t;
}

static float component(const track *t, kp_vec3 linear, kp_vec3 angular) {
    return kp_dot(linear, t->along) + kp_dot(angular, t->about);
}

static float place_of(const track *t) {
    return component(t, position_of(t->world, t->body), turn_of(t->world, t->body));
}

static float speed_of(const track *t) {
    return component(t, velocity_of(t->world, t->body), spin_of(t->world, t->body));
}

static void load(const track *t, float force, float seconds) {
    push(t->world, t->body, kp_scale(t->along, force), kp_scale(t->about, force), seconds);
}

static void set_speed(const track *t, float speed) {
    launch(t->world, t->body, kp_scale(t->along, speed), kp_scale(t->about, speed));
}

TEST(a_free_axis_coasts_and_reads_where_it_is) {
    SCOPED_TRACK t = new_track(state, (kp_axis){0});
    set_speed(&t, 1.5f);
    run(t.world, 1);
    assert_near(place_of(&t), 1.5, 0.001);
    kp_joint_state now = joint_state(t.world, t.joint);
    if (t.kind == STEERING || t.kind == SPIN) {
        assert_near(t.kind == STEERING ? now.angles.x : now.angles.y, 1.5, 0.001);
    } else {
        assert_near(now.position - t.start, 1.5, 0.001);
        assert_near(now.speed, 1.5, 0.001);
    }
}

TEST(a_hard_limit_holds_at_both_ends_and_can_be_moved) {
    SCOPED_TRACK t = new_track(state, (kp_axis){.limit = hard_limit(-0.3f, 0.7f)});
    load(&t, 50, 1);
    assert_near(place_of(&t), 0.7, 0.001);
    kp_joint_state now = joint_state(t.world, t.joint);
    assert_percent(component(&t, now.force, now.torque), -50, 0.5);
    load(&t, -50, 1);
    assert_near(place_of(&t), -0.3, 0.001);

    set_axis(&t, (kp_axis){.limit = hard_limit(0.2f, INFINITY)});
    run(t.world, 1);
    assert_near(place_of(&t), 0.2, 0.001);
    assert_near(speed_of(&t), 0, 0.001);
}

TEST(a_bouncy_limit_returns_its_share_of_a_fast_approach_only) {
    kp_axis axis = {.limit = {.enabled = true, .low = -1, .high = 0.3f, .bounciness = 0.5f}};
    SCOPED_TRACK fast = new_track(state, axis);
    set_speed(&fast, 2);
    run(fast.world, 0.5f);
    assert_percent(speed_of(&fast), -1, 2);
    SCOPED_TRACK slow = new_track(state, axis);
    set_speed(&slow, 0.4f);
    run(slow.world, 1);
    assert_near(place_of(&slow), 0.3, 0.001);
}

TEST(a_soft_limit_gives_by_its_load_over_its_stiffness) {
    SCOPED_TRACK t = new_track(
        state,
        (kp_axis){.limit = {.enabled = true, .low = -0.1f, .high = 0.2f, .spring = {100, 20}}});
    load(&t, 10, 3);
    assert_near(place_of(&t), 0.3, 0.001);
    load(&t, -20, 3);
    assert_near(place_of(&t), -0.3, 0.001);
}

TEST(friction_holds_below_its_force_and_drags_above_it) {
    SCOPED_TRACK t = new_track(state, (kp_axis){.friction = 2});
    load(&t, 1.9f, 5);
    assert_near(place_of(&t), 0, 1e-4);
    load(&t, 3, 1);
    assert_percent(speed_of(&t), 1, 0.5);
    run(t.world, 1);
    assert_near(speed_of(&t), 0, 1e-4);
    assert_near(place_of(&t), 0.75, 0.002);
}

TEST(a_motor_pulls_with_its_cap_until_it_has_its_speed) {
    SCOPED_TRACK t = new_track(state, (kp_axis){.motor = {.max_force = 2, .speed = 1}});
    run(t.world, 0.25f);
    assert_percent(speed_of(&t), 0.5, 0.5);
    load(&t, -1, 1);
    assert_percent(speed_of(&t), 1, 0.5);
    kp_joint_state now = joint_state(t.world, t.joint);
    assert_percent(component(&t, now.drive_force, now.drive_torque), 1, 0.5);
}

TEST(a_servo_travels_at_its_speed_and_stops_on_its_target) {
    kp_motor servo = {
        .max_force = 1000, .speed = 0.5f, .servo = true, .target = -1, .slow_gap = 0.05f};
    SCOPED_TRACK t = new_track(state, (kp_axis){.motor = servo});
    run(t.world, 1);
    assert_percent(speed_of(&t), -0.5, 0.5);
    run(t.world, 3);
    assert_near(place_of(&t), -1, 0.001);
    load(&t, 100, 1);
    assert_near(place_of(&t), -1, 0.001);
}

TEST(a_spring_rests_off_its_target_by_its_load_over_its_stiffness) {
    SCOPED_TRACK t = new_track(state, (kp_axis){.spring = {100, 20}, .spring_target = 0.5f});
    load(&t, -10, 3);
    assert_near(place_of(&t), 0.4, 0.001);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        ON_EVERY_AXIS(a_free_axis_coasts_and_reads_where_it_is),
        ON_EVERY_AXIS(a_hard_limit_holds_at_both_ends_and_can_be_moved),
        ON_EVERY_AXIS(a_bouncy_limit_returns_its_share_of_a_fast_approach_only),
        ON_EVERY_AXIS(a_soft_limit_gives_by_its_load_over_its_stiffness),
        ON_EVERY_AXIS(friction_holds_below_its_force_and_drags_above_it),
        ON_EVERY_AXIS(a_motor_pulls_with_its_cap_until_it_has_its_speed),
        ON_EVERY_AXIS(a_servo_travels_at_its_speed_and_stops_on_its_target),
        ON_EVERY_AXIS(a_spring_rests_off_its_target_by_its_load_over_its_stiffness),
    };
    return RUN_TESTS(tests, argc, argv);
}
