// Joints under load stay tight, and come apart cleanly.
#include "physics/rig.h"

enum {
    LINKS = 10
};

// Ten links of 0.5 m and a 100 kg ball, laid out from the origin.
static void add_wrecking_ball(kp_world *world, kp_vec3 along, kp_joint_id joints[LINKS + 1]) {
    kp_vec3 size = kp_add_scaled(kp_v3(0.1f, 0.1f, 0.1f), kp_vabs(along), 0.4f);
    kp_body_id previous = THE_WORLD;
    for (int i = 0; i <= LINKS; i++) {
        kp_vec3 start = kp_scale(along, 0.5f * (float)i),
                middle = kp_add_scaled(start, along, 0.25f);
        kp_body_id body =
            i < LINKS ? add_box(world, size, middle, 1) : add_ball(world, 0.25f, middle, 100);
        joints[i] = join(world, KP_JOINT_BALL, previous, body, start, along);
        previous = body;
    }
}

static double stretch_percent(const kp_world *world, const kp_joint_id joints[LINKS + 1]) {
    double gaps = 0;
    for (int i = 0; i <= LINKS; i++) {
        gaps += joint_gap(world, joints[i]);
    }
    return 100 * gaps / (0.5 * LINKS);
}

TEST(a_hanging_chain_reads_its_load_and_does_not_stretch) {
    SCOPED_WORLD world = earth_world();
    kp_joint_id joints[LINKS + 1];
    add_wrecking_ball(world, kp_neg(UNIT_Z), joints);
    run(world, 2);
    assert_percent(joint_state(world, joints[0]).force.z, 1079, 0.5);
    assert_below(stretch_percent(world, joints), 1);
}

TEST(a_swinging_chain_does_not_stretch) {
    SCOPED_WORLD world = earth_world();
    kp_joint_id joints[LINKS + 1];
    add_wrecking_ball(world, UNIT_X, joints);
    for (int i = 0; i < 600; i++) {
        step(world);
        assert_below(stretch_percent(world, joints), 5);
    }
}

TEST(the_pins_of_a_row_of_hinges_do_not_bend) {
    SCOPED_WORLD world = earth_world();
    kp_body_id previous = THE_WORLD;
    kp_joint_id hinges[3];
    for (int i = 0; i < COUNT_OF(hinges); i++) {
        kp_body_id panel = add_box(world, kp_v3(1, 0.05f, 1), kp_v3((float)i + 0.5f, 0, 0), 1);
        hinges[i] = join(world, KP_JOINT_HINGE, previous, panel, kp_v3((float)i, 0, 0), UNIT_Z);
        previous = panel;
    }
    run(world, 5);
    assert_percent(joint_state(world, hinges[0]).torque.y, -44.1, 0.5);
    assert_near(kp_to_world(body_state(world, previous).pose, kp_v3(0.5f, 0, 0)).z, 0, 0.01);
}

TEST(two_hinges_on_one_door_share_its_weight_and_let_it_turn) {
    SCOPED_WORLD world = earth_world();
    kp_body_id door = add_box(world, kp_v3(1, 0.05f, 2), kp_v3(0.5f, 0, 0), 30);
    kp_joint_id top = join(world, KP_JOINT_HINGE, THE_WORLD, door, kp_v3(0, 0, 0.8f), UNIT_Z);
    kp_joint_id bottom = join(world, KP_JOINT_HINGE, THE_WORLD, door, kp_v3(0, 0, -0.8f), UNIT_Z);
    launch(world, door, kp_v3(0, 0.5f, 0), UNIT_Z);
    run(world, 10);
    assert_percent(spin_of(world, door).z, 1, 1);
    assert_percent(joint_state(world, top).force.z + joint_state(world, bottom).force.z, 30 * G,
                   0.5);
    assert_percent(joint_state(world, top).force.z, 15 * G, 1);
    assert_below(joint_gap(world, top) + joint_gap(world, bottom), 1e-4);
}

typedef struct car {
    kp_body_id chassis, wheels[4];
    kp_joint_id axles[4];
} car;

// It faces +X. Its wheels have a radius of 0.3 m, and all four are driven.
static car add_car(kp_world *world, float speed, float steering) {
    CHANGE_BODY(world, add_ground(world), material.friction, 2);
    car c = {.chassis = add_box(world, kp_v3(3.5f, 1.4f, 0.4f), kp_v3(0, 0, 0.5f), 1000)};
    for (int i = 0; i < 4; i++) {
        bool front = i < 2;
        kp_vec3 hub = {front ? 1.25f : -1.25f, i % 2 ? 0.9f : -0.9f, 0.3f};
        c.wheels[i] = add_shaped(world, cylinder_shape(world, 0.3f, 0.2f), hub, 20);
        place_body(world, c.wheels[i], hub, kp_v3(KP_PI / 2, 0, 0));
        kp_joint_def def = joint_at(world, KP_JOINT_WHEEL, c.chassis, c.wheels[i], hub, UNIT_Z);
        def.wheel.suspension = (kp_axis){.limit = hard_limit(-0.2f, 0.2f), .spring = {60000, 5000}};
        def.wheel.steering.limit = front ? hard_limit(steering, steering) : hard_limit(0, 0);
        def.wheel.spin.motor = (kp_motor){.max_force = 400, .speed = speed / 0.3f};
        c.axles[i] = add_joint(world, &def);
    }
    return c;
}

