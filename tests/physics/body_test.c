// How a body moves by itself, what each type of body does, and continuous collision.
#include "physics/rig.h"

TEST(gravity_can_be_scaled_and_added_to) {
    SCOPED_WORLD world = earth_world();
    kp_body_id stone = add_mass(world, ZERO, 5, 1), balloon = add_mass(world, ZERO, 5, 1);
    CHANGE_BODY(world, balloon, gravity_scale, -0.5f);
    CHANGE_BODY(world, balloon, acceleration, UNIT_X);
    run(world, 2);
    assert_percent(position_of(world, stone).z, -2 * G, 0.5);
    assert_vector(velocity_of(world, balloon), kp_v3(2, 0, G), 0.001);
}

TEST(a_force_lasts_one_step_and_an_impulse_acts_at_once) {
    SCOPED_WORLD world = weightless_world();
    kp_body_id body = add_mass(world, ZERO, 2, 4);
    ok(kp_apply_impulse(world, body, kp_v3(0, 6, 0), &UNIT_X));
    ok(kp_apply_angular_impulse(world, body, kp_v3(4, 0, 0)));
    assert_vector(velocity_of(world, body), kp_v3(0, 3, 0), 1e-5);
    assert_vector(spin_of(world, body), kp_v3(1, 0, 1.5f), 1e-5);

    launch(world, body, ZERO, ZERO);
    ok(kp_apply_force(world, body, kp_v3(0, 360, 0), &UNIT_X));
    ok(kp_apply_torque(world, body, kp_v3(240, 0, 0)));
    run(world, 0.5f);
    assert_vector(velocity_of(world, body), kp_v3(0, 3, 0), 1e-3);
    assert_vector(spin_of(world, body), kp_v3(1, 0, 1.5f), 1e-3);
}

TEST(a_body_turns_about_its_centre_of_mass) {
    SCOPED_WORLD world = weightless_world();
    kp_body_id body = add_cube(world, ZERO, 1);
    kp_mass lopsided = {1, UNIT_X, kp_mat3_diagonal(kp_v3(1, 1, 1))};
    ok(kp_set_body_mass(world, body, &lopsided));
    launch(world, body, ZERO, kp_v3(0, 0, KP_PI));
    run(world, 1);
    assert_vector(body_state(world, body).center, UNIT_X, 1e-4);
    assert_vector(position_of(world, body), kp_v3(2, 0, 0), 1e-3);
}

TEST(damping_is_exponential_at_any_step) {
    for (int rate = 30; rate <= 240; rate *= 2) {
        SCOPED_WORLD world = weightless_world();
        kp_body_id body = add_mass(world, ZERO, 3, 3);
        CHANGE_BODY(world, body, linear_damping, 1);
        CHANGE_BODY(world, body, angular_damping, 2);
        launch(world, body, kp_v3(10, 0, 0), kp_v3(0, 10, 0));
        run_at(world, 1, rate);
        assert_percent(velocity_of(world, body).x, 10 * exp(-1), 2);
        assert_percent(spin_of(world, body).y, 10 * exp(-2), 2);
    }
}

TEST(a_cap_holds_a_body_back_and_says_so) {
    SCOPED_WORLD world = earth_world();
    kp_body_id body = add_mass(world, ZERO, 1, 1);
    CHANGE_BODY(world, body, max_speed, 5);
    CHANGE_BODY(world, body, max_spin, 47);
    run(world, 0.25f);
    assert_false(body_state(world, body).capped);
    push(world, body, ZERO, kp_v3(60, 80, 0), 1);
    kp_body_state now = body_state(world, body);
    assert_true(now.capped);
    assert_vector(now.velocity, kp_v3(0, 0, -5), 0.001);
    assert_vector(now.spin, kp_v3(0.6f * 47, 0.8f * 47, 0), 0.01);
    run(world, 1);
    assert_percent(position_of(world, body).z - now.pose.position.z, -5, 0.5);
}

