// Finds the mechanisms, and splits those that are too costly to factor whole.
#include "solver/plan.h"

#include "solver/ordering.h"
#include "solver/workspace.h"

typedef struct planner {
    kp_solver *solver;
    const kp_allocator *allocator;
    kp_plan *plan;
    // By slot: a list of 2 * tie + side + 1, and the member that it is plus 1.
    int *first_end, *member_of;
    int *next_end, *taken;         // by end, and by tie
    int *waiting, *chosen;         // bonds
    int *lists, *pinned, *parents; // by member
} planner;

static int slot_at(const planner *p, int tie, int side) {
    int body = p->plan->ties.items[tie].bodies[side];
    return body == KP_NONE ? 0 : p->solver->slot_of.items[body];
}

static void take_tie(planner *p, kp_mechanism *mechanism, int tie) {
    kp_plan *plan = p->plan;
    kp_bond bond = {.tie = tie,
                    .first_row = mechanism->row_count,
                    .row_count = plan->ties.items[tie].rows,
                    .outer = KP_NONE};
    for (int side = 0; side < 2; side++) {
        int slot = slot_at(p, tie, side);
        if (slot && !p->member_of[slot]) {
            plan->members.items[plan->members.count++] =
                (kp_member){.body = plan->ties.items[tie].bodies[side], .slot = slot};
            p->member_of[slot] = ++mechanism->member_count;
            bond.outer = side;
        }
        bond.members[side] = p->member_of[slot] - 1;
    }
    p->taken[tie] = true;
    plan->bonds.items[plan->bonds.count++] = bond;
    mechanism->bond_count++;
    mechanism->row_count += bond.row_count;
}

// Breadth first, so that bonds run outward from the first.
static void gather(planner *p, kp_mechanism *mechanism, int first_tie) {
    take_tie(p, mechanism, first_tie);
    for (int member = 0; member < mechanism->member_count; member++) {
        int slot = p->plan->members.items[mechanism->first_member + member].slot;
        for (int end = p->first_end[slot]; end; end = p->next_end[end]) {
            if (!p->taken[(end - 1) / 2]) {
                take_tie(p, mechanism, (end - 1) / 2);
            }
        }
    }
}

// The union-find's entry 0 is the world.
static void reset_parents(planner *p, const kp_bond *bonds, const int *list, int count) {
    for (int i = 0; i < 2 * count; i++) {
        int entry = bonds[list[i / 2]].members[i % 2] + 1;
        p->parents[entry] = entry;
        p->pinned[entry] = false;
    }
}

static kp_order_result add_system(planner *p, kp_mechanism *mechanism, const int *list, int count,
                                  bool capped) {
    kp_order_result result =
        kp_order_system(p->allocator, p->plan, mechanism, list, count, p->lists, capped);
    const kp_bond *bonds = &p->plan->bonds.items[mechanism->first_bond];
    reset_parents(p, bonds, list, count);
    for (int i = 0; result == KP_ORDERED && i < count; i++) {
        const kp_bond *bond = &bonds[list[i]];
        if (p->plan->ties.items[bond->tie].locks &&
            !kp_unite(p->parents, bond->members[0] + 1, bond->members[1] + 1)) {
            p->plan->systems.items[p->plan->systems.count - 1].has_loops = true;
        }
    }
    return result;
}

// Moves a spanning forest of the waiting bonds, locks first, to the chosen ones.
static int choose_forest(planner *p, const kp_bond *bonds, int *waiting_count) {
    int chosen = 0;
    reset_parents(p, bonds, p->waiting, *waiting_count);
    for (int locks = 1; locks >= 0; locks--) {
        int left = 0;
        for (int i = 0; i < *waiting_count; i++) {
            const kp_bond *bond = &bonds[p->waiting[i]];
            int a = bond->members[0] + 1, b = bond->members[1] + 1;
            bool fits = p->plan->ties.items[bond->tie].locks == locks &&
                        (a && b ? kp_unite(p->parents, a, b) : !p->pinned[a + b]);
            if (fits && !(a && b)) {
                p->pinned[a + b] = true;
            }
            if (fits) {
                p->chosen[chosen++] = p->waiting[i];
            } else {
                p->waiting[left++] = p->waiting[i];
            }
        }
        *waiting_count = left;
    }
    return chosen;
}

// Past the cap, the bonds are dealt into forests. Each is solved exactly and cheaply, and sweeps
// over them carry a load much further than sweeps over single joints would.
static bool lay_out(planner *p, kp_mechanism *mechanism) {
    int count = mechanism->bond_count;
    for (int i = 0; i < count; i++) {
        p->waiting[i] = i;
    }
    kp_order_result result = add_system(p, mechanism, p->waiting, count, true);
    if (result != KP_TOO_COSTLY) {
        return result == KP_ORDERED;
    }
    while (count) {
        int chosen = choose_forest(p, &p->plan->bonds.items[mechanism->first_bond], &count);
        if (add_system(p, mechanism, p->chosen, chosen, false) != KP_ORDERED) {
            return false;
        }
    }
    return true;
}

