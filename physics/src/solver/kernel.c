#include "solver/kernel.h"

const kp_kernel KP_KERNEL_NAME(kp_kernel) = {
    .lanes = LANES,
    .bundle_size = &kp_bundle_size,
    .run_contacts = kp_run_contacts,
    .accelerate_bodies = kp_accelerate_bodies,
    .move_free_bodies = kp_move_free_bodies,
    .size_squad = kp_size_squad,
    .run_squad = kp_run_squad,
};