TEST(a_body_spun_about_its_middle_axis_tumbles_and_keeps_its_momentum) {
    SCOPED_WORLD world = weightless_world();
    kp_body_id book = add_box(world, kp_v3(0.2f, 0.6f, 1), ZERO, 1);
    launch(world, book, ZERO, kp_v3(0.05f, 5, 0));
    totals before = totals_of(world, &book, 1);
    float lowest = 1;
    for (int i = 0; i < 600; i++) {
        step(world);
        lowest = kp_min(lowest, kp_rotate(body_state(world, book).pose.rotation, UNIT_Y).y);
    }
    assert_below(lowest, -0.95);
    totals after = totals_of(world, &book, 1);
    assert_vector(after.angular_momentum, before.angular_momentum,
                  0.02 * kp_length(before.angular_momentum));
    assert_between(after.energy / before.energy, 0.95, 1.005);
}

TEST(without_gyroscopic_torque_the_spin_stays_as_it_is) {
    SCOPED_WORLD world = weightless_world();
    kp_body_id book = add_box(world, kp_v3(0.2f, 0.6f, 1), ZERO, 1);
    CHANGE_BODY(world, book, gyroscopic, false);
    launch(world, book, ZERO, kp_v3(1, 5, 2));
    run(world, 5);
    assert_vector(spin_of(world, book), kp_v3(1, 5, 2), 1e-3);
}

TEST(a_fast_thin_rod_gains_no_energy) {
    SCOPED_WORLD world = weightless_world();
    kp_body_id rod = add_box(world, kp_v3(0.02f, 0.03f, 2), ZERO, 1);
    launch(world, rod, ZERO, kp_v3(40, 30, 300));
    double before = totals_of(world, &rod, 1).energy;
    run(world, 10);
    assert_below(totals_of(world, &rod, 1).energy / before, 1.01);
}

TEST(a_body_changes_its_type_at_once) {
    SCOPED_WORLD world = earth_world();
    add_ground(world);
    kp_body_id shelf = add_cube(world, kp_v3(0, 0, 5), 0),
               box = add_cube(world, kp_v3(0, 0, 6), 500);
    run(world, 1);
    ok(kp_set_body_type(world, shelf, KP_BODY_DYNAMIC));
    run(world, 0.5f);
    assert_percent(velocity_of(world, box).z, -G / 2, 2);

    ok(kp_set_body_type(world, shelf, KP_BODY_STATIC));
    kp_vec3 frozen = position_of(world, shelf);
    run(world, 2);
    assert_vector(position_of(world, shelf), frozen, 0);
    assert_vector(velocity_of(world, shelf), ZERO, 0);
    assert_near(position_of(world, box).z, frozen.z + 1, 0.005);

    ok(kp_set_body_type(world, shelf, KP_BODY_KINEMATIC));
    launch(world, shelf, UNIT_Z, ZERO);
    run(world, 2);
    assert_near(position_of(world, box).z, frozen.z + 3, 0.005);

    ok(kp_set_body_type(world, shelf, KP_BODY_DYNAMIC));
    run(world, 4);
    assert_near(position_of(world, box).z, 1.5, 0.005);
}

TEST(a_joint_follows_the_type_of_its_body) {
    SCOPED_WORLD world = earth_world();
    kp_body_id hook = add_mass(world, ZERO, 1, 1), load = add_mass(world, kp_neg(UNIT_Z), 1, 1);
    join(world, KP_JOINT_BALL, hook, load, ZERO, UNIT_X);
    ok(kp_set_body_type(world, hook, KP_BODY_STATIC));
    run(world, 1);
    assert_near(position_of(world, load).z, -1, 0.001);
    ok(kp_set_body_type(world, hook, KP_BODY_KINEMATIC));
    launch(world, hook, UNIT_Z, ZERO);
    run(world, 1);
    assert_near(position_of(world, load).z, 0, 0.001);
    assert_vector(velocity_of(world, load), UNIT_Z, 0.001);
    ok(kp_set_body_type(world, hook, KP_BODY_DYNAMIC));
    run(world, 1);
    assert_percent(velocity_of(world, load).z, 1 - G, 0.5);
}

