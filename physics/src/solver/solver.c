// The order of a solve.
#include "solver/solver.h"

#include "solver/bodies.h"
#include "solver/colors.h"
#include "solver/impacts.h"
#include "solver/manifolds.h"
#include "solver/mechanism.h"
#include "solver/promote.h"
#include "solver/substep.h"

static const kp_kernel *kernel_for(kp_simd simd) {
#if defined(KP_X86_KERNELS)
    if ((simd == KP_SIMD_AUTO || simd == KP_SIMD_AVX2) && __builtin_cpu_supports("avx2")) {
        return &kp_kernel_avx2;
    }
    if (simd == KP_SIMD_AUTO || simd == KP_SIMD_SSE2) {
        return &kp_kernel_sse2;
    }
#elif defined(KP_ARM_KERNELS)
    if (simd == KP_SIMD_AUTO || simd == KP_SIMD_NEON) {
        return &kp_kernel_neon;
    }
#endif
    return simd == KP_SIMD_AUTO || simd == KP_SIMD_SCALAR ? &kp_kernel_scalar : NULL;
}

bool kp_simd_is_available(kp_simd simd) {
    return kernel_for(simd) != NULL;
}

kp_solver *kp_solver_create(kp_world *world, kp_simd simd) {
    kp_solver *solver = kp_allocate(&world->allocator, sizeof *solver);
    if (solver) {
        *solver = (kp_solver){.world = world, .kernel = kernel_for(simd)};
    }
    return solver;
}

void kp_solver_destroy(kp_solver *solver) {
    if (!solver) {
        return;
    }
    const kp_allocator *allocator = &solver->world->allocator;
    kp_release_plan(allocator, &solver->plan);
    kp_release_crowd(allocator, &solver->crowd);
    KP_RELEASE_ALL(allocator, solver->slot_of.items, solver->bodies.items, solver->roles.items,
                   solver->velocities.items, solver->offsets.items, solver->inverse_masses.items,
                   solver->joint_tallies.items, solver->shock_counts.items,
                   solver->colors_used.items, solver->contacts.items, solver->joints.items,
                   solver->manifolds.items, solver->first_manifolds.items, solver->ordered.items,
                   solver->shock_carriers.items, solver->spans.items, solver->bundles.items,
                   solver->steady.items, solver->roused.items, solver);
}

static void set_softness(kp_solver *solver) {
    const kp_world_settings *settings = &solver->world->settings;
    // The remembered impulse and the push each sum up an error. Together they feed a stack's slow
    // sway once omega * substep nears the square root of 2, whatever the damping.
    float omega = 2 * KP_PI * kp_min(settings->contact_hertz, 1 / (6 * solver->substep));
    float damping = 2 * settings->contact_damping_ratio + solver->substep * omega;

    solver->omega = omega;
    solver->push_rate = omega / damping;
    solver->softness = 1 / (solver->substep * omega * damping);
    solver->max_push_speed = settings->max_push_speed;
}

bool kp_prepare_solve(kp_solver *solver) {
    const kp_world *world = solver->world;
    solver->substep = world->seconds / (float)world->settings.substeps;
    solver->warm_scale = world->substep > 0 ? solver->substep / world->substep : 1;
    set_softness(solver);
    return kp_load_bodies(solver) && kp_list_manifolds(solver) && kp_choose_direct_ties(solver) &&
           kp_list_shock_carriers(solver) && kp_color_manifolds(solver) && kp_plan_crowd(solver) &&
           kp_plan_mechanisms(solver) && kp_prepare_callback(solver);
}

void kp_solve(kp_solver *solver) {
    kp_world *world = solver->world;
    kp_unload_demoted(solver);
    kp_run_mechanisms(solver, KP_MECHANISM_LOAD);
    for (int substep = 0; substep < world->settings.substeps; substep++) {
        solver->substeps_left = world->settings.substeps - 1 - substep;
        kp_run_callback(solver, substep);
        kp_pass_shocks(solver);
        kp_parallel_for(&world->workers, world->awake.count, 256, solver->kernel->accelerate_bodies,
                        solver);
        kp_run_mechanisms(solver, KP_MECHANISM_WARM_START);
        if (substep == 0) {
            kp_run_contact_stage(solver, KP_STAGE_WARM_START);
        }
        kp_run_contact_stage(solver, KP_STAGE_PUSH);
        kp_parallel_for(&world->workers, world->awake.count, 256, solver->kernel->move_free_bodies,
                        solver);
        kp_run_mechanisms(solver, KP_MECHANISM_SOLVE);
        kp_run_contact_stage(solver, solver->substeps_left ? KP_STAGE_RELAX : KP_STAGE_LAST_RELAX);
    }
    kp_run_mechanisms(solver, KP_MECHANISM_STORE);
    kp_resolve_impacts(solver);
    world->substep = solver->substep;
}
