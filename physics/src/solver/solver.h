// What one step's solve works on. Nothing here outlives the step except as a cache.
#pragma once

#include "solver/crowd.h"
#include "solver/plan.h"
#include "world/state.h"

// Colours hold manifolds that share no dynamic body. What fits in none is solved one by one.
enum {
    KP_COLORS = 64,
    KP_OVERFLOW = KP_COLORS
};

// A velocity and a spin, or a move and a turn, as a row of eight floats.
typedef struct kp_motion_row {
    _Alignas(32) kp_vec3 linear;
    float unused_linear;
    kp_vec3 angular;
    float unused_angular;
} kp_motion_row;

// The inertia is in the world's axes as the step began.
typedef struct kp_inverse_mass_row {
    _Alignas(32) float xx;
    float xy, xz, yy, yz, zz, mass, unused;
} kp_inverse_mass_row;

// An awake body. Slot 0 stands for all that cannot move. Each paragraph is a row of eight floats.
typedef struct kp_solver_body {
    _Alignas(32) kp_quat rotation;
    kp_quat principal;

    // Its velocity less what contacts have added in this substep. The difference is how the next
    // substep repeats their impulses without visiting them.
    kp_vec3 own_velocity, own_spin;
    float max_speed, max_spin;

    kp_vec3 start_velocity, start_spin; // as this substep began
    float in_flight;                    // 1 if nothing but forces acts on it
    float unused;

    kp_vec3 acceleration, angular_acceleration;
    float linear_kept, angular_kept; // by damping, each substep

    kp_vec3 moments;
    float mass; // 0 unless dynamic
    // What it is part of, and is then moved by: one of these at most, or KP_NONE.
    int mechanism, linkage;
    bool capped;
} kp_solver_body;

// What loops over all the bodies need to know of each, in one byte.
enum {
    KP_ROLE_DYNAMIC = 1,
    KP_ROLE_GYROSCOPIC = 2,
    KP_ROLE_HAS_CAP = 4,
    KP_ROLE_WAKING = 8,    // its waking is still to be reported
    KP_ROLE_JOINED = 16,   // a mechanism or a squad moves it
    KP_ROLE_IN_SQUAD = 32, // which accelerates it too
    KP_ROLE_LOST = 64,
};

// What holds a body in this step. It is counted only if there are manifolds.
typedef struct kp_joint_tally {
    int springs, others; // joints
    int direct_contacts;
    int crowded_linkage; // plus 1, if it is part of one that has many like it
} kp_joint_tally;

// A patch in this step.
typedef struct kp_solver_manifold {
    int patch, contact;
    int bodies[2], slots[2];
    float shock;  // the speed at which it passed a blow on
    float pushed; // in the last step
    bool dynamic[2];
    uint8_t point_count;
    uint8_t color;
    uint8_t loaded; // a bit for each point that bore a load as the step began
    bool level;     // as KP_CONTACT_LEVEL
    bool was_direct;
    bool lively; // it may bounce, or be reported as a hit
    bool direct; // solved with a mechanism, and so in no colour
} kp_solver_manifold;

// As many manifolds as there are SIMD lanes, at most.
typedef struct kp_bundle_span {
    int first, count;
} kp_bundle_span;

typedef struct kp_solver kp_solver;

typedef enum kp_contact_stage {
    KP_STAGE_WARM_START, // which first loads the patches
    KP_STAGE_PUSH,       // with the softness that undoes overlap
    KP_STAGE_RELAX,      // after the bodies have moved: takes that push back out, and adds friction
    KP_STAGE_LAST_RELAX, // which then stores them
} kp_contact_stage;

typedef enum kp_mechanism_stage {
    KP_MECHANISM_LOAD,
    // Lends the bodies the last substep's impulses, so that coloured contacts see the joints' load.
    KP_MECHANISM_WARM_START,
    KP_MECHANISM_SOLVE, // and move
    KP_MECHANISM_STORE,
} kp_mechanism_stage;

// The code that is compiled once for each instruction set. See kernel.h.
typedef struct kp_kernel {
    int lanes;
    const size_t *bundle_size;
    void (*run_contacts)(kp_solver *solver, kp_contact_stage stage, int begin, int end);
    kp_loop_fn *accelerate_bodies, *move_free_bodies;
    kp_squad_sizes (*size_squad)(const kp_crowd *crowd, const kp_linkage *linkage);
    void (*run_squad)(kp_solver *solver, kp_mechanism_stage stage, int squad, int worker);
} kp_kernel;

extern const kp_kernel kp_kernel_scalar, kp_kernel_sse2, kp_kernel_avx2, kp_kernel_neon;

struct kp_solver {
    kp_world *world;
    const kp_kernel *kernel;
    float substep;
    int substeps_left; // after this one
    float warm_scale;  // this substep's length over the last step's
    // Contacts as springs: their frequency, the speed at which they undo a metre of overlap, and
    // how
    // much they give, as a share of what their bodies do.
    float omega, push_rate, softness;
    float max_push_speed;

    kp_ints slot_of; // by body
    KP_ARRAY(kp_solver_body) bodies;
    KP_ARRAY(uint8_t) roles;
    KP_ARRAY(kp_motion_row) velocities, offsets;
    KP_ARRAY(kp_inverse_mass_row) inverse_masses;
    KP_ARRAY(kp_joint_tally) joint_tallies;
    kp_ints shock_counts; // how many of its manifolds could pass a blow on
    kp_keys colors_used;

    kp_ints contacts, joints; // awake, and with something to solve or report
    int reporting;            // contacts that may raise events
    KP_ARRAY(kp_solver_manifold) manifolds;
    kp_ints first_manifolds; // of each of those contacts
    kp_ints shock_carriers;  // manifolds
    kp_ints ordered;         // manifolds, by colour
    KP_ARRAY(kp_bundle_span) spans;
    int color_starts[KP_OVERFLOW + 2];
    KP_ARRAY(char) bundles;

    // For a substep callback: each slot's accelerations without it, and the sleepers it pushed.
    KP_ARRAY(kp_motion_row) steady;
    kp_bits roused;
    bool any_roused;

    kp_plan plan;
    kp_crowd crowd;
};

kp_solver *kp_solver_create(kp_world *world, kp_simd simd);
void kp_solver_destroy(kp_solver *solver);

// Makes every allocation that the solve needs.
bool kp_prepare_solve(kp_solver *solver);
// Leaves the new velocities and the offsets in the solver.
void kp_solve(kp_solver *solver);
