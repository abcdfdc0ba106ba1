#include "physics/mixed_scene.h"

#include <string.h>

static kp_world *busy_world(int steps) {
    kp_world_def def = kp_default_world_def();
    kp_world *world = mixed_world(&def, 60);
    step_mixed(world, steps);
    return world;
}

// The moments include the start, a stack about to sleep, and one asleep.
TEST(a_restored_world_goes_on_bit_for_bit) {
    const int moments[] = {0, 1, 25, 60, 90};
    for (int i = 0; i < COUNT_OF(moments); i++) {
        SCOPED_WORLD world = busy_world(moments[i]);
        snapshot saved = take_snapshot(world);
        uint32_t events = step_mixed(world, 40);
        uint64_t later = kp_hash_world(world);
        ok(kp_restore_world(world, saved.bytes, saved.size));
        assert_int_not_equal(kp_hash_world(world), later);
        assert_int_equal(step_mixed(world, 40), events);
        assert_int_equal(kp_hash_world(world), later);
        test_free(saved.bytes);
    }
}

TEST(a_snapshot_goes_on_in_another_world_with_other_threads_and_contents) {
    kp_world *first = busy_world(50);
    snapshot saved = take_snapshot(first);
    step_mixed(first, 60);
    uint64_t later = kp_hash_world(first);
    kp_destroy_world(first);

    kp_world_def def = kp_default_world_def();
    def.threads = 3;
    def.simd = KP_SIMD_SCALAR;
    def.settings.gravity = UNIT_X;
    SCOPED_WORLD second = mixed_world(&def, 5);
    step_mixed(second, 3);
    ok(kp_restore_world(second, saved.bytes, saved.size));
    test_free(saved.bytes);
    step_mixed(second, 60);
    assert_int_equal(kp_hash_world(second), later);
}

TEST(the_same_history_gives_the_same_bytes) {
    SCOPED_WORLD first = busy_world(30);
    SCOPED_WORLD second = busy_world(30);
    snapshot a = take_snapshot(first), b = take_snapshot(second);
    assert_int_equal(a.size, b.size);
    assert_true(memcmp(a.bytes, b.bytes, a.size) == 0);
    test_free(a.bytes);
    test_free(b.bytes);
}

TEST(ids_user_values_and_pending_forces_come_back) {
    SCOPED_WORLD world = weightless_world();
    kp_shape_id shape = ball_shape(world, 1);
    kp_body_id gone = add_cube(world, ZERO, 1), kept = add_shaped(world, shape, kp_v3(5, 0, 0), 2);
    kp_joint_id slider = join(world, KP_JOINT_SLIDER, THE_WORLD, kept, ZERO, UNIT_X);
    CHANGE_BODY(world, kept, user, 99);
    ok(kp_destroy_body(world, gone));
    ok(kp_destroy_shape(world, shape));
    ok(kp_apply_force(world, kept, kp_v3(120, 0, 0), NULL));
    snapshot saved = take_snapshot(world);
    kp_body_id next = add_cube(world, ZERO, 1);

    SCOPED_WORLD other = earth_world();
    ok(kp_restore_world(other, saved.bytes, saved.size));
    test_free(saved.bytes);
    kp_body_settings settings;
    assert_result(kp_get_body_settings(other, gone, &settings), KP_ERROR_ID);
    assert_result(kp_destroy_shape(other, shape), KP_ERROR_ID);
    ok(kp_get_body_settings(other, kept, &settings));
    assert_int_equal(settings.user, 99);
    kp_body_id again = add_cube(other, ZERO, 1);
    assert_true(KP_SAME_ID(again, next));
    step(other);
    assert_near(joint_state(other, slider).speed, 1, 1e-4);
}

TEST(saving_into_too_small_a_buffer_writes_nothing) {
    SCOPED_WORLD world = busy_world(1);
    size_t size = kp_save_world(world, NULL, 0);
    unsigned char *buffer = test_calloc(size - 1, 1), *zeros = test_calloc(size - 1, 1);
    assert_int_equal(kp_save_world(world, buffer, size - 1), size);
    assert_true(memcmp(buffer, zeros, size - 1) == 0);
    test_free(buffer);
    test_free(zeros);
}

TEST(a_damaged_snapshot_is_refused_and_changes_nothing) {
    SCOPED_WORLD world = busy_world(20);
    SCOPED_WORLD untouched = busy_world(30);
    snapshot saved = take_snapshot(world);
    step_mixed(world, 10);
    uint32_t seed = 5;
    for (int i = 0; i < 300; i++) {
        size_t at = i < 64 ? (size_t)i : (size_t)random_below(&seed, (int)saved.size);
        assert_result(kp_restore_world(world, saved.bytes, at), KP_ERROR_SNAPSHOT);
        unsigned char bit = (unsigned char)(1u << random_below(&seed, 8));
        saved.bytes[at] ^= bit;
        assert_result(kp_restore_world(world, saved.bytes, saved.size), KP_ERROR_SNAPSHOT);
        saved.bytes[at] ^= bit;
    }
    test_free(saved.bytes);
    step_mixed(world, 10);
    step_mixed(untouched, 10);
    assert_int_equal(kp_hash_world(world), kp_hash_world(untouched));
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_restored_world_goes_on_bit_for_bit),
        cmocka_unit_test(a_snapshot_goes_on_in_another_world_with_other_threads_and_contents),
        cmocka_unit_test(the_same_history_gives_the_same_bytes),
        cmocka_unit_test(ids_user_values_and_pending_forces_come_back),
        cmocka_unit_test(saving_into_too_small_a_buffer_writes_nothing),
        cmocka_unit_test(a_damaged_snapshot_is_refused_and_changes_nothing),
    };
    return RUN_TESTS(tests, argc, argv);
}
