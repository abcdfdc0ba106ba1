// A call that refuses a value says which, and what it wants.
#include "physics/rig.h"

#define assert_refused(call, name)                                                                 \
    do {                                                                                           \
        assert_result(call, KP_ERROR_VALUE);                                                       \
        kp_refusal refusal = kp_get_refusal(world);                                                \
        assert_string_equal(refusal.field, name);                                                  \
    } while (0)

static void bodies_name_the_field_and_its_range(void **state) {
    (void)state;
    SCOPED_WORLD world = earth_world();
    assert_int_equal(kp_get_refusal(world).field[0], 0);
    kp_body_def def = kp_default_body_def();
    kp_body_id body;
    def.settings.material.friction = -1;
    assert_refused(kp_create_body(world, &def, &body), "settings.material.friction");
    kp_refusal why = kp_get_refusal(world);
    assert_true(!why.rule && why.low == 0 && why.high == 1e9f);
    def = kp_default_body_def();
    kp_body_def massless = def;
    massless.mass.mass = massless.density = 0;
    assert_refused(kp_create_body(world, &massless, &body), "density");
    assert_refused(kp_steer_body(world, add_cube(world, ZERO, 1), kp_pose_at(UNIT_X), 1e-8f),
                   "seconds");
    def.mass.mass = NAN;
    assert_refused(kp_create_body(world, &def, &body), "mass.mass");
    assert_refused(kp_create_body(world, NULL, &body), "def");
    body = add_cube(world, ZERO, 1);
    assert_refused(kp_set_body_pose(world, body, (kp_pose){0}), "pose.rotation");
    assert_refused(kp_set_body_velocity(world, body, ZERO, kp_v3(0, NAN, 0)), "spin");
    assert_refused(kp_apply_torque(world, body, kp_v3(0, NAN, 0)), "torque");
    assert_refused(kp_step(world, -1), "seconds");
}

static void joints_name_the_path_to_the_field(void **state) {
    (void)state;
    SCOPED_WORLD world = earth_world();
    kp_body_id body = add_cube(world, ZERO, 1);
    kp_joint_id joint;
    kp_joint_def def = joint_at(world, KP_JOINT_SIX_AXIS, THE_WORLD, body, ZERO, UNIT_X);
    def.six_axis.linear_drive[2].damper = -1;
    assert_refused(kp_create_joint(world, &def, &joint), "six_axis.linear_drive[2].damper");
    def = joint_at(world, KP_JOINT_WHEEL, THE_WORLD, body, ZERO, UNIT_X);
    joint = add_joint(world, &def);
    def.wheel.steering.limit.low = 1;
    assert_refused(kp_set_joint_def(world, joint, &def), "wheel.steering.limit.low");
    assert_string_equal(kp_get_refusal(world).rule, "no more than high");
    assert_refused(kp_set_motor_speed(world, joint, KP_AXIS_SPIN, INFINITY),
                   "wheel.spin.motor.speed");
    assert_refused(kp_set_motor_speed(world, add_hinge(world, body, (kp_axis){0}), KP_AXIS_SPIN, 1),
                   "axis");
}

static void shapes_name_the_item(void **state) {
    (void)state;
    SCOPED_WORLD world = earth_world();
    kp_shape_id shape;
    kp_shape_def def = kp_default_shape_def(KP_SHAPE_MESH);
    def.points = (const kp_vec3[]){{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    def.point_count = 3;
    def.triangles = (const uint32_t[]){0, 1, 3};
    def.triangle_count = 1;
    assert_refused(kp_create_shape(world, &def, &shape), "triangles[2]");
    def = kp_default_shape_def(KP_SHAPE_SPHERE);
    def.radius = -1;
    assert_refused(kp_create_shape(world, &def, &shape), "radius");
}

static void calls_that_cannot_change_a_world_have_checks_of_their_own(void **state) {
    (void)state;
    SCOPED_WORLD world = earth_world();
    kp_refusal why;
    kp_hit hit;
    assert_refused(kp_cast_ray(world, ZERO, kp_v3(NAN, 0, 0), NULL, &hit), "");
    assert_result(kp_check_query(kp_pose_at(ZERO), kp_v3(NAN, 0, 0), 0, &why), KP_ERROR_VALUE);
    assert_string_equal(why.field, "travel");
    kp_world_def def = kp_default_world_def();
    ok(kp_check_world_def(&def, NULL));
    def.settings.substeps = 0;
    assert_result(kp_check_world_def(&def, &why), KP_ERROR_VALUE);
    assert_string_equal(why.field, "settings.substeps");
    kp_six_axis_placement placement = kp_default_six_axis_placement();
    placement.anchor.x = INFINITY;
    assert_result(kp_check_six_axis_placement(&placement, &why), KP_ERROR_VALUE);
    assert_string_equal(why.field, "anchor");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bodies_name_the_field_and_its_range),
        cmocka_unit_test(joints_name_the_path_to_the_field),
        cmocka_unit_test(shapes_name_the_item),
        cmocka_unit_test(calls_that_cannot_change_a_world_have_checks_of_their_own),
    };
    return RUN_TESTS(tests, argc, argv);
}
