// One mechanism's equations for one substep, in a worker's own memory.
//
// Each Jacobian is divided by the square root of its body's mass, and each velocity multiplied
// by it. Then the matrix is G G', a rate is G u, an impulse adds G' x to u, and one array serves
// for all three. Doubles keep a mass ratio of a million exact enough.
#pragma once

#include "solver/solver.h"

// The same factor solves for velocities, and for the shift of pose that closes the joints.
enum {
    KP_VELOCITY,
    KP_SHIFT
};

typedef struct kp_equation {
    double g[2][6];
    double goal[2], impulse[2]; // G u + softness * impulse = goal
    double softness;
    double yield;     // the part of the softness that keeps a group within its bound
    double unyielded; // the rest of the softness, while there is a yield
    double response;  // the rate that a unit impulse gives, were the bodies otherwise free
    double padding;   // added to its pivot, so that rows that repeat each other can be solved
    double low, high;
    float start_rate, start_error, target;
    bool held; // in the factor; otherwise its impulse is fixed
} kp_equation;

typedef struct kp_weighed_body {
    kp_motion_row saved_offset; // with saved_rotation, to take back a move that did not help
    double u[2][6];
    kp_mat3 axes;    // principal
    kp_vec3 moments; // as the solver takes them, which may be more than they are
    float mass;
    kp_vec3 root_moments; // 1 / sqrt(moments)
    float root_mass;

    kp_vec3 base_velocity, base_spin; // with no impulse from the bonds
    kp_vec3 push, twist;              // sums of impulses
    kp_quat saved_rotation;
} kp_weighed_body;

typedef struct kp_tile {
    double m[KP_TILE][KP_TILE];
} kp_tile;

typedef struct kp_workspace {
    kp_solver *solver;
    kp_mechanism *mechanism;
    kp_member *members;
    kp_bond *bonds;
    kp_row *rows;
    bool *redundant;
    const kp_system *systems;
    const kp_node *nodes;
    const kp_edge *edges;

    kp_weighed_body *bodies; // by member; KP_NONE is a body that nothing moves
    kp_equation *equations;  // by row
    kp_tile *tiles;
    double *unknowns;
    kp_equation **held;  // by unknown
    int *held_tiles;     // by node
    kp_equation *filler; // pads a tile; it is followed by the six that stand for a hub's rows
} kp_workspace;

size_t kp_workspace_size(const kp_mechanism *mechanism);
kp_workspace kp_open_workspace(kp_solver *solver, int mechanism, int worker);

static inline double kp_dot6(const double a[6], const double b[6]) {
    return (a[0] * b[0] + a[2] * b[2] + a[4] * b[4]) + (a[1] * b[1] + a[3] * b[3] + a[5] * b[5]);
}

// What the equation still lacks.
static inline double kp_residual(const kp_workspace *w, const kp_bond *bond,
                                 const kp_equation *equation, int channel) {
    return equation->goal[channel] - equation->softness * equation->impulse[channel] -
           kp_dot6(equation->g[0], w->bodies[bond->members[0]].u[channel]) -
           kp_dot6(equation->g[1], w->bodies[bond->members[1]].u[channel]);
}

static inline void kp_add_impulse(kp_workspace *w, const kp_bond *bond, kp_equation *equation,
                                  int channel, double impulse) {
    equation->impulse[channel] += impulse;
    for (int side = 0; side < 2; side++) {
        double *restrict u = w->bodies[bond->members[side]].u[channel];
        const double *restrict g = equation->g[side];
        for (int i = 0; i < 6; i++) {
            u[i] += g[i] * impulse;
        }
    }
}

// Turns a body's u back into a velocity and a spin.
static inline kp_motion_row kp_unweigh(const kp_weighed_body *body, int channel) {
    const double *u = body->u[channel];
    kp_vec3 spin = kp_mul(kp_v3((float)u[3], (float)u[4], (float)u[5]), body->root_moments);
    return (kp_motion_row){
        .linear = kp_scale(kp_v3((float)u[0], (float)u[1], (float)u[2]), body->root_mass),
        .angular = kp_mat3_apply(body->axes, spin)};
}
