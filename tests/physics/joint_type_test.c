// What every type of joint can do, and then what is each one's own.
#include "physics/rig.h"

#define FOR_JOINT(test, type) CASE(test, #type, KP_JOINT_##type)
#define FOR_JOINTS_THAT_HOLD_A_FORCE(test)                                                         \
    FOR_JOINT(test, BALL), FOR_JOINT(test, HINGE), FOR_JOINT(test, CONE), FOR_JOINT(test, SLIDER), \
        FOR_JOINT(test, WELD), FOR_JOINT(test, DISTANCE), FOR_JOINT(test, ROPE),                   \
        FOR_JOINT(test, PULLEY), FOR_JOINT(test, SPRING), FOR_JOINT(test, LINEAR_DASHPOT),         \
        FOR_JOINT(test, WHEEL), FOR_JOINT(test, SIX_AXIS)
#define FOR_JOINTS_THAT_HOLD_A_TORQUE(test)                                                        \
    FOR_JOINT(test, HINGE), FOR_JOINT(test, CONE), FOR_JOINT(test, SLIDER), FOR_JOINT(test, WELD), \
        FOR_JOINT(test, ANGULAR_DASHPOT), FOR_JOINT(test, WHEEL), FOR_JOINT(test, SIX_AXIS)

// Holds a body at the origin up against gravity, or against a torque about Z.
static kp_joint_def holder(const kp_world *world, kp_joint_type type, kp_body_id body) {
    const kp_spring stiff = {40000, 1300};
    kp_joint_def def = joint_at(world, type, THE_WORLD, body, ZERO, UNIT_X);
    if (type == KP_JOINT_DISTANCE || type == KP_JOINT_ROPE || type == KP_JOINT_SPRING) {
        def.frame_a.position.z = 1;
    }
    if (type == KP_JOINT_CONE) {
        def.cone.swing_z = 0;
    } else if (type == KP_JOINT_PULLEY) {
        def.frame_a.position.x = 1;
        def.pulley.pulley_a = kp_v3(1, 0, -1);
        def.pulley.pulley_b = UNIT_Z;
    } else if (type == KP_JOINT_SPRING) {
        def.spring.spring = stiff;
    } else if (type == KP_JOINT_LINEAR_DASHPOT || type == KP_JOINT_ANGULAR_DASHPOT) {
        def.dashpot = stiff;
    } else if (type == KP_JOINT_SIX_AXIS) {
        lock_axes(&def.six_axis);
    }
    return def;
}

static kp_joint_id hold(kp_world *world, void **state, kp_body_id body) {
    kp_joint_def def = holder(world, case_of(state), body);
    def.user = 77;
    return add_joint(world, &def);
}

TEST(a_joint_reads_its_force_and_breaks_past_it) {
    SCOPED_WORLD world = earth_world();
    kp_body_id load = add_mass(world, ZERO, 10, 1);
    kp_joint_id joint = hold(world, state, load);
    run(world, 1);
    assert_vector(joint_state(world, joint).force, kp_v3(0, 0, 98.1f), 0.49);
    CHANGE_JOINT(world, joint, break_force, 103);
    assert_int_equal(run_counting(world, 2, KP_EVENT_JOINT_BREAK), 0);
    CHANGE_JOINT(world, joint, break_force, 93);
    kp_event event = await_event(world, KP_EVENT_JOINT_BREAK, STEP);
    assert_true(KP_SAME_ID(event.joint, joint) && event.joint_user == 77);
    assert_percent(event.value, 98.1, 0.5);
    assert_int_equal(run_counting(world, 1, KP_EVENT_JOINT_BREAK), 0);
    assert_percent(velocity_of(world, load).z, -G, 2);
}

