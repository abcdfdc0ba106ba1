// The six-axis joint's drives, against closed forms.
#include "physics/six_axis_rig.h"

// The share that is left of a critically damped move at 10 rad/s.
static double share_left(double seconds) {
    return (1 + 10 * seconds) * exp(-10 * seconds);
}

static axis_rig twisting(float inertia, int rate, kp_drive drive) {
    axis_rig rig = new_rig(1, inertia, rate);
    rig.def.six_axis.angular_motion[0] = KP_MOTION_FREE;
    rig.def.six_axis.twist_drive = drive;
    return rig;
}

TEST(a_critically_damped_drive_brings_a_lever_home_without_crossing) {
    SCOPED_RIG rig = twisting(0.5f, FINE_RATE, uncapped(50, 10));
    attach(&rig);
    place_body(rig.world, rig.body, ZERO, kp_v3(30 * DEGREE, 0, 0));
    for (int i = 1; i <= 1000; i++) {
        double degrees = turn_after(&rig, 0.001f).x / DEGREE;
        assert_near(degrees, 30 * share_left(0.001 * i), 0.02 * 30);
        assert_above(degrees, 0);
    }
}

static axis_rig fan(int rate, kp_drive drive) {
    axis_rig rig = twisting(0.2f, rate, drive);
    rig.def.six_axis.target_spin = kp_v3(10, 0, 0);
    attach(&rig);
    return rig;
}

TEST(a_damper_spins_a_fan_up_exponentially) {
    SCOPED_RIG rig = fan(FINE_RATE, uncapped(0, 0.4f));
    assert_near(advance(&rig, 0.5f).spin.x, 6.321, 0.2);
    assert_near(advance(&rig, 0.5f).spin.x, 8.647, 0.2);
}

TEST(a_loaded_fan_runs_slow_and_one_with_no_damper_never_starts) {
    SCOPED_RIG loaded = fan(case_of(state), uncapped(0, 0.4f));
    loaded.torque = kp_v3(-0.8f, 0, 0);
    assert_percent(advance(&loaded, 6).spin.x, 8, REST_PERCENT);
    SCOPED_RIG idle = fan(case_of(state), uncapped(0, 0));
    assert_vector(turn_after(&idle, 1), ZERO, 1e-6);
}

TEST(a_capped_fan_speeds_up_evenly_and_runs_a_thousand_turns_smoothly) {
    SCOPED_RIG rig = fan(FINE_RATE, (kp_drive){0, 10000, 1});
    assert_near(advance(&rig, 1).spin.x, 5, 0.2);
    assert_near(advance(&rig, 1).spin.x, 10, 0.2);
    rig.rate = 30;
    for (int i = 0; i < 629 * rig.rate; i++) {
        assert_percent(tick(&rig).spin.x, 10, REST_PERCENT);
    }
}

static axis_rig forklift(int rate, float cap) {
    axis_rig rig = new_rig(100, 10, rate);
    add_gravity(&rig);
    rig.def.six_axis.linear_motion[1] = KP_MOTION_FREE;
    rig.def.six_axis.linear_drive[1] = (kp_drive){20000, 3000, cap};
    rig.def.six_axis.target_position = kp_v3(0, 1.5f, 0);
    return rig;
}

TEST(a_forklift_rests_short_of_its_target_or_at_its_limit) {
    SCOPED_RIG rig = forklift(case_of(state), INFINITY);
    attach(&rig);
    assert_near(advance(&rig, 3).pose.position.y, 1.45095, REST_LENGTH);
    assert_percent(joint_state(rig.world, rig.joint).drive_force.y, 100 * G, REST_PERCENT);
    rig.def.six_axis.linear_motion[1] = KP_MOTION_LIMITED;
    rig.def.six_axis.linear_limit.limit = 1;
    update(&rig);
    assert_near(advance(&rig, 3).pose.position.y, 1, REST_LENGTH);
}

TEST(a_drive_gives_no_more_than_its_cap) {
    SCOPED_RIG strong = forklift(case_of(state), 1200);
    attach(&strong);
    assert_percent(advance(&strong, 0.5f).velocity.y, 2.19 / 2, REST_PERCENT);
    assert_percent(position_of(strong.world, strong.body).y, 0.274, 2);
    SCOPED_RIG weak = forklift(case_of(state), 900);
    attach(&weak);
    assert_percent(advance(&weak, 1).velocity.y, -0.81, REST_PERCENT);
}

