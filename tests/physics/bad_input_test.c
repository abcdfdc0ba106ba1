// Bad input gets an error and leaves the world as it was, to the last byte of a snapshot.
#include "physics/mixed_scene.h"

#include <string.h>

typedef struct fixture {
    kp_world *world;
    kp_shape_id shape, stale_shape;
    kp_body_id body, other, stale_body;
    kp_joint_id joint, stale_joint;
    snapshot before;
} fixture;

#define SCOPED_FIXTURE __attribute__((cleanup(check_unchanged))) fixture

// The places of the stale ids are in use again.
static fixture new_fixture(void) {
    fixture f = {.world = earth_world()};
    f.stale_shape = ball_shape(f.world, 1);
    f.stale_body = add_mass(f.world, ZERO, 1, 1);
    f.stale_joint = join(f.world, KP_JOINT_BALL, THE_WORLD, f.stale_body, ZERO, UNIT_X);
    ok(kp_destroy_body(f.world, f.stale_body));
    ok(kp_destroy_shape(f.world, f.stale_shape));
    f.shape = ball_shape(f.world, 0.5f);
    f.body = add_shaped(f.world, f.shape, kp_v3(0, 0, 0.5f), 1);
    f.other = add_ground(f.world);
    f.joint = join(f.world, KP_JOINT_HINGE, THE_WORLD, f.body, ZERO, UNIT_Z);
    run(f.world, 1);
    f.before = take_snapshot(f.world);
    return f;
}

static void check_unchanged(fixture *f) {
    snapshot after = take_snapshot(f->world);
    assert_true(after.size == f->before.size &&
                memcmp(after.bytes, f->before.bytes, after.size) == 0);
    test_free(after.bytes);
    test_free(f->before.bytes);
    kp_destroy_world(f->world);
}

#define bad_id(call) assert_result(call, KP_ERROR_ID)
#define bad_value(call) assert_result(call, KP_ERROR_VALUE)

