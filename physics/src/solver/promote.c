#include "solver/promote.h"

#include "solver/contact_rows.h"

// Up to this ratio a soft contact sinks no more than a few millimetres.
#define HEAVY_RATIO 20.0f
// How many bodies one heavy load is followed through, not counting those reached by joints.
enum {
    FOLLOWED_BODIES = 24
};
#define SAFE_SHARE_OF_BUCKLING 0.25f
enum {
    SHORTEST_COLUMN = 3
};

// NULL when memory has run out.
static int *cleared_numbers(kp_solver *solver, int count) {
    kp_ints *room = &solver->plan.numbers;
    return KP_RESIZE(&solver->world->allocator, *room, count)
               ? memset(room->items, 0, count * sizeof(int))
               : NULL;
}

static int dynamic_slot(const kp_solver *solver, int body) {
    int slot = body == KP_NONE ? 0 : solver->slot_of.items[body];
    return solver->inverse_masses.items[slot].mass > 0 ? slot : 0;
}

static bool add_tie(kp_solver *solver, const int bodies[2], int rows, bool locks, int source) {
    kp_tie tie = {.rows = rows, .locks = locks};
    for (int side = 0; side < 2; side++) {
        tie.bodies[side] = dynamic_slot(solver, bodies[side]) ? bodies[side] : KP_NONE;
    }
    return KP_PUSH(&solver->world->allocator, solver->plan.ties, tie) &&
           KP_PUSH(&solver->world->allocator, solver->plan.sources, source);
}

static bool tie_joints(kp_solver *solver) {
    const kp_world *world = solver->world;
    kp_ints *joints = &solver->joints;
    if (!kp_bits_list(&world->allocator, &world->awake_joints, joints)) {
        return false;
    }
    int listed = joints->count;
    joints->count = 0;
    for (int i = 0; i < listed; i++) {
        const kp_joint *joint = &world->joints.items[joints->items[i]];
        if (!joint->def.enabled ||
            !(dynamic_slot(solver, joint->bodies[0]) || dynamic_slot(solver, joint->bodies[1]))) {
            continue;
        }
        joints->items[joints->count++] = joints->items[i];
        if (!add_tie(solver, joint->bodies, joint->row_count, joint->locks, joints->items[i])) {
            return false;
        }
    }
    return true;
}

// Joints and then manifolds, as the edges of one graph over the dynamic slots.
typedef struct load_graph {
    const kp_solver *solver;
    int *first_end, *next_end; // lists of 2 * edge + side, plus 1 so that 0 ends them
    int *queue;
    int *pressed; // by slot
} load_graph;

static int slot_at(const kp_solver *solver, int edge, int side) {
    if (edge < solver->joints.count) {
        int body = solver->plan.ties.items[edge].bodies[side];
        return body == KP_NONE ? 0 : solver->slot_of.items[body];
    }
    const kp_solver_manifold *manifold = &solver->manifolds.items[edge - solver->joints.count];
    return manifold->dynamic[side] ? manifold->slots[side] : 0;
}

static bool is_far_lighter(const kp_solver *solver, int slot, int than) {
    const kp_inverse_mass_row *inverse = solver->inverse_masses.items;
    return than && inverse[slot].mass > HEAVY_RATIO * inverse[than].mass;
}

// A body with nothing on its other side cannot be squeezed.
static bool press(load_graph *graph, int slot, int heavy) {
    if (graph->pressed[slot] || !is_far_lighter(graph->solver, slot, heavy) ||
        !graph->next_end[graph->first_end[slot]]) {
        return false;
    }
    graph->pressed[slot] = true;
    return true;
}

static void follow_load(load_graph *graph, int light, int heavy) {
    int count = 0, budget = FOLLOWED_BODIES;
    if (press(graph, light, heavy)) {
        graph->queue[count++] = light;
    }
    for (int at = 0; at < count; at++) {
        for (int end = graph->first_end[graph->queue[at]]; end; end = graph->next_end[end]) {
            int edge = (end - 1) / 2, other = slot_at(graph->solver, edge, end % 2);
            bool by_joint = edge < graph->solver->joints.count;
            if ((by_joint || budget > 0) && press(graph, other, heavy)) {
                graph->queue[count++] = other;
                budget -= !by_joint;
            }
        }
    }
}