TEST(a_joint_reads_its_torque_and_breaks_past_it) {
    SCOPED_WORLD world = weightless_world();
    kp_body_id load = add_mass(world, ZERO, 10, 10);
    kp_joint_id joint = hold(world, state, load);
    const kp_vec3 torque = {0, 0, 50};
    push(world, load, ZERO, torque, 1);
    CHANGE_JOINT(world, joint, break_torque, 52);
    push(world, load, ZERO, torque, 1);
    assert_vector(joint_state(world, joint).torque, kp_neg(torque), 0.25);
    assert_false(joint_state(world, joint).broken);
    CHANGE_JOINT(world, joint, break_torque, 48);
    push(world, load, ZERO, torque, 1);
    assert_true(joint_state(world, joint).broken);
    assert_percent(spin_of(world, load).z, 5, 2);
}

TEST(a_disabled_joint_lets_go_and_takes_up_its_old_place_when_enabled) {
    SCOPED_WORLD world = earth_world();
    kp_body_id load = add_mass(world, ZERO, 10, 1);
    kp_joint_id joint = hold(world, state, load);
    run(world, 1);
    kp_vec3 rest = position_of(world, load);
    CHANGE_JOINT(world, joint, enabled, false);
    run(world, 0.1f);
    assert_percent(velocity_of(world, load).z, -G / 10, 0.5);
    assert_vector(joint_state(world, joint).force, ZERO, 0);
    CHANGE_JOINT(world, joint, enabled, true);
    run(world, 2);
    assert_vector(position_of(world, load), rest, 0.001);
}

TEST(an_anchor_can_be_moved_while_it_carries_a_load) {
    SCOPED_WORLD world = earth_world();
    kp_body_id load = add_mass(world, ZERO, 10, 1);
    kp_joint_id joint = hold(world, state, load);
    run(world, 1);
    kp_vec3 rest = position_of(world, load);
    CHANGE_JOINT(world, joint, frame_a.position.z, changed.frame_a.position.z + 0.25f);
    run(world, 3);
    assert_vector(position_of(world, load), kp_add_scaled(rest, UNIT_Z, 0.25f), 0.001);
}

TEST(friction_in_a_socket_is_the_same_about_every_axis) {
    const kp_vec3 axes[] = {UNIT_X, UNIT_Z, kp_normalize(kp_v3(1, 1, 1))};
    for (int i = 0; i < COUNT_OF(axes); i++) {
        SCOPED_WORLD world = weightless_world();
        kp_body_id ball = add_mass(world, ZERO, 1, 1);
        kp_joint_def def = joint_at(world, case_of(state), THE_WORLD, ball, ZERO, UNIT_X);
        *(def.type == KP_JOINT_BALL ? &def.ball.friction : &def.cone.friction) = 2;
        add_joint(world, &def);
        push(world, ball, ZERO, kp_scale(axes[i], 1.9f), 2);
        assert_vector(turn_of(world, ball), ZERO, 1e-4);
        push(world, ball, ZERO, kp_scale(axes[i], 3), 0.5f);
        assert_vector(spin_of(world, ball), kp_scale(axes[i], 0.5f), 0.005);
    }
}

static kp_joint_id add_oval_cone(kp_world *world, kp_body_id limb) {
    kp_joint_def def = joint_at(world, KP_JOINT_CONE, THE_WORLD, limb, ZERO, UNIT_X);
    def.cone.swing_y = 0.3f;
    def.cone.swing_z = 2;
    def.cone.twist = hard_limit(-4, 0.5f);
    return add_joint(world, &def);
}

TEST(a_cone_can_be_oval_wide_and_twist_past_half_a_turn) {
    const kp_vec3 stops[] = {{-4, 0, 0}, {0.5f, 0, 0}, {0, -0.3f, 0}, {0, 0, 2}};
    for (int i = 0; i < COUNT_OF(stops); i++) {
        SCOPED_WORLD world = weightless_world();
        kp_body_id limb = add_mass(world, ZERO, 1, 1);
        kp_joint_id cone = add_oval_cone(world, limb);
        push(world, limb, ZERO, kp_scale(stops[i], 2), 1.5f);
        assert_vector(joint_state(world, cone).angles, stops[i], 0.1 * DEGREE);
    }
}