TEST(no_hidden_cap_holds_a_car_back) {
    SCOPED_WORLD world = earth_world();
    car c = add_car(world, 50, 0);
    run(world, 13);
    assert_percent(kp_length(velocity_of(world, c.chassis)), 50, 2);
    assert_percent(kp_length(spin_of(world, c.wheels[0])), 166.7, 1);
    assert_false(body_state(world, c.wheels[0]).capped);
}

TEST(axles_hold_their_angles_in_a_hard_turn) {
    SCOPED_WORLD world = earth_world();
    const float steering = atanf(2.5f / 20);
    car c = add_car(world, 10, steering);
    // With only its outer rear wheel driven, it needs no differential.
    for (int i = 0; i < 4; i++) {
        CHANGE_JOINT(world, c.axles[i], wheel.spin.motor.max_force, i == 2 ? 400 : 0);
    }
    run(world, 12);
    for (int i = 0; i < 4 * 300; i++) {
        if (i % 4 == 0) {
            step(world);
        }
        kp_joint_state axle = joint_state(world, c.axles[i % 4]);
        kp_quat turned = kp_pose_relative(axle.frame_a, axle.frame_b).rotation;
        float angle = i % 4 < 2 ? steering : 0;
        assert_vector(kp_rotate(turned, UNIT_Y), kp_v3(0, cosf(angle), sinf(angle)), DEGREE);
    }
    float speed = kp_length(velocity_of(world, c.chassis));
    assert_percent(speed, 10, 10);
    assert_percent(speed / spin_of(world, c.chassis).z, 20, 15);
}

TEST(what_hung_from_a_destroyed_body_falls) {
    SCOPED_WORLD world = earth_world();
    kp_body_id bodies[3];
    kp_joint_id joints[3];
    for (int i = 0; i < 3; i++) {
        bodies[i] = add_ball(world, 0.2f, kp_v3(0, 0, -1 - (float)i), 1);
        joints[i] = join(world, KP_JOINT_BALL, i ? bodies[i - 1] : THE_WORLD, bodies[i],
                         kp_v3(0, 0, -0.5f - (float)i), UNIT_X);
    }
    run(world, 1);
    ok(kp_destroy_body(world, bodies[1]));
    run(world, 1);
    assert_percent(velocity_of(world, bodies[2]).z, -G, 0.5);
    assert_vector(position_of(world, bodies[0]), kp_v3(0, 0, -1), 0.001);
    assert_percent(joint_state(world, joints[0]).force.z, G, 0.5);
    assert_result(kp_get_body_state(world, bodies[1], &(kp_body_state){0}), KP_ERROR_ID);
    assert_result(kp_get_joint_state(world, joints[1], &(kp_joint_state){0}), KP_ERROR_ID);
    assert_result(kp_destroy_joint(world, joints[2]), KP_ERROR_ID);
}

typedef enum parting {
    BY_BREAKING,
    BY_DISABLING,
    BY_DESTROYING
} parting;

TEST(bodies_collide_again_once_their_joint_is_gone) {
    SCOPED_WORLD world = earth_world();
    add_ground(world);
    kp_body_id lower = add_cube(world, kp_v3(0, 0, 0.5f), 10);
    kp_body_id upper = add_cube(world, kp_v3(0, 0, 2.5f), 10);
    kp_joint_id weld = join(world, KP_JOINT_WELD, lower, upper, kp_v3(0, 0, 1.5f), UNIT_X);
    run(world, 1);
    if (case_of(state) == BY_BREAKING) {
        CHANGE_JOINT(world, weld, break_force, 50);
    } else if (case_of(state) == BY_DISABLING) {
        CHANGE_JOINT(world, weld, enabled, false);
    } else {
        ok(kp_destroy_joint(world, weld));
    }
    run(world, 2);
    assert_vector(position_of(world, upper), kp_v3(0, 0, 1.5f), 0.01);
}

TEST(breaking_does_not_throw_the_pieces) {
    SCOPED_WORLD world = earth_world();
    kp_body_id load = add_cube(world, kp_v3(0, 0, -1), 10);
    kp_joint_def def = joint_at(world, KP_JOINT_WELD, THE_WORLD, load, ZERO, UNIT_X);
    def.break_force = 150;
    kp_joint_id weld = add_joint(world, &def);
    int steps = 0;
    while (!joint_state(world, weld).broken) {
        push(world, load, kp_v3(0, 0, -100 * ((float)steps + 0.5f) * STEP), ZERO, STEP);
        require(++steps < 60);
    }
    assert_time(steps, STEP, 0.519);
    push(world, load, kp_v3(0, 0, -55), ZERO, STEP);
    assert_below(kp_length(velocity_of(world, load)), 0.5);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hanging_chain_reads_its_load_and_does_not_stretch),
        cmocka_unit_test(a_swinging_chain_does_not_stretch),
        cmocka_unit_test(the_pins_of_a_row_of_hinges_do_not_bend),
        cmocka_unit_test(two_hinges_on_one_door_share_its_weight_and_let_it_turn),
        cmocka_unit_test(no_hidden_cap_holds_a_car_back),
        cmocka_unit_test(axles_hold_their_angles_in_a_hard_turn),
        cmocka_unit_test(what_hung_from_a_destroyed_body_falls),
        CASE(bodies_collide_again_once_their_joint_is_gone, "broken", BY_BREAKING),
        CASE(bodies_collide_again_once_their_joint_is_gone, "disabled", BY_DISABLING),
        CASE(bodies_collide_again_once_their_joint_is_gone, "destroyed", BY_DESTROYING),
        cmocka_unit_test(breaking_does_not_throw_the_pieces),
    };
    return RUN_TESTS(tests, argc, argv);
}