TEST(a_steered_platform_arrives_and_carries_a_sleeping_box) {
    SCOPED_WORLD world = earth_world();
    kp_body_id platform = add_box(world, kp_v3(4, 4, 1), ZERO, 0),
               box = add_cube(world, UNIT_Z, 1000);
    ok(kp_set_body_type(world, platform, KP_BODY_KINEMATIC));
    run(world, 2);
    assert_false(body_state(world, box).awake);
    kp_pose goal = {{1, 0, 0.5f}, kp_quat_from_axis_angle(UNIT_Z, 1)};
    ok(kp_steer_body(world, platform, goal, 4));
    run(world, 4);
    assert_vector(position_of(world, platform), goal.position, 0.001);
    assert_vector(turn_of(world, platform), UNIT_Z, 0.001);
    assert_vector(position_of(world, box), kp_v3(1, 0, 1.5f), 0.02);
    assert_near(turn_of(world, box).z, 1, 0.02);
}

TEST(a_body_sleeps_unless_forbidden_and_wakes_when_hit) {
    SCOPED_WORLD world = earth_world();
    add_ground(world);
    kp_body_id sleeper = add_cube(world, kp_v3(0, 0, 0.5f), 1);
    kp_body_id restless = add_cube(world, kp_v3(5, 0, 0.5f), 1);
    CHANGE_BODY(world, restless, can_sleep, false);
    run(world, 1);
    assert_false(body_state(world, sleeper).awake);
    int count = 0;
    const kp_body_id *moved = kp_get_moved_bodies(world, &count);
    assert_true(count == 1 && KP_SAME_ID(moved[0], restless));
    ok(kp_apply_force(world, sleeper, ZERO, NULL));
    assert_false(body_state(world, sleeper).awake);
    launch(world, restless, kp_v3(-10, 0, 0), ZERO);
    run(world, 0.6f);
    assert_below(position_of(world, sleeper).x, -0.1);
}

TEST(a_body_put_to_sleep_in_the_air_stays_until_gravity_changes) {
    SCOPED_WORLD world = earth_world();
    kp_body_id box = add_cube(world, ZERO, 1);
    ok(kp_set_body_awake(world, box, false));
    run(world, 1);
    assert_vector(position_of(world, box), ZERO, 0);
    set_gravity(world, UNIT_X);
    run(world, 1);
    assert_vector(velocity_of(world, box), UNIT_X, 0.001);
}

// Fires twenty small spinning bodies down at a wall in the plane Z = 0, and counts those that pass.
static int shots_through(kp_world *world, kp_body_id wall, kp_continuous continuous) {
    uint32_t seed = 7;
    kp_body_id shots[20];
    for (int i = 0; i < COUNT_OF(shots); i++) {
        kp_shape_def shape = kp_default_shape_def(i % KP_SHAPE_HULL);
        shape.scale = kp_v3(0.1f, 0.1f, 0.1f);
        kp_vec3 from = {(float)i - 9.5f, 0.3f, random_between(&seed, 5, 10)};
        kp_body_def def = body_def(add_shape(world, &shape), from, 0.01f);
        def.pose.rotation = random_rotation(&seed);
        def.velocity.z = -random_between(&seed, 100, 600);
        def.spin = random_vector(&seed, 20);
        def.settings.continuous = continuous;
        shots[i] = add_body(world, &def);
    }
    int passed = 0;
    bool through[COUNT_OF(shots)] = {false};
    for (int k = 0; k < 30; k++) {
        step(world);
        for (int i = 0; i < COUNT_OF(shots); i++) {
            kp_vec3 at = kp_to_local(body_state(world, wall).pose, position_of(world, shots[i]));
            bool behind = at.z < 0 && fabsf(at.x) < 15 && fabsf(at.y) < 15;
            passed += behind && !through[i];
            through[i] |= behind;
        }
    }
    return passed;
}

static kp_body_id add_thin_wall(kp_world *world, float mass) {
    return add_box(world, kp_v3(400, 400, 0.02f), ZERO, mass);
}

