// Signs, frames and large angles: where joints commonly go wrong.
#include "physics/rig.h"

static const double angle_slack = 0.1 * DEGREE;

// Turns about one axis of a frame whose X is the world's Z, as a hinge or as a six-axis joint.
static kp_joint_def motor_about(const kp_world *world, kp_joint_type type, kp_body_id a,
                                kp_body_id b, int axis, float speed) {
    kp_joint_def def = joint_at(world, type, a, b, ZERO, UNIT_Z);
    if (type == KP_JOINT_HINGE) {
        def.hinge.motor = (kp_motor){.max_force = 1e5f, .speed = speed};
        return def;
    }
    lock_axes(&def.six_axis);
    def.six_axis.angular_motion[axis] = KP_MOTION_FREE;
    def.six_axis.twist_drive.damper = def.six_axis.swing_drive.damper = 1e5f;
    def.six_axis.target_spin = kp_scale((kp_vec3[]){UNIT_X, UNIT_Y, UNIT_Z}[axis], speed);
    return def;
}

TEST(a_positive_motor_turns_the_positive_way) {
    SCOPED_WORLD world = weightless_world();
    kp_body_id wheel = add_mass(world, ZERO, 1, 1);
    kp_joint_def def = motor_about(world, case_of(state), THE_WORLD, wheel, 0, 2);
    kp_joint_id joint = add_joint(world, &def);
    run(world, 1);
    assert_vector(turn_of(world, wheel), kp_v3(0, 0, 2), 0.01);
    assert_near(joint_state(world, joint).position, 2, 0.01);
    assert_near(joint_state(world, joint).angles.x, 2, 0.01);
    assert_near(joint_state(world, joint).speed, 2, 0.01);
}

TEST(a_door_stops_at_the_same_angles_on_the_world_and_on_a_post) {
    for (int on_post = 0; on_post <= 1; on_post++) {
        SCOPED_WORLD world = earth_world();
        kp_body_id post = on_post ? add_box(world, kp_v3(0.1f, 0.1f, 2), ZERO, 0) : THE_WORLD;
        kp_body_id door = add_box(world, kp_v3(1, 0.05f, 2), kp_v3(0.5f, 0, 0), 20);
        kp_joint_def def = joint_at(world, KP_JOINT_HINGE, post, door, ZERO, UNIT_Z);
        def.hinge.limit = hard_limit(-10 * DEGREE, 80 * DEGREE);
        add_joint(world, &def);
        push(world, door, ZERO, kp_v3(0, 0, 20), 2);
        assert_near(turn_of(world, door).z, 80 * DEGREE, angle_slack);
        push(world, door, ZERO, kp_v3(0, 0, -20), 2);
        assert_near(turn_of(world, door).z, -10 * DEGREE, angle_slack);
    }
}

TEST(bodies_do_not_snap_into_line_when_joined) {
    SCOPED_WORLD world = weightless_world();
    forbid_sleep(world);
    kp_vec3 turn = kp_scale(kp_normalize(kp_v3(1, 2, 3)), 40 * DEGREE), apart = {1.5f, 0, 0};
    kp_body_id a = add_cube(world, ZERO, 1), b = add_cube(world, apart, 1);
    place_body(world, b, apart, turn);
    join(world, case_of(state), a, b, kp_v3(0.75f, 0, 0), UNIT_Z);
    run(world, 10);
    assert_vector(position_of(world, a), ZERO, 1e-4);
    assert_vector(position_of(world, b), apart, 1e-4);
    assert_vector(turn_of(world, a), ZERO, 0.01 * DEGREE);
    assert_vector(turn_of(world, b), turn, 0.01 * DEGREE);
}

TEST(moving_the_centre_of_mass_does_not_shift_a_joint) {
    SCOPED_WORLD world = earth_world();
    kp_body_id body = add_cube(world, ZERO, 1);
    kp_joint_id weld = join(world, KP_JOINT_WELD, THE_WORLD, body, ZERO, UNIT_X);
    run(world, 1);
    kp_shape_id cube = box_shape(world, kp_v3(1, 1, 1));
    kp_shape_def both = kp_default_shape_def(KP_SHAPE_COMPOUND);
    both.children = (kp_child_shape[]){{cube, kp_pose_identity()}, {cube, kp_pose_at(UNIT_X)}};
    both.child_count = 2;
    ok(kp_set_body_shape(world, body, add_shape(world, &both)));
    ok(kp_set_body_mass(world, body, &(kp_mass){.mass = 2}));
    for (int i = 0; i < 60; i++) {
        step(world);
        assert_vector(position_of(world, body), ZERO, 0.001);
    }
    assert_vector(body_state(world, body).center, kp_v3(0.5f, 0, 0), 0.001);
    assert_percent(joint_state(world, weld).force.z, 19.62, 0.5);
}

