// Minimum degree: the node with the fewest neighbours goes next. That takes a tree from its leaves
// with no fill, so chains and trees cost time in step with their joints.
#include "solver/ordering.h"

// A body with more bonds than this is a hub.
enum {
    HUB_DEGREE = 8
};
// The cap on a factoring, in products of tiles: any system may take the first figure, and more in
// step with its size.
enum {
    BASE_COST = 40000,
    COST_PER_BOND = 40
};

typedef struct vertex {
    int bond, hub, tiles;
    int degree, first_neighbour;
    int waits;      // added to its degree when choosing
    int node;       // KP_NONE until it is eliminated
    int next_at[2]; // the next end at each of its bodies
    int is_hub[2];
} vertex;

typedef struct graph {
    const kp_allocator *allocator;
    kp_plan *plan;
    const kp_bond *bonds;
    vertex *vertices;
    int count;
} graph;

static uint64_t priority(const graph *g, int at) {
    const vertex *v = &g->vertices[at];
    // Bonds with no locks go later, where their pivots tell a spring what mass it moves. Other
    // ties go to the bond that is further out.
    uint64_t soft = v->bond != KP_NONE && !g->plan->ties.items[g->bonds[v->bond].tie].locks;
    return (uint64_t)(v->degree + v->waits) << 33 | soft << 32 | (UINT32_MAX - (uint32_t)at);
}

static bool connect(graph *g, int a, int b) {
    kp_plan *plan = g->plan;
    if (!kp_pair_set_reserve(g->allocator, &plan->graph_edges, plan->graph_edges.count + 1) ||
        !KP_RESERVE(g->allocator, plan->neighbours, plan->neighbours.count + 4)) {
        return false;
    }
    bool added = kp_pair_set_add(&plan->graph_edges, kp_pair_key(a, b));
    for (int side = 0; added && side < 2; side++) {
        vertex *v = &g->vertices[side ? b : a];
        plan->neighbours.items[plan->neighbours.count++] = side ? a : b;
        plan->neighbours.items[plan->neighbours.count++] = v->first_neighbour;
        v->first_neighbour = plan->neighbours.count - 2;
        v->degree++;
    }
    return true;
}

// An end is 2 * vertex + side + 1.
static int next_end(const graph *g, int end) {
    return g->vertices[(end - 1) / 2].next_at[(end - 1) % 2];
}

static bool connect_at_body(graph *g, int member, int first_end) {
    int degree = 0;
    for (int end = first_end; end; end = next_end(g, end)) {
        degree++;
    }
    int hub = degree > HUB_DEGREE ? g->count++ : KP_NONE;
    if (hub != KP_NONE) {
        g->vertices[hub] = (vertex){.bond = KP_NONE,
                                    .hub = member,
                                    .tiles = kp_tiles_for(6),
                                    .first_neighbour = KP_NONE,
                                    .node = KP_NONE};
    }
    for (int end = first_end; end; end = next_end(g, end)) {
        int at = (end - 1) / 2;
        g->vertices[at].is_hub[(end - 1) % 2] = hub != KP_NONE;
        if (hub != KP_NONE && !connect(g, at, hub)) {
            return false;
        }
        for (int other = next_end(g, end); hub == KP_NONE && other; other = next_end(g, other)) {
            if (!connect(g, at, (other - 1) / 2)) {
                return false;
            }
        }
    }
    return true;
}

static uint8_t own_sides(const graph *g, const vertex *v) {
    uint8_t sides = 0;
    for (int side = 0; v->bond != KP_NONE && side < 2; side++) {
        sides |=
            (uint8_t)((g->bonds[v->bond].members[side] != KP_NONE && !v->is_hub[side]) << side);
    }
    return sides;
}

static bool build_graph(graph *g, const int *bonds, int count, int *lists) {
    for (int i = 0; i < count; i++) {
        const kp_bond *bond = &g->bonds[bonds[i]];
        vertex *v = &g->vertices[i];
        *v = (vertex){.bond = bonds[i],
                      .hub = KP_NONE,
                      .tiles = kp_tiles_for(bond->row_count),
                      .first_neighbour = KP_NONE,
                      .node = KP_NONE};
        for (int side = 0; side < 2; side++) {
            if (bond->members[side] != KP_NONE) {
                v->next_at[side] = lists[bond->members[side]];
                lists[bond->members[side]] = 2 * i + side + 1;
            }
        }
    }
    g->count = count;
    bool fits = true;
    for (int end = 0; end < 2 * count; end++) {
        int member = g->bonds[bonds[end / 2]].members[end % 2];
        if (member != KP_NONE && lists[member]) {
            fits = fits && connect_at_body(g, member, lists[member]);
            lists[member] = 0;
        }
    }
    // A bond with nothing but hubs has no pivot of its own until they are eliminated.
    for (int i = 0; i < count; i++) {
        g->vertices[i].waits = own_sides(g, &g->vertices[i]) ? 0 : 2 * HUB_DEGREE;
    }
    return fits;
}

static uint8_t shared_sides(const graph *g, const vertex *a, const vertex *b) {
    uint8_t shared = 0;
    for (int pair = 0; pair < 4; pair++) {
        int i = pair / 2, j = pair % 2;
        int mine = a->bond == KP_NONE ? (i ? KP_NONE : a->hub) : g->bonds[a->bond].members[i];
        int theirs = b->bond == KP_NONE ? (j ? KP_NONE : b->hub) : g->bonds[b->bond].members[j];
        bool through_hub = a->bond != KP_NONE && b->bond != KP_NONE && a->is_hub[i];
        shared |= (uint8_t)((mine != KP_NONE && mine == theirs && !through_hub) << pair);
    }
    return shared;
}

