// The six-axis joint's locks and limits, against closed forms.
#include "physics/six_axis_rig.h"

static axis_rig puck(float bounciness, float spin) {
    axis_rig rig = new_rig(0.17f, 0.0001f, FINE_RATE);
    add_gravity(&rig);
    kp_six_axis_def *def = &rig.def.six_axis;
    def->linear_motion[0] = KP_MOTION_LIMITED;
    def->linear_motion[2] = KP_MOTION_FREE;
    set_motions(def->angular_motion, KP_MOTION_FREE);
    def->linear_limit = (kp_stop){.limit = 0.5f, .bounciness = bounciness};
    rig.placement.world_space = true;
    attach(&rig);
    launch(rig.world, rig.body, kp_v3(2, 0, 1), kp_v3(0, spin, 0));
    return rig;
}

// How many steps the body goes on moving along X the way that `sign` gives.
static int steps_until_it_turns_back(const axis_rig *rig, float sign) {
    int steps = 1;
    while (tick(rig).velocity.x * sign > 0) {
        require(++steps < 10 * rig->rate);
    }
    return steps;
}

TEST(a_puck_bounces_between_its_limits) {
    SCOPED_RIG rig = puck(0.8f, (float)case_of(state));
    int steps = steps_until_it_turns_back(&rig, 1);
    assert_time(steps, 0.001, 0.25);
    assert_percent(velocity_of(rig.world, rig.body).x, -1.6, 2);
    int more = steps_until_it_turns_back(&rig, -1);
    assert_time(steps + more, 0.001, 0.875);
    assert_percent(velocity_of(rig.world, rig.body).x, 1.28, 2);
    kp_body_state end = advance(&rig, 1 - (float)(steps + more) / FINE_RATE);
    assert_vector(end.pose.position, kp_v3(-0.34f, 0, 1), 0.02);
    assert_percent(joint_state(rig.world, rig.joint).force.y, 1.668, REST_PERCENT);
}

TEST(a_puck_with_no_bounce_slides_along_its_limit) {
    SCOPED_RIG rig = puck(0, 0);
    rig.rate = case_of(state);
    assert_vector(advance(&rig, 1).pose.position, kp_v3(0.5f, 0, 1), REST_LENGTH);
}

static axis_rig teeter_table(int rate, kp_vec3 torque) {
    axis_rig rig = new_rig(10, 1, rate);
    kp_mass plate = {.mass = 10, .inertia = kp_mat3_diagonal(kp_v3(3.3417f, 6.6667f, 3.3417f))};
    ok(kp_set_body_mass(rig.world, rig.body, &plate));
    kp_six_axis_def *def = &rig.def.six_axis;
    def->angular_motion[0] = def->angular_motion[2] = KP_MOTION_LIMITED;
    def->low_twist.limit = -10 * DEGREE;
    def->high_twist.limit = def->swing_z.limit = 10 * DEGREE;
    rig.torque = torque;
    attach(&rig);
    return rig;
}

TEST(a_teeter_table_tilts_to_its_stops_and_cannot_turn) {
    const kp_vec3 tilts[] = {UNIT_X, UNIT_Z};
    for (int i = 0; i < COUNT_OF(tilts); i++) {
        SCOPED_RIG rig = teeter_table(case_of(state), kp_scale(tilts[i], 5));
        assert_time(steps_to_turn(&rig, tilts[i], 10 * DEGREE), 1.0 / rig.rate, 0.483);
        assert_vector(turn_after(&rig, 1), kp_scale(tilts[i], 10 * DEGREE), REST_ANGLE);
        assert_vector(joint_state(rig.world, rig.joint).torque, kp_scale(tilts[i], -5), 0.025);
    }
    SCOPED_RIG rig = teeter_table(case_of(state), kp_v3(0, 5, 0));
    assert_vector(turn_after(&rig, 1), ZERO, REST_ANGLE);
}

static axis_rig sprung_lever(float damper) {
    axis_rig rig = new_rig(1, 0.5f, FINE_RATE);
    rig.def.six_axis.angular_motion[0] = KP_MOTION_LIMITED;
    rig.def.six_axis.low_twist.limit = rig.def.six_axis.high_twist.limit = 0;
    rig.def.six_axis.twist_limit_spring = (kp_spring){50, damper};
    attach(&rig);
    place_body(rig.world, rig.body, ZERO, kp_v3(30 * DEGREE, 0, 0));
    return rig;
}

TEST(a_lever_on_an_undamped_soft_limit_swings_and_never_gains) {
    SCOPED_RIG rig = sprung_lever(0);
    for (int i = 1; i <= 1257; i++) {
        double degrees = turn_after(&rig, 0.001f).x / DEGREE;
        assert_near(degrees, 30 * cos(0.01 * i), 0.02 * 60);
        assert_below(fabs(degrees), 30.01);
    }
}