TEST(a_target_moves_the_owner_backwards_unless_the_bodies_are_swapped) {
    SCOPED_RIG lift = forklift(case_of(state), INFINITY);
    lift.placement.swap_bodies = false;
    attach(&lift);
    assert_near(advance(&lift, 3).pose.position.y, -1.54905, REST_LENGTH);
    for (int sign = -1; sign <= 1; sign += 2) {
        SCOPED_RIG rig = twisting(1, case_of(state), uncapped(100, 20));
        rig.placement.swap_bodies = sign > 0;
        rig.def.six_axis.target_rotation = kp_quat_from_axis_angle(UNIT_X, 30 * DEGREE);
        attach(&rig);
        assert_near(turn_after(&rig, 3).x, sign * 30.0 * DEGREE, REST_ANGLE);
    }
}

static axis_rig turret(int rate) {
    axis_rig rig = new_rig(100, 50, rate);
    kp_six_axis_def *def = &rig.def.six_axis;
    def->angular_motion[1] = KP_MOTION_LIMITED;
    def->swing_y.limit = 60 * DEGREE;
    def->swing_drive = (kp_drive){0, 100000, 100};
    def->target_spin = kp_v3(0, 0.5f, 0);
    attach(&rig);
    return rig;
}

TEST(a_turret_reaches_its_rate_and_then_its_stop_on_time) {
    SCOPED_RIG rig = turret(FINE_RATE);
    assert_near(advance(&rig, 0.125f).spin.y, 0.25, 0.01);
    assert_near(advance(&rig, 0.125f).spin.y, 0.5, 0.01);
    assert_time(250 + steps_to_turn(&rig, UNIT_Y, 60 * DEGREE), 0.001, 2.219);
}

TEST(a_limit_holds_a_driven_turret_at_either_end) {
    SCOPED_RIG rig = turret(case_of(state));
    assert_near(turn_after(&rig, 3).y, 60 * DEGREE, REST_ANGLE);
    assert_percent(joint_state(rig.world, rig.joint).torque.y, -100, REST_PERCENT);
    assert_percent(joint_state(rig.world, rig.joint).drive_torque.y, 100, REST_PERCENT);
    rig.def.six_axis.target_spin.y = -0.5f;
    update(&rig);
    assert_near(turn_after(&rig, 5).y, -60 * DEGREE, REST_ANGLE);
}

TEST(each_axis_of_a_spacecraft_has_its_own_cap) {
    SCOPED_RIG rig = new_rig(1000, 1000, FINE_RATE);
    kp_six_axis_def *def = &rig.def.six_axis;
    set_motions(def->linear_motion, KP_MOTION_FREE);
    def->linear_drive[0] = (kp_drive){0, 1e6f, 2000};
    def->linear_drive[1] = uncapped(0, 1e6f);
    def->linear_drive[2] = (kp_drive){0, 1e6f, 20000};
    def->target_velocity = kp_v3(4, 0, 100);
    attach(&rig);
    assert_vector(advance(&rig, 1).velocity, kp_v3(2, 0, 20), 0.08);
    assert_vector(advance(&rig, 1).velocity, kp_v3(4, 0, 40), 0.08);
    assert_vector(advance(&rig, 3).velocity, kp_v3(4, 0, 100), 0.08);
    assert_vector(position_of(rig.world, rig.body), kp_v3(16, 0, 250), 0.32);
}

// The other mode's drives are strong, to show that they are ignored.
static axis_rig slerping(int rate, kp_quat target) {
    axis_rig rig = new_rig(1, 1, rate);
    kp_six_axis_def *def = &rig.def.six_axis;
    set_motions(def->angular_motion, KP_MOTION_FREE);
    def->slerp = true;
    def->slerp_drive = uncapped(100, 20);
    def->twist_drive = def->swing_drive = uncapped(5000, 500);
    def->target_rotation = target;
    attach(&rig);
    return rig;
}

TEST(slerp_turns_about_one_axis_whichever_sign_the_target_has) {
    kp_vec3 axis = kp_normalize(kp_v3(1, 1, 1));
    kp_quat q = kp_quat_from_axis_angle(axis, 120 * DEGREE);
    const kp_quat targets[] = {q, {-q.x, -q.y, -q.z, -q.w}};
    for (int i = 0; i < COUNT_OF(targets); i++) {
        SCOPED_RIG rig = slerping(FINE_RATE, targets[i]);
        for (int k = 1; k <= 10; k++) {
            kp_vec3 turn = turn_after(&rig, 0.1f);
            assert_near(120 - kp_dot(turn, axis) / DEGREE, 120 * share_left(0.1 * k), 0.02 * 120);
            assert_vector(kp_cross(turn, axis), ZERO, REST_ANGLE);
        }
    }
}

