// The quick way for many mechanisms of one shape, such as ragdolls or chains. A linkage is a tree
// of plain joints. Where there are enough of one shape, and single precision can solve them, they
// leave the plan of single mechanisms and are solved in squads, one to each SIMD lane.
#pragma once

#include "solver/plan.h"

// A body, with the joint to its parent. A linkage's first limb has no joint, and if the linkage is
// anchored it stands for what that is anchored to.
typedef struct kp_limb {
    int body, tie;
    struct kp_limb_shape {
        int parent;       // within the linkage, and earlier in it
        uint16_t form;    // a kp_plain_form
        uint16_t flipped; // the parent is the joint's B
    } shape;
} kp_limb;

typedef enum kp_standing {
    KP_ALOOF,   // nothing but forces acts on it, so its squad takes the whole step in one go
    KP_TOUCHED, // its squad keeps step with the contacts
    KP_SINGLE,  // it is in no squad
} kp_standing;

typedef struct kp_linkage {
    int first_limb, limb_count;
    bool anchored;
    bool new_shape; // it differs from the one before
    bool suits_floats;
    uint8_t standing; // a kp_standing, in this step
} kp_linkage;

typedef struct kp_squad {
    int first, count; // of the crowd's `chosen`
    bool aloof;
    size_t offset; // of its state, which if it is aloof lies in the workspace
} kp_squad;

typedef struct kp_squad_sizes {
    size_t state, workspace;
} kp_squad_sizes;

typedef struct kp_crowd {
    // These follow from the joints' ties alone, and are kept while those stay the same.
    KP_ARRAY(kp_tie) surveyed_ties;
    KP_ARRAY(kp_limb) limbs;
    KP_ARRAY(kp_linkage) linkages, unsorted; // the first by shape

    KP_ARRAY(float) reaches; // by limb: how far along the joints it is from the first
    kp_ints chosen;          // linkages
    KP_ARRAY(kp_squad) squads;
    int joint_count;
    size_t workspace_size;
    KP_ARRAY(char) states, workspaces; // one for each squad, and for each worker
} kp_crowd;

struct kp_solver;
// Brings the limbs and linkages up to date.
bool kp_find_linkages(struct kp_solver *solver);
// Sets `crowded_linkage` in the bodies' tallies.
void kp_tally_crowded_linkages(struct kp_solver *solver);
// Forms the squads, and takes their ties out of the plan.
bool kp_plan_crowd(struct kp_solver *solver);
// Moves all its bodies. False, and does nothing, if it is anchored.
bool kp_shift_linkage(struct kp_solver *solver, int linkage, kp_vec3 move);
void kp_release_crowd(const kp_allocator *allocator, kp_crowd *crowd);
