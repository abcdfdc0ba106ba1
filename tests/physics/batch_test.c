// Mechanisms are solved side by side in SIMD lanes, and each must act as it does alone.
#include "physics/mixed_scene.h"

#include <string.h>

enum {
    COPIES = 4
};

typedef enum mounting {
    FREE,
    HUNG,
    CARRIED
} mounting;

// Returns the last.
static figure add_copies(kp_world *world, int count, uint32_t seed, mounting mount) {
    figure made = {0};
    for (int i = 0; i < count; i++) {
        made = add_figure(world, ZERO, seed);
        kp_body_def carrier = body_def((kp_shape_id){0}, UNIT_Y, 0);
        carrier.type = KP_BODY_KINEMATIC;
        carrier.velocity = UNIT_X;
        carrier.spin = UNIT_Z;
        if (mount != FREE) {
            join(world, KP_JOINT_HINGE, made.limbs[0],
                 mount == HUNG ? THE_WORLD : add_body(world, &carrier), ZERO, UNIT_Y);
        }
    }
    return made;
}

TEST(a_figure_moves_and_reads_among_copies_as_it_does_alone) {
    for (uint32_t seed = 1; seed <= 20; seed++) {
        SCOPED_WORLD alone = earth_world();
        SCOPED_WORLD among = earth_world();
        figure one = add_copies(alone, 1, seed, case_of(state));
        figure other = add_copies(among, COPIES, seed, case_of(state));
        run(alone, 0.25f);
        run(among, 0.25f);
        for (int i = 0; i < FIGURE_LIMBS - 1; i++) {
            kp_joint_state seen = joint_state(among, other.joints[i]),
                           want = joint_state(alone, one.joints[i]);
            assert_memory_equal(&seen.frame_b, &want.frame_b, sizeof want.frame_b);
            assert_vector(seen.force, want.force, 0);
            assert_below(joint_gap(among, other.joints[i]), 1e-4);
        }
    }
}

static kp_world *landing_figures(kp_simd simd, int threads) {
    kp_world_def def = kp_default_world_def();
    def.simd = simd;
    def.threads = threads;
    kp_world *world = NULL;
    ok(kp_create_world(&def, &world));
    add_ground(world);
    uint32_t seed = 5;
    for (int i = 0; i < 22; i++) {
        figure made = add_figure(world, kp_v3((float)i, 0, 1 + 0.1f * (float)i), 1 + i % 2);
        kp_body_id limb = made.limbs[i % FIGURE_LIMBS];
        kp_vec3 velocity = random_vector(&seed, 10);
        launch(world, limb, velocity, random_vector(&seed, i % 5 ? 10 : 300));
        if (i % 3 == 0) {
            place_body(world, limb, kp_add(position_of(world, limb), UNIT_Z), UNIT_X);
        }
        if (i % 7 == 0) {
            CHANGE_BODY(world, limb, max_speed, 2);
        }
    }
    run(world, 1.5f);
    return world;
}

TEST(no_lane_feels_its_neighbours) {
    SCOPED_WORLD alone = landing_figures(KP_SIMD_SCALAR, 1);
    snapshot want = take_snapshot(alone);
    for (kp_simd simd = KP_SIMD_SSE2; simd <= KP_SIMD_AVX512; simd++) {
        if (kp_simd_is_available(simd)) {
            SCOPED_WORLD world = landing_figures(simd, 2);
            snapshot seen = take_snapshot(world);
            assert_int_equal(kp_hash_world(world), kp_hash_world(alone));
            assert_true(seen.size == want.size && memcmp(seen.bytes, want.bytes, want.size) == 0);
            test_free(seen.bytes);
        }
    }
    test_free(want.bytes);
}

enum {
    LINKS = 20
};

typedef struct chain {
    kp_body_id links[LINKS];
    kp_joint_id joints[LINKS];
} chain;

