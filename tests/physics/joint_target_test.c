// The setters of motors and targets do what kp_set_joint_def does.
#include "physics/mixed_scene.h"

// Near enough to the base for a contact.
#define START kp_v3(1.01f, 0, 0)

typedef struct twin {
    kp_world *world;
    kp_body_id body;
    kp_joint_id joint;
} twin;

static kp_axis *axis_of(kp_joint_def *def, kp_joint_axis axis) {
    switch (def->type) {
    case KP_JOINT_HINGE:
        return &def->hinge;
    case KP_JOINT_SLIDER:
        return &def->slider;
    case KP_JOINT_DISTANCE:
        return &def->distance;
    case KP_JOINT_ROPE:
        return &def->rope;
    case KP_JOINT_WHEEL:
        return axis == KP_AXIS_MAIN       ? &def->wheel.suspension
               : axis == KP_AXIS_STEERING ? &def->wheel.steering
                                          : &def->wheel.spin;
    default:
        return NULL;
    }
}

static twin make_twin(kp_joint_type type, bool wakes) {
    twin made = {.world = weightless_world()};
    kp_body_id base = add_cube(made.world, ZERO, 5);
    made.body = add_cube(made.world, START, 1);
    kp_joint_def def = kp_default_joint_def(type);
    def.body_a = base;
    def.body_b = made.body;
    def.bodies_collide = true;
    def.wakes_bodies = wakes;
    for (int axis = 0; axis <= KP_AXIS_SPIN && axis_of(&def, axis); axis++) {
        *axis_of(&def, axis) = (kp_axis){.motor = {.max_force = 9}, .spring = {4, 1}};
    }
    if (type == KP_JOINT_SPRING) {
        def.spring.spring = (kp_spring){4, 1};
    } else if (type == KP_JOINT_SIX_AXIS) {
        def.six_axis.linear_drive[0] = def.six_axis.twist_drive = (kp_drive){4, 1, 9};
    }
    made.joint = add_joint(made.world, &def);
    return made;
}

// Makes one change to the twin with a setter, and the same to the def.
static void change(twin own, kp_joint_def *def, int turn) {
    float value = 0.5f + 0.01f * (float)turn;
    kp_joint_axis which = def->type == KP_JOINT_WHEEL ? turn % 3 : KP_AXIS_MAIN;
    kp_axis *axis = axis_of(def, which);
    kp_six_axis_def *six = &def->six_axis;
    if (def->type == KP_JOINT_SPRING) {
        def->spring.rest_length = turn == 5 ? -1 : value;
        ok(kp_set_spring_target(own.world, own.joint, which, def->spring.rest_length));
    } else if (!axis && turn % 2) {
        six->target_position.x = six->target_velocity.x = value;
        ok(kp_set_linear_target(own.world, own.joint, six->target_position, six->target_velocity));
    } else if (!axis) {
        six->target_rotation = kp_quat_from_axis_angle(UNIT_X, value);
        six->target_rotation.w *= 1.005f;
        six->target_spin.x = value;
        ok(kp_set_angular_target(own.world, own.joint, six->target_rotation, six->target_spin));
    } else if (turn % 4 == 0) {
        ok(kp_set_motor_speed(own.world, own.joint, which, axis->motor.speed = value));
    } else if (turn % 4 == 1) {
        ok(kp_set_motor_target(own.world, own.joint, which, axis->motor.target = value));
    } else if (turn % 4 == 2) {
        ok(kp_set_spring_target(own.world, own.joint, which, axis->spring_target = value));
    } else {
        axis->motor = (kp_motor){turn == 7 ? 0 : value, 1, turn < 12, value, 0.1f};
        ok(kp_set_motor(own.world, own.joint, which, axis->motor));
    }
}

static void assert_same_world(const kp_world *a, const kp_world *b) {
    snapshot one = take_snapshot(a), other = take_snapshot(b);
    assert_int_equal(one.size, other.size);
    assert_memory_equal(one.bytes, other.bytes, one.size);
    test_free(one.bytes);
    test_free(other.bytes);
}

static void setters_match_the_whole_def(void **state) {
    twin quick = make_twin(case_of(state), true), whole = make_twin(case_of(state), true);
    for (int turn = 0; turn < 24; turn++) {
        kp_joint_def def;
        ok(kp_get_joint_def(whole.world, whole.joint, &def));
        change(quick, &def, turn);
        ok(kp_set_joint_def(whole.world, whole.joint, &def));
        assert_same_world(quick.world, whole.world);
        step(quick.world);
        step(whole.world);
    }
    assert_same_world(quick.world, whole.world);
    assert_above(kp_distance(position_of(quick.world, quick.body), START), 1e-3);
    kp_destroy_world(quick.world);
    kp_destroy_world(whole.world);
}

static void only_a_new_value_wakes_and_only_if_the_def_says_so(void **state) {
    bool wakes = case_of(state);
    twin own = make_twin(KP_JOINT_HINGE, wakes);
    ok(kp_set_body_awake(own.world, own.body, false));
    ok(kp_set_motor_speed(own.world, own.joint, KP_AXIS_MAIN, 0));
    assert_false(body_state(own.world, own.body).awake);
    ok(kp_set_motor_speed(own.world, own.joint, KP_AXIS_MAIN, 1));
    assert_int_equal(body_state(own.world, own.body).awake, wakes);
    kp_destroy_world(own.world);
}

static void a_refused_change_changes_nothing(void **state) {
    (void)state;
    twin own = make_twin(KP_JOINT_SIX_AXIS, true), other = make_twin(KP_JOINT_SIX_AXIS, true);
    assert_result(kp_set_linear_target(own.world, own.joint, UNIT_X, kp_v3(NAN, 0, 0)),
                  KP_ERROR_VALUE);
    assert_result(kp_set_motor_speed(own.world, own.joint, KP_AXIS_MAIN, 1), KP_ERROR_VALUE);
    assert_result(kp_set_spring_target(own.world, (kp_joint_id){0}, KP_AXIS_MAIN, 1), KP_ERROR_ID);
    assert_result(kp_set_linear_target(NULL, own.joint, ZERO, ZERO), KP_ERROR_ID);
    assert_same_world(own.world, other.world);
    kp_destroy_world(own.world);
    kp_destroy_world(other.world);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        CASE(setters_match_the_whole_def, "hinge", KP_JOINT_HINGE),
        CASE(setters_match_the_whole_def, "slider", KP_JOINT_SLIDER),
        CASE(setters_match_the_whole_def, "distance", KP_JOINT_DISTANCE),
        CASE(setters_match_the_whole_def, "rope", KP_JOINT_ROPE),
        CASE(setters_match_the_whole_def, "spring", KP_JOINT_SPRING),
        CASE(setters_match_the_whole_def, "wheel", KP_JOINT_WHEEL),
        CASE(setters_match_the_whole_def, "six axis", KP_JOINT_SIX_AXIS),
        CASE(only_a_new_value_wakes_and_only_if_the_def_says_so, "waking", true),
        CASE(only_a_new_value_wakes_and_only_if_the_def_says_so, "quiet", false),
        cmocka_unit_test(a_refused_change_changes_nothing),
    };
    return RUN_TESTS(tests, argc, argv);
}
