/* A chain whose graph can be drawn from uniformly: any edge, or any neighbour of a vertex.
 *
 * One graph has many junction trees, so a proposal drawn from the tree would have a chance that
 * depends on the chain's past. Proposals are drawn from these lists, whose order does not matter.
 * The tree decides what is legal. The anchor of mixed data is a vertex like any other here. */
#ifndef CHD_SEARCH_SAMPLE_WALKER_H
#define CHD_SEARCH_SAMPLE_WALKER_H

#include "graph/bit_matrix.h"
#include "search/chain.h"

typedef struct chd_neighbour {
    int vertex;
    int edge; /* its place in the walker's `edges` */
} chd_neighbour;

typedef struct chd_neighbours {
    chd_neighbour *items;
    int count, capacity;
} chd_neighbours;

/* Owns everything it points to. A failure is left in the chain's status. */
typedef struct chd_walker {
    chd_chain *chain;
    chd_bit_matrix adjacent;
    chd_edges edges;            /* in no order, but that the anchor's come first */
    chd_neighbours *neighbours; /* of each vertex, in no order */
    uint64_t *scratch;          /* one row of the matrix */
} chd_walker;

/* It has no graph until its chain has been given a cache, and it one by chd_walker_assign.
 * chd_walker_clear is safe after a failure, and on all zeros. */
chd_status chd_walker_init(chd_walker *walker, const chd_space *space, uint64_t seed);
void chd_walker_clear(chd_walker *walker);
void chd_walker_archive(chd_walker *walker, chd_archive *archive);

/* Jumps to an allowed graph on the variables. */
chd_status chd_walker_assign(chd_walker *walker, const chd_edges *edges);

/* Flips each pair in turn, all of which must be legal, for a known total gain. */
void chd_walker_apply(chd_walker *walker, const chd_edge *flips, int count, double gain);

static inline bool chd_walker_joins(const chd_walker *walker, int u, int v) {
    return walker->adjacent.bits[u * walker->adjacent.row_words + (unsigned)v / 64] >> (v & 63) & 1;
}

static inline const uint64_t *chd_walker_row(const chd_walker *walker, int v) {
    return walker->adjacent.bits + v * walker->adjacent.row_words;
}

/* The edges between variables, borrowed until the walker next moves. */
static inline chd_edges chd_walker_graph(const chd_walker *walker) {
    size_t fixed = walker->chain->space->anchor_edges;
    return (chd_edges){fixed ? walker->edges.items + fixed : walker->edges.items,
                       walker->edges.count - fixed, 0};
}

static inline int chd_walker_size(const chd_walker *walker) {
    return (int)chd_walker_graph(walker).count;
}

#endif