// Level along X, of links of 1 kg but for the last. Returns the last chain.
static chain add_chains(kp_world *world, kp_joint_type type, int links, float load) {
    chain made = {0};
    for (int copy = 0; copy < COPIES; copy++) {
        for (int i = 0; i < links; i++) {
            kp_vec3 end = {0.25f * (float)i, 0, 0};
            float mass = i == links - 1 ? load : 1;
            made.links[i] =
                add_mass(world, kp_add_scaled(end, UNIT_X, 0.125f), mass, 0.005f * mass);
            made.joints[i] =
                join(world, type, i ? made.links[i - 1] : THE_WORLD, made.links[i], end, UNIT_Y);
        }
    }
    return made;
}

// The heaviest load is past what single precision can hold, and is solved in doubles.
TEST(swinging_chains_stay_closed_and_gain_no_energy) {
    const float loads[] = {1, 30, 1000, 100000};
    for (int k = 0; k < COUNT_OF(loads); k++) {
        SCOPED_WORLD world = earth_world();
        chain last = add_chains(world, KP_JOINT_BALL, LINKS, loads[k]);
        for (int steps = 0; steps < 240; steps++) {
            step(world);
            assert_below(totals_of(world, last.links, LINKS).energy,
                         0.02 * G * (45 + 5 * loads[k]));
            for (int i = 0; i < LINKS; i++) {
                assert_below(joint_gap(world, last.joints[i]), 2e-4);
            }
        }
    }
}

TEST(welded_beams_stay_level_and_report_their_load) {
    SCOPED_WORLD world = earth_world();
    forbid_sleep(world);
    chain last = add_chains(world, KP_JOINT_WELD, 8, 10);
    run(world, 2);
    assert_near(position_of(world, last.links[7]).z, 0, 1e-4);
    kp_joint_state root = joint_state(world, last.joints[0]);
    assert_vector(root.force, kp_v3(0, 0, 17 * G), 0.2);
    assert_vector(root.torque, kp_v3(0, -(7 * 0.875f + 10 * 1.875f) * G, 0), 0.3);
}

TEST(hinges_count_whole_turns_up_to_a_far_limit) {
    SCOPED_WORLD world = weightless_world();
    kp_joint_id hinges[COPIES];
    for (int i = 0; i < COPIES; i++) {
        kp_body_id wheel = add_mass(world, ZERO, 1, 1);
        hinges[i] = add_hinge(world, wheel, (kp_axis){.limit = hard_limit(-20, 30)});
        launch(world, wheel, ZERO, kp_v3(i % 2 ? 40 : -40, 0, 0));
    }
    run(world, 0.25f);
    assert_near(joint_state(world, hinges[1]).position, 10, 1e-3);
    run(world, 0.6f);
    assert_near(joint_state(world, hinges[0]).position, -20, 1e-3);
    assert_near(joint_state(world, hinges[1]).position, 30, 1e-3);
}

TEST(a_joint_that_gains_a_motor_obeys_it) {
    SCOPED_WORLD world = earth_world();
    forbid_sleep(world);
    figure last = add_copies(world, COPIES + 1, 3, HUNG);
    step(world);
    CHANGE_JOINT(world, last.joints[2], hinge.motor, ((kp_motor){.max_force = 1000, .speed = 1}));
    run(world, 0.5f);
    assert_near(joint_state(world, last.joints[2]).speed, 1, 0.05);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        CASE(a_figure_moves_and_reads_among_copies_as_it_does_alone, "free", FREE),
        CASE(a_figure_moves_and_reads_among_copies_as_it_does_alone, "hung", HUNG),
        CASE(a_figure_moves_and_reads_among_copies_as_it_does_alone, "carried", CARRIED),
        cmocka_unit_test(no_lane_feels_its_neighbours),
        cmocka_unit_test(swinging_chains_stay_closed_and_gain_no_energy),
        cmocka_unit_test(welded_beams_stay_level_and_report_their_load),
        cmocka_unit_test(hinges_count_whole_turns_up_to_a_far_limit),
        cmocka_unit_test(a_joint_that_gains_a_motor_obeys_it),
    };
    return RUN_TESTS(tests, argc, argv);
}
