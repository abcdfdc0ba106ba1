#include "solver/factor.h"

// A row is redundant when less than this share of it is new. That forgives a misalignment of
// about 1 in 300, which is more than a mapper's rounding leaves between two hinges on one door.
#define REDUNDANT_SHARE 1e-5

enum {
    MOST_LOCKS = 6
};

static kp_tile *panel_row(const kp_workspace *w, const kp_node *node, int tile) {
    return &w->tiles[node->first_tile + tile * node->width];
}

static kp_equation **held_of(const kp_workspace *w, const kp_node *node, int tile) {
    return &w->held[(node->first_unknown + tile) * KP_TILE];
}

static double *unknowns_of(const kp_workspace *w, const kp_node *node, int tile) {
    return &w->unknowns[(node->first_unknown + tile) * KP_TILE];
}

static void list_held(kp_workspace *w, int index) {
    const kp_node *node = &w->nodes[index];
    kp_equation **held = held_of(w, node, 0);
    int count = 0;
    if (node->bond == KP_NONE) {
        for (; count < 6; count++) {
            held[count] = w->filler + 1 + count;
            *held[count] = (kp_equation){.padding = -1};
            held[count]->g[0][count] = 1;
        }
    } else {
        const kp_bond *bond = &w->bonds[node->bond];
        for (int row = bond->first_row; row < bond->first_row + bond->row_count; row++) {
            held[count] = &w->equations[row];
            count += w->equations[row].held;
        }
    }
    w->held_tiles[index] = kp_tiles_for(count);
    for (; count % KP_TILE; count++) {
        held[count] = w->filler;
    }
}

static inline void add_products(kp_tile *restrict tile, kp_equation *const *rows, int row_side,
                                kp_equation *const *columns, int column_side) {
    for (int i = 0; i < KP_TILE; i++) {
        for (int j = 0; j < KP_TILE; j++) {
            tile->m[i][j] += kp_dot6(rows[i]->g[row_side], columns[j]->g[column_side]);
        }
    }
}

// Only the upper triangle.
static inline void assemble_diagonal(kp_tile *restrict tile, kp_equation *const *rows, int sides) {
    *tile = (kp_tile){0};
    for (int i = 0; i < KP_TILE; i++) {
        tile->m[i][i] = rows[i]->softness + rows[i]->padding;
    }
    for (int side = 0; side < 2; side++) {
        if (sides >> side & 1) {
            const double *a = rows[0]->g[side], *b = rows[1]->g[side], *c = rows[2]->g[side];
            tile->m[0][0] += kp_dot6(a, a);
            tile->m[0][1] += kp_dot6(a, b);
            tile->m[0][2] += kp_dot6(a, c);
            tile->m[1][1] += kp_dot6(b, b);
            tile->m[1][2] += kp_dot6(b, c);
            tile->m[2][2] += kp_dot6(c, c);
        }
    }
}

static inline void assemble_coupling(kp_tile *restrict tile, kp_equation *const *rows,
                                     kp_equation *const *columns, unsigned shared) {
    *tile = (kp_tile){0};
    for (; shared; shared &= shared - 1) {
        int pair = __builtin_ctz(shared);
        add_products(tile, rows, pair / 2, columns, pair % 2);
    }
}

static void assemble(kp_workspace *w, int index) {
    const kp_node *node = &w->nodes[index];
    const kp_edge *edges = &w->edges[node->first_edge];
    unsigned own = (node->own_sides & 1) | (node->own_sides & 2) << 2;
    for (int t = 0; t < w->held_tiles[index]; t++) {
        kp_tile *panel = panel_row(w, node, t);
        kp_equation *const *rows = held_of(w, node, t);
        assemble_diagonal(&panel[t], rows, node->own_sides);
        for (int c = t + 1; c < w->held_tiles[index]; c++) {
            assemble_coupling(&panel[c], rows, held_of(w, node, c), own);
        }
        for (const kp_edge *edge = edges; edge < edges + node->edge_count; edge++) {
            for (int c = 0; c < w->held_tiles[edge->node]; c++) {
                assemble_coupling(&panel[edge->column + c], rows,
                                  held_of(w, &w->nodes[edge->node], c), edge->shared);
            }
        }
    }
}

