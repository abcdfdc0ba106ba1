// Events, sensors and filters.
#include "physics/rig.h"

static bool is_between(kp_event event, kp_body_id a, kp_body_id b) {
    return (KP_SAME_ID(event.body_a, a) && KP_SAME_ID(event.body_b, b)) ||
           (KP_SAME_ID(event.body_a, b) && KP_SAME_ID(event.body_b, a));
}

static kp_body_id add_reporting_box(kp_world *world, float height) {
    kp_body_id box = add_cube(world, kp_v3(0, 0, height), 1);
    CHANGE_BODY(world, box, reports_contacts, true);
    CHANGE_BODY(world, box, user, 42);
    return box;
}

TEST(a_contact_begins_once_lasts_through_sleep_and_ends_once) {
    SCOPED_WORLD world = earth_world();
    kp_body_id ground = add_ground(world), box = add_reporting_box(world, 1);
    kp_event begin = await_event(world, KP_EVENT_CONTACT_BEGIN, 1);
    assert_true(is_between(begin, ground, box));
    assert_int_equal(begin.user_a + begin.user_b, 42);
    assert_near(position_of(world, box).z, 0.5, 0.02);
    for (int i = 0; i < 120; i++) {
        step(world);
        assert_int_equal(count_events(world, KP_EVENT_CONTACT_BEGIN), 0);
        assert_int_equal(count_events(world, KP_EVENT_CONTACT_END), 0);
    }
    launch(world, box, kp_v3(0, 0, 10), ZERO);
    assert_int_equal(run_counting(world, 0.5f, KP_EVENT_CONTACT_END), 1);
}

TEST(destroying_a_body_ends_its_contacts_and_leaves_the_events_readable) {
    SCOPED_WORLD world = earth_world();
    kp_body_id ground = add_ground(world), box = add_reporting_box(world, 0.5f);
    await_event(world, KP_EVENT_CONTACT_BEGIN, 1);
    int count = 0;
    const kp_event *events = kp_get_events(world, &count);
    kp_event first = events[0];
    ok(kp_destroy_body(world, box));
    for (int i = 0; i < 200; i++) {
        add_ball(world, 0.1f, kp_v3((float)i, 0, 10), 1);
    }
    assert_true(events[0].type == first.type && KP_SAME_ID(events[0].body_a, first.body_a));
    kp_event end = await_event(world, KP_EVENT_CONTACT_END, STEP);
    assert_true(is_between(end, ground, box));
    assert_int_equal(end.user_a + end.user_b, 42);
}

TEST(bodies_that_did_not_ask_raise_no_contact_events) {
    SCOPED_WORLD world = earth_world();
    add_ground(world);
    add_cube(world, kp_v3(0, 0, 2), 1);
    for (int i = 0; i < 60; i++) {
        step(world);
        assert_int_equal(
            count_events(world, KP_EVENT_CONTACT_BEGIN) + count_events(world, KP_EVENT_HIT), 0);
    }
}

TEST(a_hit_gives_its_point_normal_and_closing_speed) {
    const float speeds[] = {3, 8, 150};
    for (int i = 0; i < COUNT_OF(speeds); i++) {
        SCOPED_WORLD world = weightless_world();
        kp_body_id ground = add_ground(world), ball = add_ball(world, 0.25f, kp_v3(2, 3, 3.3f), 1);
        CHANGE_BODY(world, ball, hit_speed, 2);
        launch(world, ball, kp_v3(0, 0, -speeds[i]), ZERO);
        kp_event hit = await_event(world, KP_EVENT_HIT, 2);
        assert_true(is_between(hit, ground, ball));
        assert_vector(hit.point, kp_v3(2, 3, 0), 0.05);
        assert_vector(hit.normal, KP_SAME_ID(hit.body_a, ground) ? UNIT_Z : kp_neg(UNIT_Z), 1e-3);
        assert_percent(hit.value, speeds[i], 2);
        assert_int_equal(run_counting(world, 1, KP_EVENT_HIT), 0);
    }
}

