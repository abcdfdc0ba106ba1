// The six-axis joint's frames, breaking, mass scales, projection and collision.
#include "physics/six_axis_rig.h"

static int breaks_within(const axis_rig *rig, int seconds) {
    int breaks = 0;
    for (int i = 0; i < seconds * rig->rate; i++) {
        tick(rig);
        breaks += count_events(rig->world, KP_EVENT_JOINT_BREAK);
    }
    return breaks;
}

// The rig holds 10 kg.
static void check_it_breaks_at_its_weight(axis_rig *rig) {
    add_gravity(rig);
    attach(rig);
    advance(rig, 1);
    assert_percent(joint_state(rig->world, rig->joint).force.y, 98.1, REST_PERCENT);
    rig->def.break_force = 103;
    update(rig);
    assert_int_equal(breaks_within(rig, 5), 0);
    rig->def.break_force = 93;
    update(rig);
    float speed = tick(rig).velocity.y;
    assert_int_equal(count_events(rig->world, KP_EVENT_JOINT_BREAK), 1);
    assert_true(joint_state(rig->world, rig->joint).broken);
    assert_int_equal(breaks_within(rig, 1), 0);
    assert_percent(velocity_of(rig->world, rig->body).y - speed, -G, REST_PERCENT);
}

TEST(the_force_of_a_lock_breaks_the_joint) {
    SCOPED_RIG rig = new_rig(10, 1, case_of(state));
    check_it_breaks_at_its_weight(&rig);
}

TEST(the_force_of_a_drive_breaks_the_joint) {
    SCOPED_RIG rig = new_rig(10, 1, case_of(state));
    set_motions(rig.def.six_axis.linear_motion, KP_MOTION_FREE);
    set_motions(rig.def.six_axis.angular_motion, KP_MOTION_FREE);
    rig.def.six_axis.linear_drive[1] = uncapped(4000, 400);
    check_it_breaks_at_its_weight(&rig);
}

static axis_rig cantilever(int rate, kp_motion rotation) {
    axis_rig rig = new_rig(10, 1, rate);
    add_gravity(&rig);
    rig.placement.anchor = kp_v3(-0.5f, 0, 0);
    set_motions(rig.def.six_axis.angular_motion, rotation);
    attach(&rig);
    advance(&rig, 1);
    return rig;
}

TEST(torque_about_the_anchor_breaks_the_joint) {
    SCOPED_RIG rig = cantilever(case_of(state), KP_MOTION_LOCKED);
    assert_percent(joint_state(rig.world, rig.joint).torque.z, 49.05, REST_PERCENT);
    rig.def.break_torque = 52;
    update(&rig);
    assert_int_equal(breaks_within(&rig, 5), 0);
    rig.def.break_torque = 46;
    update(&rig);
    assert_int_equal(breaks_within(&rig, 1), 1);

    SCOPED_RIG swinging = cantilever(case_of(state), KP_MOTION_FREE);
    swinging.def.break_torque = 0.001f;
    update(&swinging);
    assert_int_equal(breaks_within(&swinging, 5), 0);
}

static void check_shared_speed(int rate, float owner_scale, float connected_scale, float speed) {
    SCOPED_RIG rig = new_rig(1, 1, rate);
    rig.placement.connected = add_mass(rig.world, ZERO, 10, 10);
    rig.placement.mass_scale = owner_scale;
    rig.placement.connected_mass_scale = connected_scale;
    attach(&rig);
    launch(rig.world, rig.placement.connected, UNIT_X, ZERO);
    assert_percent(advance(&rig, 1).velocity.x, speed, REST_PERCENT);
    assert_percent(velocity_of(rig.world, rig.placement.connected).x, speed, REST_PERCENT);
}

TEST(a_mass_scale_makes_a_body_seem_lighter) {
    check_shared_speed(case_of(state), 1, 1, 0.9091f);
    check_shared_speed(case_of(state), 1, 10, 0.5f);
    check_shared_speed(case_of(state), 10, 10, 0.9091f);
}

TEST(projection_cuts_the_error_down_in_one_step) {
    SCOPED_RIG rig = new_rig(1, 1, case_of(state));
    rig.def.six_axis.projection = true;
    rig.def.six_axis.projection_distance = 0.1f;
    rig.def.six_axis.projection_angle = 5 * DEGREE;
    attach(&rig);
    place_body(rig.world, rig.body, kp_v3(0.6f, 0.8f, 0),
               kp_scale(kp_v3(0, 0.6f, 0.8f), 40 * DEGREE));
    assert_below(kp_length(tick(&rig).pose.position), 0.1 + 1e-5);
    assert_below(kp_length(turn_of(rig.world, rig.body)), 5 * DEGREE + 1e-5);
}