// Rounding can take a repeated row's pivot below its padding. A hub's pivots are negative.
static inline double inverse_pivot(double pivot, const kp_equation *row) {
    return 1 / (row->padding > 0 && pivot < row->padding ? row->padding : pivot);
}

// Leaves 1 / D on the diagonal and L below it.
static inline void factor_diagonal(kp_tile *tile, kp_equation *const *rows) {
    double(*m)[KP_TILE] = tile->m;
    m[0][0] = inverse_pivot(m[0][0], rows[0]);
    m[1][0] = m[0][1] * m[0][0];
    m[2][0] = m[0][2] * m[0][0];
    double rest = m[1][2] - m[1][0] * m[0][2];
    m[1][1] = inverse_pivot(m[1][1] - m[1][0] * m[0][1], rows[1]);
    m[2][1] = rest * m[1][1];
    m[2][2] = inverse_pivot(m[2][2] - m[2][0] * m[0][2] - m[2][1] * rest, rows[2]);
}

static inline void reduce(kp_tile *restrict tile, const kp_tile *restrict diagonal) {
    for (int j = 0; j < KP_TILE; j++) {
        tile->m[1][j] -= diagonal->m[1][0] * tile->m[0][j];
        tile->m[2][j] -= diagonal->m[2][0] * tile->m[0][j] + diagonal->m[2][1] * tile->m[1][j];
    }
}

static inline kp_tile over_pivots(const kp_tile *tile, const kp_tile *diagonal) {
    kp_tile scaled;
    for (int i = 0; i < KP_TILE; i++) {
        for (int j = 0; j < KP_TILE; j++) {
            scaled.m[i][j] = tile->m[i][j] * diagonal->m[i][i];
        }
    }
    return scaled;
}

// to[c] -= left' * from[c], for a run of tiles.
static inline void subtract_products(kp_tile *restrict to, const kp_tile *restrict left,
                                     const kp_tile *restrict from, int count) {
    for (int c = 0; c < count; c++) {
        for (int i = 0; i < KP_TILE; i++) {
            for (int j = 0; j < KP_TILE; j++) {
                to[c].m[i][j] -= left->m[0][i] * from[c].m[0][j] + left->m[1][i] * from[c].m[1][j] +
                                 left->m[2][i] * from[c].m[2][j];
            }
        }
    }
}

static void eliminate_tile(kp_workspace *w, int index, int t) {
    const kp_node *node = &w->nodes[index];
    const kp_edge *first = &w->edges[node->first_edge], *end = first + node->edge_count;
    const int *counts = w->held_tiles;
    kp_tile *panel = panel_row(w, node, t), *diagonal = &panel[t];
    factor_diagonal(diagonal, held_of(w, node, t));
    for (const kp_edge *edge = first; edge < end; edge++) {
        for (int c = 0; c < counts[edge->node]; c++) {
            reduce(&panel[edge->column + c], diagonal);
        }
    }
    for (int c = counts[index] - 1; c > t; c--) {
        reduce(&panel[c], diagonal);
        kp_tile left = over_pivots(&panel[c], diagonal), *below = panel_row(w, node, c);
        subtract_products(&below[c], &left, &panel[c], counts[index] - c);
        for (const kp_edge *edge = first; edge < end; edge++) {
            subtract_products(&below[edge->column], &left, &panel[edge->column],
                              counts[edge->node]);
        }
    }
    for (const kp_edge *edge = first; edge < end; edge++) {
        const kp_node *later = &w->nodes[edge->node];
        for (int c = 0; c < counts[edge->node]; c++) {
            kp_tile left = over_pivots(&panel[edge->column + c], diagonal),
                    *below = panel_row(w, later, c);
            subtract_products(&below[c], &left, &panel[edge->column + c], counts[edge->node] - c);
            const kp_edge *theirs = &w->edges[later->first_edge];
            for (const kp_edge *other = edge + 1; other < end; other++) {
                while (theirs->node != other->node) {
                    theirs++;
                }
                subtract_products(&below[theirs->column], &left, &panel[other->column],
                                  counts[other->node]);
            }
        }
    }
}