TEST(a_cone_can_bounce_be_soft_and_leave_its_point_free) {
    SCOPED_WORLD world = weightless_world();
    kp_body_id limb = add_mass(world, ZERO, 1, 1);
    kp_joint_id cone = add_oval_cone(world, limb);
    CHANGE_JOINT(world, cone, cone.bounciness, 0.5f);
    launch(world, limb, ZERO, kp_v3(0, 2, 0));
    run(world, 0.3f);
    assert_percent(spin_of(world, limb).y, -1, 2);

    CHANGE_JOINT(world, cone, cone.spring, ((kp_spring){100, 20}));
    CHANGE_JOINT(world, cone, cone.shares_point, false);
    push(world, limb, UNIT_X, kp_v3(0, 10, 0), 3);
    assert_near(turn_of(world, limb).y, 0.4, 0.1 * DEGREE);
    assert_percent(velocity_of(world, limb).x, 3, 0.5);
}

TEST(a_rope_goes_slack_and_a_rod_does_not) {
    for (int rope = 0; rope <= 1; rope++) {
        SCOPED_WORLD world = weightless_world();
        kp_body_id bob = add_mass(world, ZERO, 1, 1);
        kp_joint_def def = holder(world, rope ? KP_JOINT_ROPE : KP_JOINT_DISTANCE, bob);
        kp_joint_id joint = add_joint(world, &def);
        launch(world, bob, UNIT_Z, ZERO);
        run(world, 0.5f);
        assert_near(joint_state(world, joint).position, rope ? 0.5 : 1, 0.001);
        launch(world, bob, kp_v3(0, 0, -5), ZERO);
        run(world, 0.5f);
        assert_vector(position_of(world, bob), ZERO, 0.001);
    }
}

TEST(a_winch_winds_in_to_its_stop_pays_out_and_slips_when_overloaded) {
    SCOPED_WORLD world = earth_world();
    kp_body_id load = add_mass(world, ZERO, 10, 1);
    kp_joint_def def = holder(world, KP_JOINT_ROPE, load);
    def.rope =
        (kp_axis){.limit = hard_limit(0.25f, 10), .motor = {.max_force = 500, .speed = -0.5f}};
    kp_joint_id winch = add_joint(world, &def);
    run(world, 1);
    assert_percent(velocity_of(world, load).z, 0.5, 0.5);
    run(world, 2);
    assert_near(joint_gap(world, winch), 0.25, 0.001);
    CHANGE_JOINT(world, winch, rope.motor.speed, 1);
    run(world, 1);
    assert_percent(velocity_of(world, load).z, -1, 0.5);
    CHANGE_JOINT(world, winch, rope.motor, ((kp_motor){.max_force = 78.1f}));
    run(world, 0.5f);
    assert_percent(velocity_of(world, load).z, -2, 0.5);
}

// Hangs the masses from two pulleys, and gives their upward speeds a second later.
static void weigh(float mass_a, float mass_b, float ratio, float friction, float speeds[2]) {
    SCOPED_WORLD world = earth_world();
    kp_joint_def def = kp_default_joint_def(KP_JOINT_PULLEY);
    def.body_a = add_mass(world, ZERO, mass_a, 1);
    def.body_b = add_mass(world, UNIT_X, mass_b, 1);
    def.pulley.pulley_a = kp_v3(0, 0, 10);
    def.pulley.pulley_b = kp_v3(1, 0, 10);
    def.pulley.ratio = ratio;
    def.pulley.friction = friction;
    add_joint(world, &def);
    run(world, 1);
    speeds[0] = velocity_of(world, def.body_a).z;
    speeds[1] = velocity_of(world, def.body_b).z;
}