TEST(the_connected_anchor_is_worked_out_or_given) {
    SCOPED_RIG rig = new_rig(1, 1, case_of(state));
    place_body(rig.world, rig.body, kp_v3(1, 2, 3), ZERO);
    rig.placement.anchor = kp_v3(0, 0.5f, 0);
    rig.placement.connected = add_mass(rig.world, kp_v3(1, 4, 3), 1, 1);
    ok(kp_place_six_axis(rig.world, &rig.def, &rig.placement));
    assert_vector(rig.def.frame_a.position, kp_v3(0, -1.5f, 0), 1e-6);

    rig.placement.connected = THE_WORLD;
    ok(kp_place_six_axis(rig.world, &rig.def, &rig.placement));
    assert_vector(rig.def.frame_a.position, kp_v3(1, 2.5f, 3), 1e-6);

    rig.placement.auto_connected_anchor = false;
    rig.placement.connected_anchor = kp_v3(0, 5, 0);
    attach(&rig);
    assert_vector(advance(&rig, 5).pose.position, kp_v3(0, 4.5f, 0), REST_LENGTH);
}

static kp_mat3 joint_axes(kp_vec3 axis, kp_vec3 secondary_axis) {
    SCOPED_RIG rig = new_rig(1, 1, 60);
    rig.placement.axis = axis;
    rig.placement.secondary_axis = secondary_axis;
    attach(&rig);
    return kp_mat3_from_quat(joint_state(rig.world, rig.joint).frame_a.rotation);
}

TEST(the_secondary_axis_need_not_be_perpendicular) {
    kp_mat3 axes = joint_axes(kp_v3(0, 2, 0), kp_v3(1, 1, 0));
    assert_vector(axes.x, UNIT_Y, 1e-5);
    assert_vector(axes.y, UNIT_X, 1e-5);
    assert_vector(axes.z, kp_neg(UNIT_Z), 1e-5);
    assert_vector(joint_axes(UNIT_Y, UNIT_Y).x, UNIT_Y, 1e-5);
    assert_vector(joint_axes(UNIT_Y, ZERO).x, UNIT_Y, 1e-5);
}

TEST(axes_are_the_owners_unless_given_in_world_space) {
    for (int world_space = 0; world_space <= 1; world_space++) {
        SCOPED_RIG rig = new_rig(1, 1, case_of(state));
        place_body(rig.world, rig.body, ZERO, kp_v3(0, 0, 90 * DEGREE));
        rig.def.six_axis.linear_motion[0] = KP_MOTION_FREE;
        rig.placement.world_space = world_space;
        attach(&rig);
        launch(rig.world, rig.body, kp_v3(1, 1, 1), ZERO);
        assert_vector(advance(&rig, 1).pose.position, world_space ? UNIT_X : UNIT_Y, REST_LENGTH);
    }
}

TEST(joined_bodies_collide_only_when_asked_to) {
    for (int collide = 0; collide <= 1; collide++) {
        SCOPED_RIG rig = new_rig(1, 0.1f, case_of(state));
        ok(kp_set_body_shape(rig.world, rig.body, ball_shape(rig.world, 0.5f)));
        rig.placement.connected = add_ball(rig.world, 0.5f, kp_v3(2, 0, 0), 1);
        rig.placement.auto_connected_anchor = false;
        rig.def.six_axis.linear_motion[0] = KP_MOTION_FREE;
        rig.def.six_axis.linear_drive[0] = uncapped(20, 9);
        rig.def.bodies_collide = collide;
        forbid_sleep(rig.world);
        attach(&rig);
        advance(&rig, 5);
        assert_near(joint_gap(rig.world, rig.joint), collide, REST_LENGTH);
    }
}

TEST(a_body_locked_to_two_points_too_far_apart_stays_between_them) {
    for (int preprocessing = 0; preprocessing <= 1; preprocessing++) {
        SCOPED_RIG rig = new_rig(1, 1, case_of(state));
        rig.def.six_axis.preprocessing = preprocessing;
        rig.placement.auto_connected_anchor = false;
        for (int side = -1; side <= 1; side += 2) {
            rig.placement.anchor = kp_v3(0.5f * (float)side, 0, 0);
            rig.placement.connected_anchor = kp_v3((float)side, 0, 0);
            attach(&rig);
        }
        kp_body_state end = advance(&rig, 10);
        assert_int_equal(end.type, KP_BODY_DYNAMIC);
        assert_vector(end.pose.position, ZERO, 0.5 + REST_LENGTH);
        assert_true(kp_is_finite(end.velocity) && kp_is_finite(end.spin));
        assert_true(kp_is_finite(joint_state(rig.world, rig.joint).force));
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        AT_EVERY_RATE(the_force_of_a_lock_breaks_the_joint),
        AT_EVERY_RATE(the_force_of_a_drive_breaks_the_joint),
        AT_EVERY_RATE(torque_about_the_anchor_breaks_the_joint),
        AT_EVERY_RATE(a_mass_scale_makes_a_body_seem_lighter),
        AT_EVERY_RATE(projection_cuts_the_error_down_in_one_step),
        AT_EVERY_RATE(the_connected_anchor_is_worked_out_or_given),
        cmocka_unit_test(the_secondary_axis_need_not_be_perpendicular),
        AT_EVERY_RATE(axes_are_the_owners_unless_given_in_world_space),
        AT_EVERY_RATE(joined_bodies_collide_only_when_asked_to),
        AT_EVERY_RATE(a_body_locked_to_two_points_too_far_apart_stays_between_them),
    };
    return RUN_TESTS(tests, argc, argv);
}