// Entry i, j of the node's own block, with what it still has to do with hubs added in.
static double novelty(const kp_workspace *w, const kp_node *node, int i, int j) {
    const kp_tile *row_i = panel_row(w, node, i / KP_TILE),
                  *row_j = panel_row(w, node, j / KP_TILE);
    double value = row_i[j / KP_TILE].m[i % KP_TILE][j % KP_TILE];
    for (int e = node->first_edge; e < node->first_edge + node->edge_count; e++) {
        for (int k = 0; w->nodes[w->edges[e].node].bond == KP_NONE && k < 6; k++) {
            int column = w->edges[e].column + k / KP_TILE;
            value += row_i[column].m[i % KP_TILE][k % KP_TILE] *
                     row_j[column].m[j % KP_TILE][k % KP_TILE];
        }
    }
    return value;
}

// Takes the rows in the order of how much is new in them, so that those kept are far apart.
static void drop_redundant(kp_workspace *w, int index) {
    const kp_node *node = &w->nodes[index];
    kp_equation *const *held = held_of(w, node, 0);
    double block[MOST_LOCKS][MOST_LOCKS];
    bool kept[MOST_LOCKS] = {false};
    int count = 0;
    for (; count < MOST_LOCKS && count < w->held_tiles[index] * KP_TILE && held[count] != w->filler;
         count++) {
        for (int i = 0; i <= count; i++) {
            block[i][count] = block[count][i] = novelty(w, node, i, count);
        }
    }
    for (int taken = 0; taken < count; taken++) {
        int best = KP_NONE;
        double most = REDUNDANT_SHARE;
        for (int i = 0; i < count; i++) {
            if (!kept[i] && block[i][i] > most * held[i]->response) {
                most = block[i][i] / held[i]->response;
                best = i;
            }
        }
        if (best == KP_NONE) {
            break;
        }
        kept[best] = true;
        for (int i = 0; i < count; i++) {
            double share = kept[i] ? 0 : block[i][best] / block[best][best];
            for (int j = 0; j < count; j++) {
                block[i][j] -= share * block[best][j];
            }
        }
    }
    for (int i = 0; i < count; i++) {
        if (!kept[i]) {
            w->redundant[held[i] - w->equations] = true;
            panel_row(w, node, i / KP_TILE)[i / KP_TILE].m[i % KP_TILE][i % KP_TILE] = 1e100;
        }
    }
}

static void factor(kp_workspace *w, const kp_system *system, bool drops) {
    int first = system->first_node, end = first + system->node_count;
    for (int node = first; node < end; node++) {
        list_held(w, node);
    }
    for (int node = first; node < end; node++) {
        assemble(w, node);
    }
    for (int node = first; node < end; node++) {
        if (drops && w->nodes[node].bond != KP_NONE) {
            drop_redundant(w, node);
        }
        for (int tile = 0; tile < w->held_tiles[node]; tile++) {
            eliminate_tile(w, node, tile);
        }
    }
}

void kp_factor(kp_workspace *w, const kp_system *system) {
    factor(w, system, false);
}

void kp_factor_independent(kp_workspace *w, const kp_system *system) {
    factor(w, system, true);
}

static inline void pass_down(double *restrict to, const kp_tile *tiles, int count,
                             const double z[KP_TILE]) {
    for (int c = 0; c < count; c++) {
        for (int j = 0; j < KP_TILE; j++) {
            to[c * KP_TILE + j] -=
                tiles[c].m[0][j] * z[0] + tiles[c].m[1][j] * z[1] + tiles[c].m[2][j] * z[2];
        }
    }
}

