// Substep callbacks, trying a body at another pose, and the settings of touch and slow sleep.
#include "rig.h"

typedef struct script {
    kp_body_id body, other;
    kp_joint_id joint;
    int calls;
    float seconds;
} script;

static void cancel_gravity(void *user, kp_world *world, float seconds) {
    script *s = user;
    s->calls++;
    s->seconds += seconds;
    ok(kp_apply_force(world, s->body, kp_v3(0, 0, 2 * G), NULL));
}

TEST(a_force_acts_for_its_substep_or_for_the_whole_step) {
    SCOPED_WORLD world = earth_world();
    kp_world_settings settings = kp_get_world_settings(world);
    settings.substeps = 5;
    ok(kp_set_world_settings(world, &settings));
    script s = {.body = add_cube(world, ZERO, 2), .other = add_cube(world, kp_v3(5, 0, 0), 2)};
    ok(kp_set_substep_callback(world, cancel_gravity, &s));
    push(world, s.other, kp_v3(0, 0, 2 * G), ZERO, 1);
    assert_int_equal(s.calls, 300);
    assert_near(s.seconds, 1, 1e-4);
    assert_vector(position_of(world, s.body), ZERO, 1e-6);
    assert_vector(position_of(world, s.other), kp_v3(5, 0, 0), 1e-6);

    ok(kp_set_substep_callback(world, NULL, NULL));
    run(world, 1);
    assert_int_equal(s.calls, 300);
    assert_near(velocity_of(world, s.body).z, -G, 1e-3);
    uint64_t hash = kp_hash_world(world);
    ok(kp_step(world, 0));
    assert_int_equal(kp_hash_world(world), hash);
}

static void pull_home(void *user, kp_world *world, float seconds) {
    script *s = user;
    kp_body_state now = body_state(world, s->body);
    ok(kp_apply_impulse(world, s->body, kp_scale(now.pose.position, -10000 * seconds), NULL));
}

// At 100 rad/s, a spring that saw only each step's start would blow up.
TEST(a_callback_sees_the_present_pose_of_a_jointed_body) {
    SCOPED_WORLD world = weightless_world();
    script s = {.body = add_mass(world, UNIT_X, 1, 1)};
    join(world, KP_JOINT_SLIDER, THE_WORLD, s.body, ZERO, UNIT_X);
    ok(kp_set_substep_callback(world, pull_home, &s));
    float reach = 0;
    run(world, 2);
    for (int i = 0; i < 60; i++) {
        step(world);
        reach = kp_max(reach, fabsf(position_of(world, s.body).x));
    }
    assert_near(reach, 1, 0.05);
}

static void meddle(void *user, kp_world *world, float seconds) {
    script *s = user;
    kp_body_def def = kp_default_body_def();
    kp_joint_def joint = kp_default_joint_def(KP_JOINT_BALL);
    kp_world_settings settings = kp_get_world_settings(world);
    const kp_result results[] = {
        kp_step(world, seconds),
        kp_create_body(world, &def, &s->other),
        kp_destroy_body(world, s->body),
        kp_set_body_type(world, s->body, KP_BODY_STATIC),
        kp_set_body_shape(world, s->body, def.shape),
        kp_set_body_mass(world, s->body, &def.mass),
        kp_set_body_settings(world, s->body, &def.settings),
        kp_set_body_pose(world, s->body, def.pose),
        kp_steer_body(world, s->body, def.pose, 1),
        kp_set_body_awake(world, s->body, false),
        kp_set_pair_collision(world, s->body, s->other, false),
        kp_create_joint(world, &joint, &s->joint),
        kp_destroy_joint(world, s->joint),
        kp_set_joint_def(world, s->joint, &joint),
        kp_set_joint_turns(world, s->joint, ZERO),
        kp_set_world_settings(world, &settings),
        kp_set_substep_callback(world, NULL, NULL),
        kp_restore_world(world, &def, sizeof def),
    };
    for (int i = 0; i < COUNT_OF(results); i++) {
        assert_result(results[i], KP_ERROR_BUSY);
    }
    assert_int_equal(kp_save_world(world, NULL, 0), 0);
    kp_destroy_world(world);
}

static uint64_t swing(kp_substep_fn *callback) {
    SCOPED_WORLD world = earth_world();
    script s = {.body = add_cube(world, kp_v3(2, 0, 2), 1), .other = add_ground(world)};
    s.joint = join(world, KP_JOINT_BALL, THE_WORLD, s.body, kp_v3(0, 0, 2), UNIT_X);
    ok(kp_set_substep_callback(world, callback, &s));
    run(world, 2);
    return kp_hash_world(world);
}