// Makes the vertex the next node, and couples its neighbours. Its edges name vertices for now.
static bool eliminate(graph *g, kp_mechanism *mechanism, int at) {
    kp_plan *plan = g->plan;
    vertex *v = &g->vertices[at];
    if (!KP_RESERVE(g->allocator, plan->edges, plan->edges.count + v->degree) ||
        !KP_RESERVE(g->allocator, plan->queue, plan->queue.count + v->degree)) {
        return false;
    }
    kp_node node = {v->bond,
                    v->hub,
                    v->tiles,
                    mechanism->unknown_count,
                    mechanism->tile_count,
                    v->tiles,
                    plan->edges.count,
                    v->degree,
                    own_sides(g, v)};
    for (int link = v->first_neighbour; link != KP_NONE; link = plan->neighbours.items[link + 1]) {
        int other = plan->neighbours.items[link];
        if (g->vertices[other].node == KP_NONE) {
            plan->edges.items[plan->edges.count++] =
                (kp_edge){other, 0, shared_sides(g, v, &g->vertices[other])};
            kp_pair_set_remove(&plan->graph_edges, kp_pair_key(at, other));
            g->vertices[other].degree--;
            node.width += g->vertices[other].tiles;
        }
    }
    v->node = mechanism->node_count++;
    mechanism->unknown_count += node.tiles;
    mechanism->tile_count += node.tiles * node.width;
    const kp_edge *edges = &plan->edges.items[node.first_edge];
    for (int i = 0; i < node.edge_count; i++) {
        for (int j = 0; j < i; j++) {
            if (!connect(g, edges[i].node, edges[j].node)) {
                return false;
            }
        }
    }
    for (int i = 0; i < node.edge_count; i++) {
        kp_heap_push(&plan->queue, priority(g, edges[i].node));
    }
    return KP_PUSH(g->allocator, plan->nodes, node);
}

static void number_edges(const graph *g, const kp_mechanism *mechanism, const kp_system *system) {
    const kp_node *nodes = &g->plan->nodes.items[mechanism->first_node];
    for (int n = system->first_node; n < system->first_node + system->node_count; n++) {
        for (int i = 0; i < nodes[n].edge_count; i++) {
            kp_edge *edges = &g->plan->edges.items[nodes[n].first_edge], edge = edges[i];
            int at = i;
            edge.node = g->vertices[edge.node].node;
            for (; at > 0 && edges[at - 1].node > edge.node; at--) {
                edges[at] = edges[at - 1];
            }
            edges[at] = edge;
        }
        for (int i = 0, column = nodes[n].tiles; i < nodes[n].edge_count; i++) {
            kp_edge *edge = &g->plan->edges.items[nodes[n].first_edge + i];
            edge->column = column;
            column += nodes[edge->node].tiles;
        }
    }
}

static kp_order_result eliminate_all(graph *g, kp_mechanism *mechanism, bool capped) {
    kp_plan *plan = g->plan;
    if (!KP_RESERVE(g->allocator, plan->queue, g->count)) {
        return KP_ORDER_NO_MEMORY;
    }
    int64_t budget = BASE_COST;
    plan->queue.count = 0;
    for (int i = 0; i < g->count; i++) {
        int64_t tiles = g->vertices[i].tiles;
        budget += COST_PER_BOND * tiles * tiles * tiles;
        kp_heap_push(&plan->queue, priority(g, i));
    }
    while (plan->queue.count) {
        uint64_t key = kp_heap_pop(&plan->queue);
        int at = (int)(UINT32_MAX - (uint32_t)key);
        if (g->vertices[at].node != KP_NONE || key != priority(g, at)) {
            continue; // its degree has changed since this entry was made
        }
        if (!eliminate(g, mechanism, at)) {
            return KP_ORDER_NO_MEMORY;
        }
        const kp_node *node = &plan->nodes.items[plan->nodes.count - 1];
        budget -= (int64_t)(node->tiles + !node->tiles) * node->width * node->width / 2;
        if (capped && budget < 0) {
            return KP_TOO_COSTLY;
        }
    }
    return KP_ORDERED;
}

kp_order_result kp_order_system(const kp_allocator *allocator, kp_plan *plan,
                                kp_mechanism *mechanism, const int *bonds, int count, int *lists,
                                bool capped) {
    int64_t most = count + 2 * count / HUB_DEGREE + 1;
    if (!KP_RESERVE(allocator, plan->graph_numbers,
                    most * (int64_t)(sizeof(vertex) / sizeof(int)))) {
        return KP_ORDER_NO_MEMORY;
    }
    graph g = {allocator, plan, &plan->bonds.items[mechanism->first_bond],
               (vertex *)plan->graph_numbers.items, 0};
    kp_mechanism before = *mechanism;
    int edges_before = plan->edges.count;
    plan->neighbours.count = 0;
    kp_order_result result = build_graph(&g, bonds, count, lists)
                                 ? eliminate_all(&g, mechanism, capped)
                                 : KP_ORDER_NO_MEMORY;
    kp_system system = {before.node_count, g.count, g.count > count, false};
    if (result == KP_ORDERED && KP_PUSH(allocator, plan->systems, system)) {
        number_edges(&g, mechanism, &system);
        mechanism->system_count++;
        return KP_ORDERED;
    }
    *mechanism = before;
    plan->nodes.count = before.first_node + before.node_count;
    plan->edges.count = edges_before;
    kp_pair_set_clear(&plan->graph_edges);
    return result == KP_TOO_COSTLY ? result : KP_ORDER_NO_MEMORY;
}