TEST(a_gentle_landing_is_no_hit) {
    SCOPED_WORLD world = earth_world();
    add_ground(world);
    CHANGE_BODY(world, add_cube(world, kp_v3(0, 0, 0.6f), 1), hit_speed, 2);
    assert_int_equal(run_counting(world, 2, KP_EVENT_HIT), 0);
}

TEST(falling_asleep_and_waking_are_events) {
    SCOPED_WORLD world = earth_world();
    add_ground(world);
    kp_body_id box = add_reporting_box(world, 0.5f);
    kp_event sleep = await_event(world, KP_EVENT_SLEEP, 1);
    assert_true(KP_SAME_ID(sleep.body_a, box) && sleep.user_a == 42);
    assert_int_equal(run_counting(world, 1, KP_EVENT_SLEEP), 0);
    ok(kp_apply_impulse(world, box, UNIT_X, NULL));
    kp_event wake = await_event(world, KP_EVENT_WAKE, STEP);
    assert_true(KP_SAME_ID(wake.body_a, box));
}

TEST(a_body_that_leaves_the_world_is_stopped_and_reported) {
    SCOPED_WORLD world = earth_world();
    kp_world_settings settings = kp_get_world_settings(world);
    settings.extent = 20;
    ok(kp_set_world_settings(world, &settings));
    kp_body_id box = add_cube(world, ZERO, 1);
    kp_event lost = await_event(world, KP_EVENT_BODY_LOST, 3);
    assert_true(KP_SAME_ID(lost.body_a, box));
    assert_int_equal(run_counting(world, 1, KP_EVENT_BODY_LOST), 0);
    assert_int_equal(body_state(world, box).type, KP_BODY_STATIC);
    assert_between(position_of(world, box).z, -20, -19);
}

static kp_body_id add_sensor(kp_world *world, kp_vec3 size) {
    kp_body_id sensor = add_box(world, size, ZERO, 0);
    CHANGE_BODY(world, sensor, sensor, true);
    return sensor;
}

TEST(a_sensor_reports_what_passes_and_blocks_nothing) {
    SCOPED_WORLD world = weightless_world();
    kp_body_id sensor = add_sensor(world, kp_v3(2, 2, 2));
    kp_body_id ball = add_ball(world, 0.5f, kp_v3(-3, 0, 0), 1);
    launch(world, ball, kp_v3(3, 0, 0), ZERO);
    kp_event begin = await_event(world, KP_EVENT_SENSOR_BEGIN, 1);
    assert_true(KP_SAME_ID(begin.body_a, sensor) && KP_SAME_ID(begin.body_b, ball));
    assert_near(position_of(world, ball).x, -1.5, 2.1 * 3 * STEP);
    kp_event end = await_event(world, KP_EVENT_SENSOR_END, 2);
    assert_true(KP_SAME_ID(end.body_a, sensor) && KP_SAME_ID(end.body_b, ball));
    assert_near(position_of(world, ball).x, 1.5, 2.1 * 3 * STEP);
    assert_vector(velocity_of(world, ball), kp_v3(3, 0, 0), 0);
}

TEST(a_body_asleep_in_a_sensor_stays_in_it_until_destroyed) {
    SCOPED_WORLD world = weightless_world();
    add_sensor(world, kp_v3(2, 2, 2));
    kp_body_id ball = add_ball(world, 0.5f, ZERO, 1);
    assert_int_equal(run_counting(world, 0.1f, KP_EVENT_SENSOR_BEGIN), 1);
    assert_int_equal(run_counting(world, 2, KP_EVENT_SENSOR_END), 0);
    assert_false(body_state(world, ball).awake);
    ok(kp_destroy_body(world, ball));
    assert_int_equal(run_counting(world, 1, KP_EVENT_SENSOR_END), 1);
}

