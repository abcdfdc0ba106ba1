// The layout of the direct solve. A mechanism is bodies held together by bonds: joints, and the
// manifolds chosen to be solved with them. Its equations are one sparse system, or, past a cap on
// cost, several that are solved in turn. The layout follows from the ties alone, so it is kept
// for as long as they stay the same.
#pragma once

#include "joint/rows.h"

// The matrix is stored and worked on in square tiles of this many rows.
enum {
    KP_TILE = 3
};

static inline int kp_tiles_for(int rows) {
    return (rows + KP_TILE - 1) / KP_TILE;
}

// What the layout needs to know of a bond.
typedef struct kp_tie {
    int bodies[2]; // KP_NONE unless dynamic
    int16_t rows;
    uint8_t locks;
    uint8_t form; // a kp_plain_form
} kp_tie;

// Indices are within the mechanism.
typedef struct kp_bond {
    int tie;
    int members[2];
    int first_row, row_count;
    int outer; // the side that is reached through this bond, or KP_NONE if it closes a loop

    // Set each step.
    kp_joint *joint; // or else
    const struct kp_solver_manifold *manifold;
    kp_row_memory *memory;
    int slots[2];
    float gain; // the solver's impulses over the true ones, which mass scales make differ
    union {
        struct {
            kp_vec3 centers[2], local_arms[2];
            kp_quat local_frames[2];
        };
        float gaps[KP_MANIFOLD_POINTS];
    };
    // Set with its rows.
    kp_vec3 levers[2], arm_b;
    float inverse_length;
    bool bounded; // some row is no lock
} kp_bond;

typedef struct kp_member {
    int body, slot;
    kp_tautness *tautness;
    kp_vec3 stiff_moments; // what the joints' load asks for
    float stiff_mass;
    float lightness;                  // from mass scales
    kp_vec3 warm_velocity, warm_spin; // lent to it while the coloured contacts are solved
} kp_member;

// A block of unknowns: a bond's impulses or, for a body with very many bonds, its change of
// velocity. Without such hubs, every two of its bonds would be coupled (Baraff, "Linear-Time
// Dynamics using Lagrange Multipliers", 1996).
typedef struct kp_node {
    int bond, hub; // one of them is KP_NONE
    int tiles;
    int first_unknown; // in tiles
    // Its rows of the upper triangle: `tiles` rows of `width` tiles, its own and then its edges'.
    int first_tile, width;
    int first_edge, edge_count;
    uint8_t own_sides; // a bit for each side whose body is dynamic and no hub
} kp_node;

// To a node that is eliminated later, in their order.
typedef struct kp_edge {
    int node, column;
    uint8_t shared; // bit 2 * i + j: this node's side i and that node's side j are one body
} kp_edge;

typedef struct kp_system {
    int first_node, node_count; // in the order of elimination
    bool has_hubs, has_loops;
} kp_system;

typedef struct kp_mechanism {
    int first_member, member_count;
    int first_bond, bond_count; // outward from where it is anchored
    int first_row, row_count;
    int first_system, system_count;
    int first_node, node_count;
    int tile_count, unknown_count;
    bool anchored;
    // Set each step.
    bool touched;  // by a coloured contact or a kinematic body, which move before it does
    bool surveyed; // its redundant rows are known
    float energy_credit, rounding;
} kp_mechanism;

typedef struct kp_plan {
    KP_ARRAY(kp_tie) ties, planned_ties;
    kp_ints sources; // of each tie: a joint or, after the joints, a manifold
    int joint_ties;

    KP_ARRAY(kp_mechanism) mechanisms;
    KP_ARRAY(kp_member) members;
    KP_ARRAY(kp_bond) bonds;
    KP_ARRAY(kp_system) systems;
    KP_ARRAY(kp_node) nodes;
    KP_ARRAY(kp_edge) edges;
    KP_ARRAY(kp_row) rows;
    KP_ARRAY(kp_row_memory) contact_memory;
    KP_ARRAY(bool) redundant;
    size_t workspace_size;
    KP_ARRAY(char) workspaces; // one for each worker

    // Used while planning.
    kp_ints numbers, graph_numbers, neighbours;
    kp_keys queue;
    kp_pair_set graph_edges;
} kp_plan;

struct kp_solver;
bool kp_plan_mechanisms(struct kp_solver *solver);
void kp_release_plan(const kp_allocator *allocator, kp_plan *plan);
