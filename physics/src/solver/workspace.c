#include "solver/workspace.h"

enum {
    SPARE_EQUATIONS = 7,
    PARTS = 6
};

// Returns the whole size.
static size_t lay_out(const kp_mechanism *mechanism, size_t starts[PARTS]) {
    size_t unknowns = (size_t)mechanism->unknown_count * KP_TILE, at = 0;
    const size_t sizes[PARTS] = {
        (mechanism->member_count + 1) * sizeof(kp_weighed_body),
        (mechanism->row_count + SPARE_EQUATIONS) * sizeof(kp_equation),
        mechanism->tile_count * sizeof(kp_tile),
        unknowns * sizeof(double),
        unknowns * sizeof(void *),
        mechanism->node_count * sizeof(int),
    };
    for (int part = 0; part < PARTS; part++) {
        starts[part] = at;
        at += (sizes[part] + 63) / 64 * 64;
    }
    return at;
}

size_t kp_workspace_size(const kp_mechanism *mechanism) {
    size_t starts[PARTS];
    return lay_out(mechanism, starts);
}

kp_workspace kp_open_workspace(kp_solver *solver, int mechanism, int worker) {
    kp_plan *plan = &solver->plan;
    kp_mechanism *m = &plan->mechanisms.items[mechanism];
    char *memory = plan->workspaces.items + plan->workspace_size * worker;
    size_t starts[PARTS];
    lay_out(m, starts);
    kp_workspace w = {
        .solver = solver,
        .mechanism = m,
        .members = &plan->members.items[m->first_member],
        .bonds = &plan->bonds.items[m->first_bond],
        .rows = &plan->rows.items[m->first_row],
        .redundant = &plan->redundant.items[m->first_row],
        .systems = &plan->systems.items[m->first_system],
        .nodes = &plan->nodes.items[m->first_node],
        .edges = plan->edges.items,
        .bodies = (kp_weighed_body *)(memory + starts[0]) + 1,
        .filler = (kp_equation *)(memory + starts[1]),
        .equations = (kp_equation *)(memory + starts[1]) + SPARE_EQUATIONS,
        .tiles = (kp_tile *)(memory + starts[2]),
        .unknowns = (double *)(memory + starts[3]),
        .held = (kp_equation **)(memory + starts[4]),
        .held_tiles = (int *)(memory + starts[5]),
    };
    memset(&w.bodies[KP_NONE], 0, sizeof *w.bodies);
    memset(w.filler, 0, sizeof *w.filler);
    w.filler->padding = 1;
    return w;
}