TEST(a_sensor_notices_a_kinematic_body) {
    SCOPED_WORLD world = weightless_world();
    add_sensor(world, kp_v3(2, 2, 2));
    kp_body_id walker = add_cube(world, kp_v3(-3, 0, 0), 0);
    ok(kp_set_body_type(world, walker, KP_BODY_KINEMATIC));
    launch(world, walker, kp_v3(3, 0, 0), ZERO);
    assert_int_equal(run_counting(world, 2, KP_EVENT_SENSOR_BEGIN), 1);
}

static bool is_held_up(kp_world *world, kp_body_id box) {
    run(world, 1);
    return position_of(world, box).z > 0;
}

TEST(two_bodies_collide_only_if_each_mask_admits_the_other) {
    for (uint32_t masks = 0; masks < 4; masks++) {
        SCOPED_WORLD world = earth_world();
        kp_body_id ground = add_ground(world), box = add_cube(world, kp_v3(0, 0, 0.5f), 1);
        CHANGE_BODY(world, ground, filter, ((kp_filter){.category = 2, .mask = 4 | (masks & 1)}));
        CHANGE_BODY(world, box, filter, ((kp_filter){.category = 1, .mask = 4 | (masks & 2)}));
        assert_int_equal(is_held_up(world, box), masks == 3);
    }
}

TEST(a_changed_filter_drops_a_sleeping_body) {
    SCOPED_WORLD world = earth_world();
    kp_body_id ground = add_ground(world), box = add_cube(world, kp_v3(0, 0, 0.5f), 1);
    assert_true(is_held_up(world, box));
    CHANGE_BODY(world, ground, filter.mask, 0);
    assert_false(is_held_up(world, box));
}

TEST(collision_can_be_switched_off_and_on_for_one_pair) {
    SCOPED_WORLD world = earth_world();
    kp_body_id ground = add_ground(world), box = add_cube(world, kp_v3(0, 0, 0.5f), 1);
    kp_body_id other = add_cube(world, kp_v3(3, 0, 0.5f), 1);
    run(world, 1);
    ok(kp_set_pair_collision(world, box, ground, false));
    run(world, 0.2f);
    assert_below(position_of(world, box).z, 0.35);
    ok(kp_set_pair_collision(world, ground, box, true));
    run(world, 2);
    assert_near(position_of(world, box).z, 0.5, 0.005);
    assert_true(is_held_up(world, other));
}

TEST(a_new_body_inherits_no_pair_rule_from_a_destroyed_one) {
    SCOPED_WORLD world = earth_world();
    kp_body_id ground = add_ground(world), ghost = add_cube(world, kp_v3(0, 0, 0.5f), 1);
    ok(kp_set_pair_collision(world, ghost, ground, false));
    ok(kp_destroy_body(world, ghost));
    assert_true(is_held_up(world, add_cube(world, kp_v3(0, 0, 0.5f), 1)));
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_contact_begins_once_lasts_through_sleep_and_ends_once),
        cmocka_unit_test(destroying_a_body_ends_its_contacts_and_leaves_the_events_readable),
        cmocka_unit_test(bodies_that_did_not_ask_raise_no_contact_events),
        cmocka_unit_test(a_hit_gives_its_point_normal_and_closing_speed),
        cmocka_unit_test(a_gentle_landing_is_no_hit),
        cmocka_unit_test(falling_asleep_and_waking_are_events),
        cmocka_unit_test(a_body_that_leaves_the_world_is_stopped_and_reported),
        cmocka_unit_test(a_sensor_reports_what_passes_and_blocks_nothing),
        cmocka_unit_test(a_body_asleep_in_a_sensor_stays_in_it_until_destroyed),
        cmocka_unit_test(a_sensor_notices_a_kinematic_body),
        cmocka_unit_test(two_bodies_collide_only_if_each_mask_admits_the_other),
        cmocka_unit_test(a_changed_filter_drops_a_sleeping_body),
        cmocka_unit_test(collision_can_be_switched_off_and_on_for_one_pair),
        cmocka_unit_test(a_new_body_inherits_no_pair_rule_from_a_destroyed_one),
    };
    return RUN_TESTS(tests, argc, argv);
}
