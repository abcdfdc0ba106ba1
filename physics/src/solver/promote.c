#include "solver/promote.h"

#include "solver/contact_rows.h"
#include "world/contact.h"

// A body so many times heavier than its neighbour is taken to press on it.
#define HEAVY_RATIO 20.0f
// From this one on, a body counts as heavy if it strikes at the speed, or bears down with the force
// per kilogram of the lighter, that follow. Heaps of like bodies stay with the fast solver.
#define HEAVIER_RATIO 2.5f
#define STRIKING_SPEED 1.5f
#define BEARING_DOWN 60.0f
// Joints, kinematic bodies and the host can bring any force, whatever the masses that touch.
#define FORCED 200.0f
// A linkage has no motor, and one in a crowd costs several times as
// much once a contact is solved with it. So that waits for this force, and never for its own
// weight.
#define FORCED_IN_A_CROWD 600.0f
// How many bodies one heavy load is followed through, not counting those reached by joints
// other than springs.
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

// False if neither body is dynamic.
static bool set_ends(const kp_solver *solver, kp_tie *tie, const int bodies[2]) {
    for (int side = 0; side < 2; side++) {
        tie->bodies[side] = dynamic_slot(solver, bodies[side]) ? bodies[side] : KP_NONE;
    }
    return tie->bodies[0] != KP_NONE || tie->bodies[1] != KP_NONE;
}

static bool tie_manifold(kp_solver *solver, int index) {
    const kp_solver_manifold *manifold = &solver->manifolds.items[index];
    kp_tie tie = {
        .rows = (int16_t)kp_contact_row_count(&solver->world->patches.items[manifold->patch])};
    set_ends(solver, &tie, manifold->bodies);
    return KP_PUSH(&solver->world->allocator, solver->plan.ties, tie) &&
           KP_PUSH(&solver->world->allocator, solver->plan.sources, index);
}