static inline void gather_up(double sum[KP_TILE], const kp_tile *tiles, int count,
                             const double *from) {
    for (int c = 0; c < count; c++, from += KP_TILE) {
        for (int i = 0; i < KP_TILE; i++) {
            sum[i] += tiles[c].m[i][0] * from[0] + tiles[c].m[i][1] * from[1] +
                      tiles[c].m[i][2] * from[2];
        }
    }
}

static void solve_forward(kp_workspace *w, int index) {
    const kp_node *node = &w->nodes[index];
    const kp_edge *edges = &w->edges[node->first_edge];
    for (int t = 0; t < w->held_tiles[index]; t++) {
        const kp_tile *panel = panel_row(w, node, t), *d = &panel[t];
        double *x = unknowns_of(w, node, t);
        double second = x[1] - d->m[1][0] * x[0],
               third = x[2] - d->m[2][0] * x[0] - d->m[2][1] * second;
        const double z[KP_TILE] = {x[0] * d->m[0][0], second * d->m[1][1], third * d->m[2][2]};
        memcpy(x, z, sizeof z);
        pass_down(x + KP_TILE, d + 1, w->held_tiles[index] - t - 1, z);
        for (const kp_edge *edge = edges; edge < edges + node->edge_count; edge++) {
            pass_down(unknowns_of(w, &w->nodes[edge->node], 0), &panel[edge->column],
                      w->held_tiles[edge->node], z);
        }
    }
}

static void solve_backward(kp_workspace *w, int index) {
    const kp_node *node = &w->nodes[index];
    const kp_edge *edges = &w->edges[node->first_edge];
    for (int t = w->held_tiles[index] - 1; t >= 0; t--) {
        const kp_tile *panel = panel_row(w, node, t), *d = &panel[t];
        double *x = unknowns_of(w, node, t), sum[KP_TILE] = {0};
        gather_up(sum, d + 1, w->held_tiles[index] - t - 1, x + KP_TILE);
        for (const kp_edge *edge = edges; edge < edges + node->edge_count; edge++) {
            gather_up(sum, &panel[edge->column], w->held_tiles[edge->node],
                      unknowns_of(w, &w->nodes[edge->node], 0));
        }
        x[2] -= sum[2] * d->m[2][2];
        x[1] -= sum[1] * d->m[1][1] + d->m[2][1] * x[2];
        x[0] -= sum[0] * d->m[0][0] + d->m[1][0] * x[1] + d->m[2][0] * x[2];
    }
}

void kp_solve_held(kp_workspace *w, const kp_system *system, int channel) {
    int first = system->first_node, end = first + system->node_count;
    for (int index = first; index < end; index++) {
        const kp_node *node = &w->nodes[index];
        kp_equation *const *held = held_of(w, node, 0);
        double *x = unknowns_of(w, node, 0);
        for (int i = 0; i < w->held_tiles[index] * KP_TILE; i++) {
            x[i] =
                node->bond == KP_NONE ? 0 : kp_residual(w, &w->bonds[node->bond], held[i], channel);
        }
    }
    for (int index = first; index < end; index++) {
        solve_forward(w, index);
    }
    for (int index = end - 1; index >= first; index--) {
        solve_backward(w, index);
    }
}

void kp_apply_solution(kp_workspace *w, const kp_system *system, int channel) {
    for (int index = system->first_node; index < system->first_node + system->node_count; index++) {
        const kp_node *node = &w->nodes[index];
        kp_equation *const *held = held_of(w, node, 0);
        const double *x = unknowns_of(w, node, 0);
        for (int i = 0; node->bond != KP_NONE && i < w->held_tiles[index] * KP_TILE; i++) {
            kp_add_impulse(w, &w->bonds[node->bond], held[i], channel, x[i]);
        }
    }
}