static bool add_mechanism(planner *p, int first_tie, bool anchored) {
    kp_plan *plan = p->plan;
    kp_mechanism mechanism = {
        .first_member = plan->members.count,
        .first_bond = plan->bonds.count,
        .first_row = plan->rows.count,
        .first_system = plan->systems.count,
        .first_node = plan->nodes.count,
        .anchored = anchored,
    };
    gather(p, &mechanism, first_tie);
    if (!lay_out(p, &mechanism) ||
        !KP_RESIZE(p->allocator, plan->rows, plan->rows.count + mechanism.row_count)) {
        return false;
    }
    size_t size = kp_workspace_size(&mechanism);
    plan->workspace_size = size > plan->workspace_size ? size : plan->workspace_size;
    return KP_PUSH(p->allocator, plan->mechanisms, mechanism);
}

static bool replan(kp_solver *solver) {
    kp_plan *plan = &solver->plan;
    planner p = {.solver = solver, .allocator = &solver->world->allocator, .plan = plan};
    int ties = plan->ties.count, slots = solver->bodies.count;
    plan->mechanisms.count = plan->members.count = plan->bonds.count = plan->systems.count = 0;
    plan->nodes.count = plan->edges.count = plan->rows.count = 0;
    plan->workspace_size = 0;
    if (!KP_RESIZE(p.allocator, plan->numbers, 5 * ((int64_t)slots + ties) + 1) ||
        !KP_RESERVE(p.allocator, plan->bonds, ties) ||
        !KP_RESERVE(p.allocator, plan->edges, ties) ||
        !KP_RESERVE(p.allocator, plan->members, 2 * ties < slots ? 2 * ties : slots)) {
        return false;
    }
    int *room = memset(plan->numbers.items, 0, plan->numbers.count * sizeof(int));
    int **by_slot[] = {&p.first_end, &p.member_of, &p.lists, &p.pinned, &p.parents};
    for (int i = 0; i < 5; i++, room += slots) {
        *by_slot[i] = room;
    }
    p.taken = room;
    p.waiting = room + ties;
    p.chosen = room + 2 * ties;
    p.next_end = room + 3 * ties;
    for (int end = 2 * ties; end > 0; end--) {
        int slot = slot_at(&p, (end - 1) / 2, (end - 1) % 2);
        p.next_end[end] = p.first_end[slot];
        p.first_end[slot] = end;
    }
    for (int end = p.first_end[0]; end; end = p.next_end[end]) {
        if (!p.taken[(end - 1) / 2] && !add_mechanism(&p, (end - 1) / 2, true)) {
            return false;
        }
    }
    for (int tie = 0; tie < ties; tie++) {
        if (!p.taken[tie] && !add_mechanism(&p, tie, false)) {
            return false;
        }
    }
    return KP_RESERVE(p.allocator, plan->rows, plan->rows.count + 1) &&
           KP_RESERVE(p.allocator, plan->contact_memory, plan->rows.count + 1) &&
           KP_RESERVE(p.allocator, plan->redundant, plan->rows.count + 1) &&

           KP_RESERVE(p.allocator, plan->workspaces,
                      (int64_t)plan->workspace_size * solver->world->workers.count);
}

static void count_for_stats(const kp_solver *solver, kp_step_stats *stats) {
    const kp_plan *plan = &solver->plan;
    stats->iterated_joints = 0;
    for (int i = 0; i < plan->mechanisms.count; i++) {
        const kp_mechanism *mechanism = &plan->mechanisms.items[i];
        for (int bond = 0; mechanism->system_count > 1 && bond < mechanism->bond_count; bond++) {
            stats->iterated_joints +=
                plan->bonds.items[mechanism->first_bond + bond].tie < plan->joint_ties;
        }
    }
    stats->direct_joints = solver->joints.count - stats->iterated_joints;
    stats->lane_joints = solver->crowd.joint_count;
    stats->direct_manifolds = plan->ties.count - plan->joint_ties;
}

bool kp_plan_mechanisms(kp_solver *solver) {
    kp_plan *plan = &solver->plan;
    size_t size = plan->ties.count * sizeof(kp_tie);
    if (!size) {
        plan->mechanisms.count = plan->planned_ties.count = 0;
    } else if (plan->ties.count != plan->planned_ties.count ||
               memcmp(plan->ties.items, plan->planned_ties.items, size) != 0) {
        plan->planned_ties.count = 0;
        if (!replan(solver) ||
            !KP_RESIZE(&solver->world->allocator, plan->planned_ties, plan->ties.count)) {
            return false;
        }
        memcpy(plan->planned_ties.items, plan->ties.items, size);
    }
    count_for_stats(solver, &solver->world->stats);
    return true;
}

void kp_release_plan(const kp_allocator *allocator, kp_plan *plan) {
    KP_RELEASE_ALL(allocator, plan->ties.items, plan->planned_ties.items, plan->sources.items,
                   plan->mechanisms.items, plan->members.items, plan->bonds.items,
                   plan->systems.items, plan->nodes.items, plan->edges.items, plan->rows.items,
                   plan->contact_memory.items, plan->redundant.items, plan->workspaces.items,
                   plan->numbers.items, plan->graph_numbers.items, plan->neighbours.items,
                   plan->queue.items, plan->graph_edges.keys);
}