TEST(a_limb_twists_about_its_length_and_swings_across_it) {
    const kp_vec3 axes[] = {UNIT_X, UNIT_Y, UNIT_Z};
    for (int i = 0; i < COUNT_OF(axes); i++) {
        SCOPED_WORLD world = weightless_world();
        kp_body_id limb = add_box(world, kp_v3(1, 0.3f, 0.3f), kp_v3(0.5f, 0, 0), 5);
        kp_joint_def def = joint_at(world, KP_JOINT_CONE, THE_WORLD, limb, ZERO, UNIT_X);
        def.cone.swing_y = def.cone.swing_z = 10 * DEGREE;
        def.cone.twist = hard_limit(-90 * DEGREE, 90 * DEGREE);
        kp_joint_id joint = add_joint(world, &def);
        push(world, limb, ZERO, axes[i], 2);
        kp_vec3 stop = kp_scale(axes[i], (i == 0 ? 90 : 10) * DEGREE);
        assert_vector(turn_of(world, limb), stop, angle_slack);
        assert_vector(joint_state(world, joint).angles, stop, angle_slack);
    }
}

TEST(one_free_axis_spins_steadily_through_whole_turns) {
    SCOPED_WORLD world = weightless_world();
    kp_body_id rotor = add_mass(world, ZERO, 1, 1);
    kp_joint_def def = motor_about(world, KP_JOINT_SIX_AXIS, THE_WORLD, rotor, case_of(state), 1);
    add_joint(world, &def);
    kp_vec3 axis = kp_rotate(def.frame_a.rotation, def.six_axis.target_spin);
    for (int i = 0; i < 1200; i++) {
        step(world);
        assert_vector(spin_of(world, rotor), axis, 0.01);
    }
    assert_vector(turn_of(world, rotor), kp_scale(axis, 20 - 6 * KP_PI), 0.02);
}

TEST(a_sprung_hinge_settles_at_any_target) {
    const float targets[] = {45, 90, 135, 179, 181, -400};
    for (int i = 0; i < COUNT_OF(targets); i++) {
        SCOPED_WORLD world = weightless_world();
        kp_body_id arm = add_mass(world, ZERO, 1, 1);
        float target = targets[i] * DEGREE;
        kp_joint_id hinge =
            add_hinge(world, arm, (kp_axis){.spring = {100, 20}, .spring_target = target});
        run(world, 2);
        assert_near(joint_state(world, hinge).position, target, angle_slack);
        assert_near(turn_of(world, arm).x, remainderf(target, 2 * KP_PI), angle_slack);
    }
}

TEST(a_rotor_on_a_free_base_never_meets_a_stop) {
    SCOPED_WORLD world = weightless_world();
    kp_body_id bodies[] = {add_mass(world, ZERO, 100, 10), add_mass(world, ZERO, 1, 0.1f)};
    kp_joint_def def = motor_about(world, case_of(state), bodies[0], bodies[1], 0, 5);
    add_joint(world, &def);
    for (int i = 0; i < 126 * 60; i++) {
        step(world);
        assert_percent(spin_of(world, bodies[1]).z - spin_of(world, bodies[0]).z, 5, 1);
    }
    assert_vector(totals_of(world, bodies, 2).angular_momentum, ZERO, 0.001);
}

TEST(a_target_rotation_that_crosses_half_a_turn_moves_the_body_a_little) {
    SCOPED_WORLD world = weightless_world();
    kp_body_id arm = add_mass(world, ZERO, 1, 1);
    kp_joint_def def = joint_at(world, KP_JOINT_SIX_AXIS, THE_WORLD, arm, ZERO, UNIT_X);
    lock_axes(&def.six_axis);
    def.six_axis.angular_motion[0] = KP_MOTION_FREE;
    def.six_axis.twist_drive = (kp_drive){100, 20, INFINITY};
    def.six_axis.target_rotation = kp_quat_from_axis_angle(UNIT_X, 179 * DEGREE);
    kp_joint_id joint = add_joint(world, &def);
    run(world, 2);
    CHANGE_JOINT(world, joint, six_axis.target_rotation,
                 kp_quat_from_axis_angle(UNIT_X, -179 * DEGREE));
    double travel = 0;
    for (int i = 0; i < 120; i++) {
        step(world);
        travel += fabsf(spin_of(world, arm).x) * STEP;
    }
    assert_near(travel, 2 * DEGREE, angle_slack);
    assert_near(turn_of(world, arm).x, -179 * DEGREE, angle_slack);
}

static void check_fast_stop(float low, float high, float spin) {
    SCOPED_WORLD world = weightless_world();
    kp_body_id valve = add_mass(world, ZERO, 1, 1);
    kp_joint_id hinge =
        add_hinge(world, valve, (kp_axis){.limit = hard_limit(low * DEGREE, high * DEGREE)});
    launch(world, valve, ZERO, kp_v3(spin, 0, 0));
    run(world, 2);
    float stop = (spin > 0 ? high : low) * DEGREE;
    assert_near(joint_state(world, hinge).position, stop, angle_slack);
    assert_vector(kp_rotate(body_state(world, valve).pose.rotation, UNIT_Y),
                  kp_v3(0, cosf(stop), sinf(stop)), angle_slack);
}