TEST(what_would_upset_the_step_is_refused) {
    assert_int_equal(swing(meddle), swing(NULL));
}

static void kick_once(void *user, kp_world *world, float seconds) {
    (void)seconds;
    script *s = user;
    if (s->calls++ == 0) {
        ok(kp_apply_impulse(world, s->body, kp_v3(4, 0, 0), NULL));
    }
}

TEST(a_sleeper_keeps_an_impulse_and_wakes) {
    SCOPED_WORLD world = weightless_world();
    script s = {.body = add_cube(world, ZERO, 2)};
    ok(kp_set_body_awake(world, s.body, false));
    ok(kp_set_substep_callback(world, kick_once, &s));
    step(world);
    run(world, 1);
    assert_vector(position_of(world, s.body), kp_v3(2, 0, 0), 1e-4);
}

TEST(a_turning_body_is_stopped_by_what_its_end_meets) {
    SCOPED_WORLD world = weightless_world();
    kp_body_id ground = add_ground(world), obstacle;
    kp_body_id plank = add_box(world, kp_v3(4, 0.2f, 0.002f), UNIT_Z, 1);
    kp_pose upright = {UNIT_Z, kp_quat_from_axis_angle(UNIT_Y, 90 * DEGREE)};
    float fraction;
    ok(kp_cast_body(world, plank, upright, &fraction, &obstacle));
    assert_near(fraction, 1.0 / 3, 0.005);
    assert_true(KP_SAME_ID(obstacle, ground));
    ok(kp_overlap_body(world, plank, upright, &obstacle));
    assert_true(KP_SAME_ID(obstacle, ground));
    ok(kp_set_pair_collision(world, plank, ground, false));
    ok(kp_overlap_body(world, plank, upright, &obstacle));
    assert_true(KP_IS_NULL(obstacle));
}

static int touches_across_a_centimetre(float tolerance) {
    SCOPED_WORLD world = weightless_world();
    kp_world_settings settings = kp_get_world_settings(world);
    settings.tolerance = tolerance;
    ok(kp_set_world_settings(world, &settings));
    add_ground(world);
    CHANGE_BODY(world, add_cube(world, kp_v3(0, 0, 0.51f), 1), reports_contacts, true);
    return run_counting(world, 0.2f, KP_EVENT_CONTACT_BEGIN);
}

TEST(bodies_within_the_tolerance_touch) {
    assert_int_equal(touches_across_a_centimetre(0.005f), 0);
    assert_int_equal(touches_across_a_centimetre(0.015f), 1);
}

// It swings 5 mm each way at up to 0.15 m/s.
static int sleeps_of_a_trembler(float settle_distance) {
    SCOPED_WORLD world = weightless_world();
    kp_world_settings settings = kp_get_world_settings(world);
    settings.settle_distance = settle_distance;
    settings.settle_seconds = 2;
    ok(kp_set_world_settings(world, &settings));
    kp_body_id body = add_mass(world, ZERO, 1, 1);
    kp_joint_id spring = join(world, KP_JOINT_LINEAR_DASHPOT, THE_WORLD, body, ZERO, UNIT_X);
    CHANGE_JOINT(world, spring, dashpot, ((kp_spring){900, 0}));
    launch(world, body, kp_v3(0.15f, 0, 0), ZERO);
    assert_int_equal(run_counting(world, 1.9f, KP_EVENT_SLEEP), 0);
    return run_counting(world, 0.5f, KP_EVENT_SLEEP);
}

TEST(a_body_that_trembles_on_the_spot_settles) {
    assert_int_equal(sleeps_of_a_trembler(0), 0);
    assert_int_equal(sleeps_of_a_trembler(0.002f), 0);
    assert_int_equal(sleeps_of_a_trembler(0.01f), 1);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_force_acts_for_its_substep_or_for_the_whole_step),
        cmocka_unit_test(a_callback_sees_the_present_pose_of_a_jointed_body),
        cmocka_unit_test(what_would_upset_the_step_is_refused),
        cmocka_unit_test(a_sleeper_keeps_an_impulse_and_wakes),
        cmocka_unit_test(a_turning_body_is_stopped_by_what_its_end_meets),
        cmocka_unit_test(bodies_within_the_tolerance_touch),
        cmocka_unit_test(a_body_that_trembles_on_the_spot_settles),
    };
    return RUN_TESTS(tests, argc, argv);
}
