// ./dev test --all also compares the hash that this prints across compilers.
#include "physics/mixed_scene.h"

#include <inttypes.h>
#include <stdio.h>

static uint64_t mixed_hash(kp_simd simd, int threads) {
    kp_world_def def = kp_default_world_def();
    def.simd = simd;
    def.threads = threads;
    SCOPED_WORLD world = mixed_world(&def, 324);
    // Proof that the scene does all that it is meant to.
    uint32_t every_event = (2u << KP_EVENT_JOINT_BREAK) - 1;
    assert_int_equal(step_mixed(world, 100), every_event & ~(1u << KP_EVENT_BODY_LOST));
    return kp_hash_world(world);
}

TEST(every_simd_path_and_thread_count_gives_the_same_bits) {
    const kp_simd paths[] = {KP_SIMD_SCALAR, KP_SIMD_SSE2, KP_SIMD_AVX2, KP_SIMD_NEON,
                             KP_SIMD_AVX512};
    uint64_t hash = mixed_hash(KP_SIMD_AUTO, 1);
    // Unoptimised and emulated builds are too slow for every count.
    const char *given = getenv("KARMIC_MOST_THREADS");
    long most = given ? strtol(given, NULL, 10) : 8;
    for (int threads = 1; threads <= most; threads++) {
        kp_simd simd = paths[(threads - 1) % COUNT_OF(paths)];
        if (mixed_hash(kp_simd_is_available(simd) ? simd : KP_SIMD_SCALAR, threads) != hash) {
            fail_msg("SIMD path %d on %d threads gives other bits", simd, threads);
        }
    }
    printf("state hash: %016" PRIx64 "\n", hash);
}

TEST(the_hash_sees_the_smallest_change) {
    SCOPED_WORLD world = weightless_world();
    kp_body_id body = add_mass(world, UNIT_X, 1, 1);
    uint64_t at_rest = kp_hash_world(world);
    launch(world, body, ZERO, kp_v3(0, 1e-20f, 0));
    assert_int_not_equal(kp_hash_world(world), at_rest);
    launch(world, body, ZERO, ZERO);
    assert_int_equal(kp_hash_world(world), at_rest);
    place_body(world, body, kp_v3(nextafterf(1, 2), 0, 0), ZERO);
    assert_int_not_equal(kp_hash_world(world), at_rest);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_simd_path_and_thread_count_gives_the_same_bits),
        cmocka_unit_test(the_hash_sees_the_smallest_change),
    };
    return RUN_TESTS(tests, argc, argv);
}