static bool tie_joints(kp_solver *solver) {
    const kp_world *world = solver->world;
    kp_ints *joints = &solver->joints;
    kp_plan *plan = &solver->plan;
    if (!kp_bits_list(&world->allocator, &world->awake_joints, joints) ||
        !KP_RESERVE(&world->allocator, plan->ties, joints->count) ||
        !KP_RESERVE(&world->allocator, plan->sources, joints->count)) {
        return false;
    }
    int listed = joints->count;
    joints->count = 0;
    for (int i = 0; i < listed; i++) {
        const kp_joint_brief *joint = &world->joint_briefs.items[joints->items[i]];
        kp_tie tie = {.rows = joint->row_count, .locks = joint->locks, .form = joint->form};
        if (joint->enabled && set_ends(solver, &tie, joint->bodies)) {
            plan->ties.items[joints->count] = tie;
            plan->sources.items[joints->count] = joints->items[i];
            joints->items[joints->count++] = joints->items[i];
        }
    }
    plan->ties.count = plan->sources.count = joints->count;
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

static bool is_spring(const kp_solver *solver, int edge) {
    return solver->world->joint_briefs.items[solver->joints.items[edge]].is_spring;
}

// A body held by several springs and nothing else is part of a net, such as cloth. That gives way
// to a contact, and solving all its contacts directly would cost several times as much.
static bool has_firm_joint(const kp_solver *solver, int slot) {
    return solver->joint_tallies.items[slot].others ||
           solver->joint_tallies.items[slot].springs == 1;
}

static bool is_jointed(const kp_solver *solver, const kp_solver_manifold *manifold) {
    return (manifold->dynamic[0] && has_firm_joint(solver, manifold->slots[0])) ||
           (manifold->dynamic[1] && has_firm_joint(solver, manifold->slots[1]));
}

// The force per kilogram from which the manifold's lighter body counts as pressed.
static float forcing_of(const kp_solver *solver, const kp_solver_manifold *manifold) {
    float least = INFINITY;
    for (int side = 0; side < 2; side++) {
        int slot = manifold->slots[side];
        if (manifold->dynamic[side]
                ? kp_length(solver->bodies.items[slot].acceleration) > FORCED / 2
                : slot != 0) {
            return FORCED;
        }
        if (slot && has_firm_joint(solver, slot)) {
            least =
                kp_min(least, solver->joint_tallies.items[slot].crowded_linkage ? FORCED_IN_A_CROWD
                                                                                : FORCED);
        }
    }
    return least;
}

static bool is_within_crowded_linkage(const kp_solver *solver, const kp_solver_manifold *manifold) {
    int linkage = solver->joint_tallies.items[manifold->slots[0]].crowded_linkage;
    return linkage && linkage == solver->joint_tallies.items[manifold->slots[1]].crowded_linkage;
}

// The inverse mass above which a body is too light for the load that comes through an edge.
static float lightness_pressed(const kp_solver *solver, int edge, float inverse_a,
                               float inverse_b) {
    float heavier = inverse_a > 0 && inverse_b > 0 ? kp_min(inverse_a, inverse_b) : INFINITY;
    float least = HEAVY_RATIO * heavier;
    if (edge < solver->joints.count) {
        return least;
    }
    const kp_solver_manifold *manifold = &solver->manifolds.items[edge - solver->joints.count];
    float force = manifold->pushed / solver->world->seconds, lighter = kp_max(inverse_a, inverse_b);
    if (lighter > HEAVIER_RATIO * heavier && !is_within_crowded_linkage(solver, manifold)) {
        const kp_motion_row *velocities = solver->velocities.items;
        float speed = kp_distance(velocities[manifold->slots[0]].linear,
                                  velocities[manifold->slots[1]].linear);
        least = speed > STRIKING_SPEED || force * lighter > BEARING_DOWN ? HEAVIER_RATIO * heavier
                                                                         : least;
    }
    float forcing = force * lighter > FORCED ? forcing_of(solver, manifold) : INFINITY;
    return force * lighter > forcing ? kp_min(least, forcing / force) : least;
}

// INFINITY if neither of its bodies is pressed.
static float load_through(const kp_solver *solver, int edge) {
    float a = solver->inverse_masses.items[slot_at(solver, edge, 0)].mass;
    float b = solver->inverse_masses.items[slot_at(solver, edge, 1)].mass;
    float lightness = lightness_pressed(solver, edge, a, b);
    return kp_max(a, b) > lightness ? lightness : INFINITY;
}

// A body with nothing on its other side cannot be squeezed.
static bool press(load_graph *graph, int slot, float lightness) {
    if (graph->pressed[slot] || graph->solver->inverse_masses.items[slot].mass <= lightness ||
        !graph->next_end[graph->first_end[slot]]) {
        return false;
    }
    graph->pressed[slot] = true;
    return true;
}

static void follow_load(load_graph *graph, int light, float lightness) {
    int count = 0, budget = FOLLOWED_BODIES;
    if (press(graph, light, lightness)) {
        graph->queue[count++] = light;
    }
    for (int at = 0; at < count; at++) {
        for (int end = graph->first_end[graph->queue[at]]; end; end = graph->next_end[end]) {
            int edge = (end - 1) / 2, other = slot_at(graph->solver, edge, end % 2);
            bool by_joint = edge < graph->solver->joints.count && !is_spring(graph->solver, edge);
            if ((by_joint || budget > 0) && press(graph, other, lightness)) {
                graph->queue[count++] = other;
                budget -= !by_joint;
            }
        }
    }
}

// A bounce depends on all that is joined to the body, which only the direct solver knows.
static void mark_jointed_bounces(kp_solver *solver) {
    const kp_world *world = solver->world;
    for (int i = 0; i < solver->manifolds.count; i++) {
        kp_solver_manifold *manifold = &solver->manifolds.items[i];
        const kp_patch *patch = &world->patches.items[manifold->patch];
        if (!manifold->lively || patch->surface.restitution == 0 || !is_jointed(solver, manifold)) {
            continue;
        }
        const kp_body *a = &world->bodies.items[manifold->bodies[0]],
                      *b = &world->bodies.items[manifold->bodies[1]];
        for (int point = 0; point < manifold->point_count; point++) {
            manifold->direct |= -kp_parting_speed(a, b, kp_place_point(a, b, patch, point)) >
                                world->settings.bounce_speed;
        }
    }
}

typedef struct load_search {
    const kp_solver *solver;
    atomic_bool found;
} load_search;

static void seek_load(void *context, int begin, int end, int worker) {
    (void)worker;
    load_search *search = context;
    for (int edge = begin; edge < end; edge++) {
        if (load_through(search->solver, edge) < INFINITY) {
            atomic_store_explicit(&search->found, true, memory_order_relaxed);
            return;
        }
    }
}

static bool has_heavy_load(const kp_solver *solver, int edges) {
    load_search search = {.solver = solver};
    kp_parallel_for(&solver->world->workers, edges, 512, seek_load, &search);
    return atomic_load(&search.found);
}

static bool mark_pressed(kp_solver *solver) {
    int edges = solver->joints.count + solver->manifolds.count, slots = solver->bodies.count;
    memset(solver->joint_tallies.items, 0, slots * sizeof(kp_joint_tally));
    for (int end = 0; end < 2 * solver->joints.count; end++) {
        kp_joint_tally *tally = &solver->joint_tallies.items[slot_at(solver, end / 2, end % 2)];
        ++*(is_spring(solver, end / 2) ? &tally->springs : &tally->others);
    }
    kp_tally_crowded_linkages(solver);
    mark_jointed_bounces(solver);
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
    for (int edge = 0; edge < edges; edge++) {
        float lightness = load_through(solver, edge);
        for (int side = 0; lightness < INFINITY && side < 2; side++) {
            follow_load(&graph, slot_at(solver, edge, side), lightness);
        }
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
    if (!tie_joints(solver) || !kp_find_linkages(solver) ||
        (solver->manifolds.count && !(mark_pressed(solver) && mark_columns(solver)))) {
        return false;
    }
    for (int i = 0; i < solver->manifolds.count; i++) {
        kp_solver_manifold *manifold = &solver->manifolds.items[i];
        manifold->direct |= solver->world->tire_count && kp_tire_of(solver->world, manifold);
        if (manifold->direct && !tie_manifold(solver, i)) {
            return false;
        }
    }
    return true;
}

void kp_unload_demoted(kp_solver *solver) {
    kp_world *world = solver->world;
    const kp_solver_manifold *manifolds = solver->manifolds.items;
    for (int i = 0; i < solver->manifolds.count; i++) {
        if (manifolds[i].was_direct && !manifolds[i].direct) {
            world->patches.items[manifolds[i].patch].load = (struct kp_patch_load){0};
            world->patches.items[manifolds[i].patch].extra.roll = kp_v3(0, 0, 0);
        }
        if (manifolds[i].was_direct) {
            world->contacts.items[manifolds[i].contact].flags &= ~(uint32_t)KP_CONTACT_DIRECT;
        }
    }
    for (int tie = solver->plan.joint_ties; tie < solver->plan.ties.count; tie++) {
        world->contacts.items[manifolds[solver->plan.sources.items[tie]].contact].flags |=
            KP_CONTACT_DIRECT;
    }
}