TEST(the_damper_of_a_soft_limit_cannot_hold_a_lever_back) {
    SCOPED_RIG rig = sprung_lever(10);
    const double slack = 0.02 * 34;
    assert_near(turn_after(&rig, 0.1f).x / DEGREE, 22.07, slack);
    assert_percent(spin_of(rig.world, rig.body).x / DEGREE, -110.4, 2);
    assert_near(turn_after(&rig, 0.2f).x / DEGREE, 0, slack);
    double peak = turn_after(&rig, 0.1f).x / DEGREE;
    assert_near(peak, -4.06, slack);
    assert_near(turn_after(&rig, 0.4f).x / DEGREE / -peak, 0.135, 0.02);
}

static axis_rig pushed_into_a_corner(int rate, kp_linear_limit_shape shape) {
    axis_rig rig = new_rig(1, 1, rate);
    kp_six_axis_def *def = &rig.def.six_axis;
    def->linear_motion[0] = def->linear_motion[2] = KP_MOTION_LIMITED;
    def->linear_drive[0] = def->linear_drive[2] = uncapped(0, 8);
    def->linear_limit.limit = 1;
    def->linear_limit_shape = shape;
    rig.force = kp_v3(10, 0, 10);
    attach(&rig);
    forbid_sleep(rig.world);
    launch(rig.world, rig.body, kp_v3(3, 0, 0), ZERO);
    return rig;
}

TEST(a_linear_limit_is_a_box_or_round) {
    SCOPED_RIG box = pushed_into_a_corner(case_of(state), KP_LIMIT_BOX);
    assert_vector(advance(&box, 6).pose.position, kp_v3(1, 0, 1), REST_LENGTH);
    SCOPED_RIG disc = pushed_into_a_corner(case_of(state), KP_LIMIT_ROUND);
    assert_vector(advance(&disc, 6).pose.position, kp_v3(0.7071f, 0, 0.7071f), REST_LENGTH);
}

static axis_rig oval_cone(int rate) {
    axis_rig rig = new_rig(1, 1, rate);
    kp_six_axis_def *def = &rig.def.six_axis;
    def->angular_motion[1] = def->angular_motion[2] = KP_MOTION_LIMITED;
    def->swing_y.limit = 20 * DEGREE;
    def->swing_z.limit = 60 * DEGREE;
    attach(&rig);
    return rig;
}

TEST(a_cone_stops_a_pure_swing_at_each_half_angle) {
    SCOPED_RIG rig = oval_cone(case_of(state));
    rig.torque = kp_v3(0, 5, 0);
    assert_vector(turn_after(&rig, 2), kp_v3(0, 20 * DEGREE, 0), REST_ANGLE);
    SCOPED_RIG other = oval_cone(case_of(state));
    other.torque = kp_v3(0, 0, 5);
    assert_vector(turn_after(&other, 2), kp_v3(0, 0, 60 * DEGREE), REST_ANGLE);
}

TEST(a_cone_is_an_ellipse_between_its_axes) {
    SCOPED_RIG rig = oval_cone(FINE_RATE);
    kp_vec3 spin = kp_normalize(kp_v3(0, 1, 1));
    launch(rig.world, rig.body, ZERO, spin);
    for (int steps = 0; kp_distance(tick(&rig).spin, spin) < 0.01f; steps++) {
        require(steps < FINE_RATE);
    }
    assert_near(kp_length(turn_of(rig.world, rig.body)) / DEGREE, 26.83, 0.5);

    place_body(rig.world, rig.body, ZERO, kp_v3(0, 15 * DEGREE, 45 * DEGREE));
    launch(rig.world, rig.body, ZERO, ZERO);
    kp_vec3 turn = turn_after(&rig, 0.4f);
    assert_below(hypotf(turn.y / (20 * DEGREE), turn.z / (60 * DEGREE)), 1.005);
}

static axis_rig soft_buffer(int rate, float damper) {
    axis_rig rig = new_rig(2, 1, rate);
    rig.def.six_axis.linear_motion[0] = KP_MOTION_LIMITED;
    rig.def.six_axis.linear_limit = (kp_stop){.limit = 0.5f, .bounciness = 0.3f};
    rig.def.six_axis.linear_limit_spring = (kp_spring){200, damper};
    attach(&rig);
    return rig;
}

TEST(a_soft_linear_limit_returns_a_body_as_fast_as_it_came) {
    SCOPED_RIG rig = soft_buffer(FINE_RATE, 0);
    launch(rig.world, rig.body, kp_v3(3, 0, 0), ZERO);
    float furthest = 0;
    int steps_outside = 0;
    for (int i = 0; i < 600; i++) {
        float x = tick(&rig).pose.position.x;
        furthest = kp_max(furthest, x);
        steps_outside += x > 0.5f;
    }
    assert_percent(furthest - 0.5, 0.3, 2);
    assert_percent(steps_outside, 314, 2);
    assert_percent(velocity_of(rig.world, rig.body).x, -3, 2);
}