TEST(limits_hold_at_half_a_turn_and_past_it) {
    check_fast_stop(0, 180, 10);
    check_fast_stop(-270, 270, 10);
    check_fast_stop(-270, 270, -10);
    check_fast_stop(0, 1000, 30);
}

TEST(a_knee_and_a_button_have_lopsided_limits) {
    check_fast_stop(0, 120, 5);
    check_fast_stop(0, 120, -5);

    SCOPED_WORLD world = weightless_world();
    kp_body_id button = add_mass(world, ZERO, 1, 1);
    kp_joint_def def = joint_at(world, KP_JOINT_SIX_AXIS, THE_WORLD, button, ZERO, UNIT_X);
    lock_axes(&def.six_axis);
    def.six_axis.linear_motion[2] = KP_MOTION_LIMITED;
    def.six_axis.linear_limit_shape = KP_LIMIT_RANGES;
    def.six_axis.linear_low = ZERO;
    def.six_axis.linear_high = kp_v3(0, 0, 0.2f);
    add_joint(world, &def);
    push(world, button, UNIT_Z, ZERO, 2);
    assert_vector(position_of(world, button), kp_v3(0, 0, 0.2f), 0.001);
    push(world, button, kp_neg(UNIT_Z), ZERO, 2);
    assert_vector(position_of(world, button), ZERO, 0.001);
}

// The axle is the world's Y, and it is steered about the world's Z.
static kp_joint_def steered_wheel(const kp_world *world, kp_joint_type type, kp_body_id wheel) {
    kp_joint_def def = joint_at(world, type, THE_WORLD, wheel, ZERO, UNIT_Z);
    if (type == KP_JOINT_WHEEL) {
        def.wheel.suspension.limit = hard_limit(0, 0);
        def.wheel.steering = (kp_axis){.spring = {1000, 100}, .spring_target = 20 * DEGREE};
        return def;
    }
    def.frame_a.rotation = def.frame_b.rotation = kp_quat_from_axes(UNIT_Y, UNIT_Z);
    lock_axes(&def.six_axis);
    def.six_axis.angular_motion[0] = def.six_axis.angular_motion[1] = KP_MOTION_FREE;
    def.six_axis.swing_drive = (kp_drive){1000, 100, INFINITY};
    def.six_axis.target_rotation = kp_quat_from_axis_angle(UNIT_Y, 20 * DEGREE);
    return def;
}

TEST(a_steered_wheel_does_not_flap_as_it_spins) {
    SCOPED_WORLD world = weightless_world();
    kp_body_id wheel = add_mass(world, ZERO, 20, 1);
    kp_joint_def def = steered_wheel(world, case_of(state), wheel);
    add_joint(world, &def);
    launch(world, wheel, ZERO, kp_v3(0, 5, 0));
    run(world, 1);
    kp_vec3 axle = {-sinf(20 * DEGREE), cosf(20 * DEGREE), 0};
    for (int i = 0; i < 63 * 60; i++) {
        step(world);
        assert_vector(kp_rotate(body_state(world, wheel).pose.rotation, UNIT_Y), axle,
                      0.5 * DEGREE);
    }
    assert_percent(kp_dot(spin_of(world, wheel), axle), 5, 2);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        CASE(a_positive_motor_turns_the_positive_way, "hinge", KP_JOINT_HINGE),
        CASE(a_positive_motor_turns_the_positive_way, "six-axis", KP_JOINT_SIX_AXIS),
        cmocka_unit_test(a_door_stops_at_the_same_angles_on_the_world_and_on_a_post),
        CASE(bodies_do_not_snap_into_line_when_joined, "weld", KP_JOINT_WELD),
        CASE(bodies_do_not_snap_into_line_when_joined, "hinge", KP_JOINT_HINGE),
        cmocka_unit_test(moving_the_centre_of_mass_does_not_shift_a_joint),
        cmocka_unit_test(a_limb_twists_about_its_length_and_swings_across_it),
        CASE(one_free_axis_spins_steadily_through_whole_turns, "X", 0),
        CASE(one_free_axis_spins_steadily_through_whole_turns, "Y", 1),
        CASE(one_free_axis_spins_steadily_through_whole_turns, "Z", 2),
        cmocka_unit_test(a_sprung_hinge_settles_at_any_target),
        CASE(a_rotor_on_a_free_base_never_meets_a_stop, "hinge", KP_JOINT_HINGE),
        CASE(a_rotor_on_a_free_base_never_meets_a_stop, "six-axis", KP_JOINT_SIX_AXIS),
        cmocka_unit_test(a_target_rotation_that_crosses_half_a_turn_moves_the_body_a_little),
        cmocka_unit_test(limits_hold_at_half_a_turn_and_past_it),
        cmocka_unit_test(a_knee_and_a_button_have_lopsided_limits),
        CASE(a_steered_wheel_does_not_flap_as_it_spins, "wheel", KP_JOINT_WHEEL),
        CASE(a_steered_wheel_does_not_flap_as_it_spins, "six-axis", KP_JOINT_SIX_AXIS),
    };
    return RUN_TESTS(tests, argc, argv);
}