TEST(fast_bodies_pass_through_no_fixed_wall_by_default) {
    kp_continuous by_default = kp_default_body_def().settings.continuous;
    SCOPED_WORLD mesh = weightless_world();
    assert_int_equal(
        shots_through(mesh, add_shaped(mesh, sheet_shape(mesh, 400, 8), ZERO, 0), by_default), 0);
    SCOPED_WORLD box = weightless_world();
    assert_int_equal(shots_through(box, add_thin_wall(box, 0), by_default), 0);

    SCOPED_WORLD moving = weightless_world();
    kp_body_id bat = add_thin_wall(moving, 0);
    ok(kp_set_body_type(moving, bat, KP_BODY_KINEMATIC));
    launch(moving, bat, kp_v3(0, 0, 30), ZERO);
    assert_int_equal(shots_through(moving, bat, by_default), 0);
}

TEST(fast_bodies_pass_through_no_loose_wall_on_request) {
    SCOPED_WORLD world = weightless_world();
    assert_int_equal(shots_through(world, add_thin_wall(world, 1000), KP_CONTINUOUS_ALL), 0);
}

TEST(continuous_collision_can_be_switched_off) {
    SCOPED_WORLD world = weightless_world();
    assert_above(shots_through(world, add_thin_wall(world, 0), KP_CONTINUOUS_OFF), 10);
}

TEST(a_fast_kinematic_wall_sweeps_a_resting_body_before_it) {
    SCOPED_WORLD world = weightless_world();
    kp_body_id bat = add_thin_wall(world, 0), ball = add_ball(world, 0.05f, kp_v3(0, 0, 2.4f), 1);
    ok(kp_set_body_type(world, bat, KP_BODY_KINEMATIC));
    run(world, 1);
    launch(world, bat, kp_v3(0, 0, 60), ZERO);
    run(world, 0.25f);
    assert_above(position_of(world, ball).z, position_of(world, bat).z);
}

TEST(a_fast_body_is_not_stopped_by_what_it_only_passes) {
    SCOPED_WORLD world = weightless_world();
    add_cube(world, ZERO, 0);
    kp_body_id ball = add_ball(world, 0.1f, kp_v3(-4, 0, 0.65f), 1);
    launch(world, ball, kp_v3(100, 0, 0), ZERO);
    run(world, 0.1f);
    assert_vector(position_of(world, ball), kp_v3(6, 0, 0.65f), 0.001);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gravity_can_be_scaled_and_added_to),
        cmocka_unit_test(a_force_lasts_one_step_and_an_impulse_acts_at_once),
        cmocka_unit_test(a_body_turns_about_its_centre_of_mass),
        cmocka_unit_test(damping_is_exponential_at_any_step),
        cmocka_unit_test(a_cap_holds_a_body_back_and_says_so),
        cmocka_unit_test(a_body_spun_about_its_middle_axis_tumbles_and_keeps_its_momentum),
        cmocka_unit_test(without_gyroscopic_torque_the_spin_stays_as_it_is),
        cmocka_unit_test(a_fast_thin_rod_gains_no_energy),
        cmocka_unit_test(a_body_changes_its_type_at_once),
        cmocka_unit_test(a_joint_follows_the_type_of_its_body),
        cmocka_unit_test(a_steered_platform_arrives_and_carries_a_sleeping_box),
        cmocka_unit_test(a_body_sleeps_unless_forbidden_and_wakes_when_hit),
        cmocka_unit_test(a_body_put_to_sleep_in_the_air_stays_until_gravity_changes),
        cmocka_unit_test(fast_bodies_pass_through_no_fixed_wall_by_default),
        cmocka_unit_test(fast_bodies_pass_through_no_loose_wall_on_request),
        cmocka_unit_test(continuous_collision_can_be_switched_off),
        cmocka_unit_test(a_fast_kinematic_wall_sweeps_a_resting_body_before_it),
        cmocka_unit_test(a_fast_body_is_not_stopped_by_what_it_only_passes),
    };
    return RUN_TESTS(tests, argc, argv);
}