// Makes the call with `def` as a copy of `good` in which one field is spoiled.
#define refused_with(good, field, value, call)                                                     \
    do {                                                                                           \
        __typeof__(good) def = (good);                                                             \
        def.field = (value);                                                                       \
        check_result(call, KP_ERROR_VALUE, #field " = " #value, __FILE__, __LINE__);               \
    } while (0)

static const float not_numbers[] = {NAN, INFINITY, -INFINITY};

static void check_body_id_is_refused(const fixture *f, kp_body_id id) {
    kp_world *world = f->world;
    kp_body_def def = kp_default_body_def();
    int count = 0;
    bad_id(kp_destroy_body(world, id));
    bad_id(kp_get_body_state(world, id, &(kp_body_state){0}));
    bad_id(kp_get_body_mass(world, id, &def.mass));
    bad_id(kp_get_body_settings(world, id, &def.settings));
    bad_id(kp_get_body_contacts(world, id, NULL, 0, &count));
    bad_id(kp_set_body_settings(world, id, &def.settings));
    bad_id(kp_set_body_type(world, id, KP_BODY_STATIC));
    bad_id(kp_set_body_shape(world, id, f->shape));
    bad_id(kp_set_body_mass(world, id, &(kp_mass){.mass = 1}));
    bad_id(kp_set_body_pose(world, id, def.pose));
    bad_id(kp_set_body_velocity(world, id, UNIT_X, UNIT_X));
    bad_id(kp_steer_body(world, id, def.pose, 1));
    bad_id(kp_set_body_awake(world, id, true));
    bad_id(kp_apply_force(world, id, UNIT_X, NULL));
    bad_id(kp_apply_torque(world, id, UNIT_X));
    bad_id(kp_apply_impulse(world, id, UNIT_X, NULL));
    bad_id(kp_apply_angular_impulse(world, id, UNIT_X));
    bad_id(kp_set_pair_collision(world, f->body, id, false));
}

TEST(null_stale_and_made_up_body_ids_are_refused) {
    SCOPED_FIXTURE f = new_fixture();
    check_body_id_is_refused(&f, THE_WORLD);
    check_body_id_is_refused(&f, f.stale_body);
    check_body_id_is_refused(&f, (kp_body_id){UINT32_MAX, 1});
    check_body_id_is_refused(&f, (kp_body_id){f.body.index, f.body.generation + 1});
}

TEST(stale_shape_and_joint_ids_are_refused) {
    SCOPED_FIXTURE f = new_fixture();
    kp_body_def body = body_def(f.stale_shape, ZERO, 1);
    bad_id(kp_create_body(f.world, &body, &(kp_body_id){0}));
    bad_id(kp_set_body_shape(f.world, f.body, f.stale_shape));
    bad_id(kp_destroy_shape(f.world, f.stale_shape));
    bad_id(kp_get_shape_mass(f.world, f.stale_shape, 1, &body.mass));

    kp_joint_def def = joint_at(f.world, KP_JOINT_BALL, THE_WORLD, f.body, ZERO, UNIT_X);
    const kp_joint_id ids[] = {{0, 0}, f.stale_joint, {UINT32_MAX, 1}};
    for (int i = 0; i < COUNT_OF(ids); i++) {
        bad_id(kp_destroy_joint(f.world, ids[i]));
        bad_id(kp_get_joint_def(f.world, ids[i], &def));
        bad_id(kp_set_joint_def(f.world, ids[i], &def));
        bad_id(kp_get_joint_state(f.world, ids[i], &(kp_joint_state){0}));
        bad_id(kp_set_joint_turns(f.world, ids[i], ZERO));
        bad_id(kp_drive_to_rotation(f.world, ids[i], f.body, kp_quat_identity()));
    }
    def.body_a = f.stale_body;
    bad_id(kp_place_joint(f.world, &def, kp_pose_identity()));
    bad_id(kp_create_joint(f.world, &def, &(kp_joint_id){0}));
}

TEST(numbers_that_are_not_finite_never_reach_a_body) {
    SCOPED_FIXTURE f = new_fixture();
    for (int i = 0; i < COUNT_OF(not_numbers); i++) {
        kp_vec3 bad = {0, not_numbers[i], 0};
        bad_value(kp_set_body_pose(f.world, f.body, kp_pose_at(bad)));
        bad_value(kp_set_body_pose(f.world, f.body, (kp_pose){ZERO, {0, 0, bad.y, 1}}));
        bad_value(kp_set_body_velocity(f.world, f.body, bad, UNIT_X));
        bad_value(kp_set_body_velocity(f.world, f.body, UNIT_X, bad));
        bad_value(kp_steer_body(f.world, f.body, kp_pose_at(bad), 1));
        bad_value(kp_set_body_mass(f.world, f.body, &(kp_mass){.mass = bad.y}));
        bad_value(kp_apply_force(f.world, f.body, bad, NULL));
        bad_value(kp_apply_force(f.world, f.body, UNIT_X, &bad));
        bad_value(kp_apply_torque(f.world, f.body, bad));
        bad_value(kp_apply_impulse(f.world, f.body, bad, NULL));
        bad_value(kp_apply_impulse(f.world, f.body, UNIT_X, &bad));
        bad_value(kp_apply_angular_impulse(f.world, f.body, bad));
        bad_value(kp_step(f.world, bad.y));
    }
    bad_value(kp_step(f.world, -1));
    bad_value(kp_steer_body(f.world, f.body, kp_pose_identity(), 0));
    bad_value(kp_set_body_mass(f.world, f.body, &(kp_mass){.mass = 0}));
    bad_value(kp_set_body_type(f.world, f.body, (kp_body_type)9));
}

TEST(a_body_with_a_meaningless_value_is_not_made) {
    SCOPED_FIXTURE f = new_fixture();
    kp_body_def good = body_def(f.shape, ZERO, 1);
    good.mass.inertia = kp_mat3_diagonal(kp_v3(1, 1, 1));
    kp_body_id id;
#define refused(field, value) refused_with(good, field, value, kp_create_body(f.world, &def, &id))
    refused(type, (kp_body_type)9);
    refused(pose.position.x, 2 * KP_MAX_EXTENT);
    refused(pose.rotation, (kp_quat){0});
    refused(velocity.x, NAN);
    refused(spin.x, INFINITY);
    refused(mass.mass, -1);
    refused(mass.center.x, NAN);
    refused(mass.inertia, kp_mat3_diagonal(kp_v3(1, -1, 1)));
    refused(density, NAN);
    refused(settings.material.friction, -1);
    refused(settings.material.restitution, NAN);
    refused(settings.material.rolling_resistance, -1);
    refused(settings.material.friction_rule, (kp_combine)9);
    refused(settings.linear_damping, -1);
    refused(settings.angular_damping, NAN);
    refused(settings.max_speed, -1);
    refused(settings.max_spin, NAN);
    refused(settings.gravity_scale, INFINITY);
    refused(settings.acceleration.z, NAN);
    refused(settings.hit_speed, NAN);
    refused(settings.continuous, (kp_continuous)9);
#undef refused
    refused_with(good.settings, material.friction, NAN,
                 kp_set_body_settings(f.world, f.body, &def));
}

TEST(a_joint_with_a_meaningless_value_is_not_made) {
    SCOPED_FIXTURE f = new_fixture();
    kp_joint_id id;
#define refused(kind, field, value)                                                                \
    refused_with(joint_at(f.world, KP_JOINT_##kind, THE_WORLD, f.body, ZERO, UNIT_X), field,       \
                 value, kp_create_joint(f.world, &def, &id))
    refused(BALL, type, (kp_joint_type)99);
    refused(BALL, body_a, f.body);
    refused(BALL, frame_a.position.x, NAN);
    refused(BALL, frame_b.rotation, (kp_quat){0});
    refused(BALL, break_force, NAN);
    refused(BALL, break_torque, -1);
    refused(BALL, mass_scale_a, -1);
    refused(BALL, ball.friction, -1);
    refused(HINGE, hinge.limit, hard_limit(1, -1));
    refused(HINGE, hinge.limit, hard_limit(NAN, 1));
    refused(HINGE, hinge.motor.max_force, -1);
    refused(HINGE, hinge.motor.speed, NAN);
    refused(SLIDER, slider.spring.stiffness, -1);
    refused(SLIDER, slider.spring_target, INFINITY);
    refused(CONE, cone.swing_y, -1);
    refused(CONE, cone.twist, hard_limit(1, 0));
    refused(DISTANCE, distance.friction, NAN);
    refused(ROPE, rope.spring.damping, -1);
    refused(PULLEY, pulley.ratio, 0);
    refused(PULLEY, pulley.pulley_a.x, NAN);
    refused(SPRING, spring.rest_length, NAN);
    refused(LINEAR_DASHPOT, dashpot.damping, -1);
    refused(ANGULAR_DASHPOT, dashpot.stiffness, NAN);
    refused(WHEEL, wheel.steering.motor.target, NAN);
    refused(SIX_AXIS, six_axis.linear_motion[1], (kp_motion)9);
    refused(SIX_AXIS, six_axis.linear_limit.limit, -1);
    refused(SIX_AXIS, six_axis.low_twist.limit, 3);
    refused(SIX_AXIS, six_axis.slerp_drive.spring, NAN);
    refused(SIX_AXIS, six_axis.target_rotation, (kp_quat){0});
    refused(SIX_AXIS, six_axis.target_velocity.z, NAN);
#undef refused
    kp_joint_def no_bodies = kp_default_joint_def(KP_JOINT_BALL);
    assert_int_not_equal(kp_create_joint(f.world, &no_bodies, &id), KP_OK);
}

TEST(a_joint_cannot_be_changed_into_another) {
    SCOPED_FIXTURE f = new_fixture();
    kp_joint_def good;
    ok(kp_get_joint_def(f.world, f.joint, &good));
    refused_with(good, type, KP_JOINT_SLIDER, kp_set_joint_def(f.world, f.joint, &def));
    refused_with(good, body_a, f.other, kp_set_joint_def(f.world, f.joint, &def));
    refused_with(good, hinge.friction, NAN, kp_set_joint_def(f.world, f.joint, &def));
    bad_value(kp_set_joint_turns(f.world, f.joint, kp_v3(NAN, 0, 0)));
    bad_value(kp_drive_to_rotation(f.world, f.joint, f.body, kp_quat_identity()));
}

TEST(a_shape_with_no_size_is_not_made) {
    SCOPED_FIXTURE f = new_fixture();
    kp_shape_id id;
    kp_shape_def point = kp_default_shape_def(KP_SHAPE_SPHERE);
    point.radius = 0;
    assert_result(kp_create_shape(f.world, &point, &id), KP_ERROR_DEGENERATE);
    refused_with(point, radius, NAN, kp_create_shape(f.world, &def, &id));
}

TEST(a_world_with_meaningless_settings_is_refused) {
    SCOPED_FIXTURE f = new_fixture();
    kp_world_def good = kp_default_world_def();
    kp_world *made = NULL;
    refused_with(good, threads, 0, kp_create_world(&def, &made));
    refused_with(good, threads, 65, kp_create_world(&def, &made));
    refused_with(good, simd, (kp_simd)9, kp_create_world(&def, &made));
    refused_with(good, settings.substeps, 0, kp_create_world(&def, &made));
    assert_null(made);
#define refused(field, value)                                                                      \
    refused_with(good.settings, field, value, kp_set_world_settings(f.world, &def))
    refused(gravity.x, NAN);
    refused(substeps, -1);
    refused(contact_hertz, 0);
    refused(contact_damping_ratio, -1);
    refused(max_push_speed, NAN);
    refused(rest_overlap, -1);
    refused(joint_compliance, -1);
    refused(bounce_speed, NAN);
    refused(sleep_speed, -1);
    refused(sleep_seconds, NAN);
    refused(extent, -1);
#undef refused
}

TEST(null_pointers_are_refused) {
    SCOPED_FIXTURE f = new_fixture();
    kp_world_def world = kp_default_world_def();
    kp_body_def body = kp_default_body_def();
    kp_joint_def joint = joint_at(f.world, KP_JOINT_BALL, THE_WORLD, f.body, ZERO, UNIT_X);
    bad_value(kp_create_world(NULL, &(kp_world *){NULL}));
    bad_value(kp_create_world(&world, NULL));
    bad_value(kp_step(NULL, STEP));
    bad_value(kp_set_world_settings(f.world, NULL));
    bad_value(kp_restore_world(f.world, NULL, 100));
    bad_value(kp_create_shape(f.world, NULL, &(kp_shape_id){0}));
    bad_value(kp_create_body(f.world, NULL, &(kp_body_id){0}));
    bad_value(kp_create_body(NULL, &body, &(kp_body_id){0}));
    bad_value(kp_get_body_state(f.world, f.body, NULL));
    bad_value(kp_get_body_mass(f.world, f.body, NULL));
    bad_value(kp_get_body_settings(f.world, f.body, NULL));
    bad_value(kp_get_body_contacts(f.world, f.body, NULL, 4, &(int){0}));
    bad_value(kp_set_body_settings(f.world, f.body, NULL));
    bad_value(kp_set_body_mass(f.world, f.body, NULL));
    bad_value(kp_create_joint(f.world, NULL, &(kp_joint_id){0}));
    bad_value(kp_get_joint_def(f.world, f.joint, NULL));
    bad_value(kp_set_joint_def(f.world, f.joint, NULL));
    bad_value(kp_get_joint_state(f.world, f.joint, NULL));
    bad_value(kp_place_joint(f.world, NULL, kp_pose_identity()));
    bad_value(kp_place_six_axis(f.world, &joint, NULL));
    kp_destroy_world(NULL);
}

TEST(every_result_has_a_sentence_of_its_own) {
    for (int result = KP_OK; result <= KP_ERROR_BUSY; result++) {
        assert_string_not_equal(kp_result_text(result), kp_result_text(result + 1));
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(null_stale_and_made_up_body_ids_are_refused),
        cmocka_unit_test(stale_shape_and_joint_ids_are_refused),
        cmocka_unit_test(numbers_that_are_not_finite_never_reach_a_body),
        cmocka_unit_test(a_body_with_a_meaningless_value_is_not_made),
        cmocka_unit_test(a_joint_with_a_meaningless_value_is_not_made),
        cmocka_unit_test(a_joint_cannot_be_changed_into_another),
        cmocka_unit_test(a_shape_with_no_size_is_not_made),
        cmocka_unit_test(a_world_with_meaningless_settings_is_refused),
        cmocka_unit_test(null_pointers_are_refused),
        cmocka_unit_test(every_result_has_a_sentence_of_its_own),
    };
    return RUN_TESTS(tests, argc, argv);
}