TEST(a_pulley_trades_travel_for_force) {
    float speeds[2];
    weigh(3, 1, 1, 0, speeds);
    assert_percent(speeds[0], -G / 2, 0.5);
    assert_percent(speeds[1], G / 2, 0.5);
    weigh(1, 2, 2, 0, speeds);
    assert_near(speeds[0], 0, 0.001);
    weigh(1, 1, 2, 0, speeds);
    assert_percent(speeds[0], -0.4 * G, 0.5);
    assert_percent(speeds[1], 0.2 * G, 0.5);
}

TEST(friction_in_a_pulley_holds_a_small_difference_in_weight) {
    float speeds[2];
    weigh(3, 2, 1, 1.05f * G, speeds);
    assert_near(speeds[0], 0, 0.001);
    weigh(3, 1, 1, G, speeds);
    assert_percent(speeds[0], -G / 4, 0.5);
}

TEST(a_spring_can_be_made_only_to_push_or_only_to_pull) {
    for (int variant = 0; variant < 4; variant++) {
        bool pushes = variant & 1, squeezed = variant & 2;
        SCOPED_WORLD world = weightless_world();
        kp_body_id bob = add_mass(world, ZERO, 1, 1);
        kp_joint_def def = holder(world, KP_JOINT_SPRING, bob);
        def.spring = (kp_spring_def){{100, 0}, squeezed ? 1.1f : 0.9f, pushes, !pushes};
        add_joint(world, &def);
        run(world, 0.5f);
        assert_near(velocity_of(world, bob).z, pushes != squeezed ? 0 : pushes ? -1 : 1, 0.02);
    }
}

TEST(dashpots_close_a_gap_as_a_damped_spring_does) {
    SCOPED_WORLD world = weightless_world();
    kp_body_id body = add_mass(world, ZERO, 1, 1);
    for (int angular = 0; angular <= 1; angular++) {
        kp_joint_def def =
            holder(world, angular ? KP_JOINT_ANGULAR_DASHPOT : KP_JOINT_LINEAR_DASHPOT, body);
        def.dashpot = (kp_spring){100, 20};
        add_joint(world, &def);
    }
    const kp_vec3 gap = {1, -2, 0.5f};
    place_body(world, body, gap, gap);
    run(world, 0.3f);
    kp_vec3 left = kp_scale(gap, 4 * expf(-3));
    assert_vector(position_of(world, body), left, 0.02 * kp_length(gap));
    assert_vector(turn_of(world, body), left, 0.02 * kp_length(gap));
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        FOR_JOINTS_THAT_HOLD_A_FORCE(a_joint_reads_its_force_and_breaks_past_it),
        FOR_JOINTS_THAT_HOLD_A_TORQUE(a_joint_reads_its_torque_and_breaks_past_it),
        FOR_JOINTS_THAT_HOLD_A_FORCE(
            a_disabled_joint_lets_go_and_takes_up_its_old_place_when_enabled),
        FOR_JOINTS_THAT_HOLD_A_FORCE(an_anchor_can_be_moved_while_it_carries_a_load),
        FOR_JOINT(friction_in_a_socket_is_the_same_about_every_axis, BALL),
        FOR_JOINT(friction_in_a_socket_is_the_same_about_every_axis, CONE),
        cmocka_unit_test(a_cone_can_be_oval_wide_and_twist_past_half_a_turn),
        cmocka_unit_test(a_cone_can_bounce_be_soft_and_leave_its_point_free),
        cmocka_unit_test(a_rope_goes_slack_and_a_rod_does_not),
        cmocka_unit_test(a_winch_winds_in_to_its_stop_pays_out_and_slips_when_overloaded),
        cmocka_unit_test(a_pulley_trades_travel_for_force),
        cmocka_unit_test(friction_in_a_pulley_holds_a_small_difference_in_weight),
        cmocka_unit_test(a_spring_can_be_made_only_to_push_or_only_to_pull),
        cmocka_unit_test(dashpots_close_a_gap_as_a_damped_spring_does),
    };
    return RUN_TESTS(tests, argc, argv);
}