TEST(a_soft_linear_limit_gives_under_a_steady_load) {
    SCOPED_RIG rig = soft_buffer(case_of(state), 40);
    rig.force = kp_v3(20, 0, 0);
    assert_near(advance(&rig, 4).pose.position.x, 0.6, REST_LENGTH);
}

TEST(contact_distance_does_not_move_a_hard_stop) {
    const float distances[] = {0, 0.4f, 1};
    for (int i = 0; i < COUNT_OF(distances); i++) {
        SCOPED_RIG rig = new_rig(1, 1, 60);
        rig.def.six_axis.linear_motion[0] = KP_MOTION_LIMITED;
        rig.def.six_axis.linear_limit = (kp_stop){.limit = 0.5f, .contact_distance = distances[i]};
        attach(&rig);
        launch(rig.world, rig.body, kp_v3(20, 0, 0), ZERO);
        assert_near(tick(&rig).pose.position.x, 20 * STEP, REST_LENGTH);
        for (int k = 0; k < 30; k++) {
            assert_between(tick(&rig).pose.position.x, 0.5 - REST_LENGTH, 0.505);
        }
    }
}

TEST(a_twist_range_is_mirrored_unless_the_bodies_are_swapped) {
    SCOPED_RIG rig = new_rig(1, 1, case_of(state));
    rig.placement.swap_bodies = false;
    rig.def.six_axis.angular_motion[0] = KP_MOTION_LIMITED;
    rig.def.six_axis.low_twist.limit = -10 * DEGREE;
    rig.def.six_axis.high_twist.limit = 60 * DEGREE;
    attach(&rig);
    rig.torque = kp_v3(5, 0, 0);
    assert_near(turn_after(&rig, 2).x, 10 * DEGREE, REST_ANGLE);
    rig.torque = kp_v3(-5, 0, 0);
    assert_near(turn_after(&rig, 2).x, -60 * DEGREE, REST_ANGLE);
}

TEST(a_swing_limited_one_way_and_free_the_other_is_a_belt) {
    SCOPED_RIG rig = new_rig(1, 1, case_of(state));
    set_motions(rig.def.six_axis.angular_motion, KP_MOTION_FREE);
    rig.def.six_axis.angular_motion[1] = KP_MOTION_LIMITED;
    rig.def.six_axis.swing_y.limit = 20 * DEGREE;
    attach(&rig);
    launch(rig.world, rig.body, ZERO, kp_v3(0, 1, 2));
    float highest = 0, furthest_round = 1;
    for (int i = 0; i < 3 * rig.rate; i++) {
        kp_vec3 pointer = kp_rotate(tick(&rig).pose.rotation, UNIT_X);
        highest = kp_max(highest, asinf(fabsf(pointer.z)));
        furthest_round = kp_min(furthest_round, pointer.x);
    }
    assert_near(highest, 20 * DEGREE, REST_ANGLE);
    assert_below(furthest_round, -0.9);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        CASE(a_puck_bounces_between_its_limits, "still", 0),
        CASE(a_puck_bounces_between_its_limits, "spinning", 10),
        AT_EVERY_RATE(a_puck_with_no_bounce_slides_along_its_limit),
        AT_EVERY_RATE(a_teeter_table_tilts_to_its_stops_and_cannot_turn),
        CASE(a_teeter_table_tilts_to_its_stops_and_cannot_turn, "1000 Hz", FINE_RATE),
        cmocka_unit_test(a_lever_on_an_undamped_soft_limit_swings_and_never_gains),
        cmocka_unit_test(the_damper_of_a_soft_limit_cannot_hold_a_lever_back),
        AT_EVERY_RATE(a_linear_limit_is_a_box_or_round),
        AT_EVERY_RATE(a_cone_stops_a_pure_swing_at_each_half_angle),
        cmocka_unit_test(a_cone_is_an_ellipse_between_its_axes),
        cmocka_unit_test(a_soft_linear_limit_returns_a_body_as_fast_as_it_came),
        AT_EVERY_RATE(a_soft_linear_limit_gives_under_a_steady_load),
        cmocka_unit_test(contact_distance_does_not_move_a_hard_stop),
        AT_EVERY_RATE(a_twist_range_is_mirrored_unless_the_bodies_are_swapped),
        AT_EVERY_RATE(a_swing_limited_one_way_and_free_the_other_is_a_belt),
    };
    return RUN_TESTS(tests, argc, argv);
}