TEST(slerp_takes_the_shorter_way_round) {
    SCOPED_RIG rig = slerping(case_of(state), kp_quat_from_axis_angle(UNIT_Y, 270 * DEGREE));
    assert_below(advance(&rig, 0.1f).spin.y, -1);
    assert_vector(turn_after(&rig, 3), kp_v3(0, -90 * DEGREE, 0), REST_ANGLE);
}

TEST(the_cap_of_slerp_bounds_the_length_of_its_torque) {
    kp_vec3 axis = kp_normalize(kp_v3(1, 1, 1));
    SCOPED_RIG rig = slerping(case_of(state), kp_quat_from_axis_angle(axis, 120 * DEGREE));
    rig.def.six_axis.slerp_drive.max_force = 2;
    update(&rig);
    assert_vector(advance(&rig, 0.5f).spin, axis, 0.005);
}

TEST(twist_and_swing_drives_have_their_own_stiffness) {
    const kp_vec3 axes[] = {UNIT_X, UNIT_Y, UNIT_Z};
    for (int i = 0; i < COUNT_OF(axes); i++) {
        SCOPED_RIG rig = twisting(1, case_of(state), uncapped(100, 20));
        set_motions(rig.def.six_axis.angular_motion, KP_MOTION_FREE);
        rig.def.six_axis.swing_drive = uncapped(400, 40);
        rig.torque = kp_scale(axes[i], 10);
        attach(&rig);
        float angle = i == 0 ? 0.1f : 0.025f;
        assert_vector(turn_after(&rig, 3), kp_scale(axes[i], angle), angle * REST_PERCENT / 100);
    }
}

TEST(one_call_drives_a_body_to_face_a_wanted_way) {
    for (int variant = 0; variant < 8; variant++) {
        SCOPED_RIG rig = twisting(1, 60, uncapped(100, 20));
        place_body(rig.world, rig.body, ZERO, kp_v3(0, 0, 30 * DEGREE));
        set_motions(rig.def.six_axis.angular_motion, KP_MOTION_FREE);
        rig.def.six_axis.swing_drive = rig.def.six_axis.slerp_drive = uncapped(100, 20);
        rig.def.six_axis.slerp = variant & 1;
        rig.placement.swap_bodies = variant & 2;
        rig.placement.world_space = variant & 4;
        rig.placement.axis = UNIT_Z;
        attach(&rig);
        const kp_vec3 wanted[] = {{0, 0, 90 * DEGREE}, {0.5f, -0.7f, 1}};
        for (int i = 0; i < COUNT_OF(wanted); i++) {
            ok(kp_drive_to_rotation(rig.world, rig.joint, rig.body, kp_quat_from_turn(wanted[i])));
            assert_vector(turn_after(&rig, 3), wanted[i], REST_ANGLE);
        }
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_critically_damped_drive_brings_a_lever_home_without_crossing),
        cmocka_unit_test(a_damper_spins_a_fan_up_exponentially),
        AT_EVERY_RATE(a_loaded_fan_runs_slow_and_one_with_no_damper_never_starts),
        cmocka_unit_test(a_capped_fan_speeds_up_evenly_and_runs_a_thousand_turns_smoothly),
        AT_EVERY_RATE(a_forklift_rests_short_of_its_target_or_at_its_limit),
        AT_EVERY_RATE(a_drive_gives_no_more_than_its_cap),
        AT_EVERY_RATE(a_target_moves_the_owner_backwards_unless_the_bodies_are_swapped),
        cmocka_unit_test(a_turret_reaches_its_rate_and_then_its_stop_on_time),
        AT_EVERY_RATE(a_limit_holds_a_driven_turret_at_either_end),
        cmocka_unit_test(each_axis_of_a_spacecraft_has_its_own_cap),
        cmocka_unit_test(slerp_turns_about_one_axis_whichever_sign_the_target_has),
        AT_EVERY_RATE(slerp_takes_the_shorter_way_round),
        AT_EVERY_RATE(the_cap_of_slerp_bounds_the_length_of_its_torque),
        AT_EVERY_RATE(twist_and_swing_drives_have_their_own_stiffness),
        cmocka_unit_test(one_call_drives_a_body_to_face_a_wanted_way),
    };
    return RUN_TESTS(tests, argc, argv);
}