static bool has_heavy_load(const kp_solver *solver, int edges) {
    for (int edge = 0; edge < edges; edge++) {
        int a = slot_at(solver, edge, 0), b = slot_at(solver, edge, 1);
        if (is_far_lighter(solver, a, b) || is_far_lighter(solver, b, a)) {
            return true;
        }
    }
    return false;
}

static bool mark_pressed(kp_solver *solver) {
    int edges = solver->joints.count + solver->manifolds.count, slots = solver->bodies.count;
    if (!has_heavy_load(solver, edges)) {
        return true;
    }
    int *room = cleared_numbers(solver, 3 * slots + 2 * edges + 1);
    if (!room) {
        return false;
    }
    load_graph graph = {solver, room, room + 3 * slots, room + slots, room + 2 * slots};
    for (int end = 2 * edges; end > 0; end--) {
        int slot = slot_at(solver, (end - 1) / 2, (end - 1) % 2);
        graph.next_end[end] = graph.first_end[slot];
        graph.first_end[slot] = end;
    }
    for (int end = 0; end < 2 * edges; end++) {
        follow_load(&graph, slot_at(solver, end / 2, end % 2),
                    slot_at(solver, end / 2, !(end % 2)));
    }
    for (int i = 0; i < solver->manifolds.count; i++) {
        kp_solver_manifold *manifold = &solver->manifolds.items[i];
        manifold->direct |= graph.pressed[manifold->slots[0]] || graph.pressed[manifold->slots[1]];
    }
    return true;
}

// Soft contacts make a column elastic, and it buckles under its own weight once the cube of its
// count of bodies passes about omega^2 * width / gravity (Greenhill's formula).
static bool could_buckle(const kp_solver *solver, const kp_solver_manifold *manifold, int count) {
    const kp_world *world = solver->world;
    float width = world->patches.items[manifold->patch].surface.radius, height = (float)count;
    return height * height * height * kp_length(world->settings.gravity) >
           SAFE_SHARE_OF_BUCKLING * solver->omega * solver->omega * width;
}

// A column is bodies that each lie flat on one and carry no more than one.
static bool mark_columns(kp_solver *solver) {
    int slots = solver->bodies.count, *faces = cleared_numbers(solver, 3 * slots);
    if (!faces) {
        return false;
    }
    int *columns = faces + slots, *counts = faces + 2 * slots;
    kp_solver_manifold *first = solver->manifolds.items, *end = first + solver->manifolds.count;
    for (const kp_solver_manifold *m = first; m < end; m++) {
        faces[m->slots[0]] += m->level;
        faces[m->slots[1]] += m->level;
    }
    bool any = false;
    for (int slot = 0; slot < slots; slot++) {
        bool counted = faces[slot] == 2 && solver->inverse_masses.items[slot].mass > 0;
        columns[slot] = slot;
        faces[slot] = counted;
    }
    for (const kp_solver_manifold *m = first; m < end; m++) {
        if (m->level && faces[m->slots[0]] && faces[m->slots[1]]) {
            any |= kp_unite(columns, m->slots[0], m->slots[1]);
        }
    }
    for (int slot = 0; any && slot < slots; slot++) {
        counts[kp_find_root(columns, slot)] += faces[slot];
    }
    for (kp_solver_manifold *m = first; any && m < end; m++) {
        int count = counts[kp_find_root(columns, m->slots[faces[m->slots[1]]])];
        m->direct |= m->level && count >= SHORTEST_COLUMN && could_buckle(solver, m, count + 1);
    }
    return true;
}

bool kp_choose_direct_ties(kp_solver *solver) {
    solver->plan.ties.count = solver->plan.sources.count = 0;
    if (!tie_joints(solver) ||
        (solver->manifolds.count && !(mark_pressed(solver) && mark_columns(solver)))) {
        return false;
    }
    for (int i = 0; i < solver->manifolds.count; i++) {
        kp_solver_manifold *manifold = &solver->manifolds.items[i];
        manifold->direct |= solver->world->tire_count && kp_tire_of(solver->world, manifold);
        if (manifold->direct &&
            !add_tie(solver, manifold->bodies,
                     kp_contact_row_count(&solver->world->patches.items[manifold->patch]), false,
                     i)) {
            return false;
        }
    }
    return true;
}
