// A world with every shape, every joint, sleep, a sensor and continuous collision. A call that
// runs out of memory must leave the bodies as they were, and is made again.
#pragma once

#include "physics/rig.h"

enum {
    FIGURE_LIMBS = 8
};

// A random tree of spinning boxes, with balls, welds, hinges and cones.
typedef struct figure {
    kp_body_id limbs[FIGURE_LIMBS];
    kp_joint_id joints[FIGURE_LIMBS - 1];
} figure;

// Gives a joint the limits, motors or springs that its type can have.
void fill_in_joint(kp_joint_def *def);

figure add_figure(kp_world *world, kp_vec3 at, uint32_t seed);

// `loose` is the number of loose bodies.
kp_world *mixed_world(const kp_world_def *def, int loose);
// Returns one bit for each type of event that was raised.
uint32_t step_mixed(kp_world *world, int steps);

#define ok_on_second_try(world, call)                                                              \
    do {                                                                                           \
        uint64_t before = kp_hash_world(world);                                                    \
        kp_result result = (call);                                                                 \
        if (result == KP_ERROR_MEMORY) {                                                           \
            assert_int_equal(kp_hash_world(world), before);                                        \
            result = (call);                                                                       \
        }                                                                                          \
        check_result(result, KP_OK, #call, __FILE__, __LINE__);                                    \
    } while (0)

// The caller frees it with test_free.
typedef struct snapshot {
    unsigned char *bytes;
    size_t size;
} snapshot;

snapshot take_snapshot(const kp_world *world);
