/* A chain whose graph can be drawn from uniformly: any edge, or any neighbour of a vertex.
 *
 * One graph has many junction trees, so a proposal drawn from the tree would have a chance that
 * depends on the chain's past. Proposals are drawn from these lists, whose order does not matter.
 * The tree decides what is legal. The anchor of mixed data is a vertex like any other here. */
#ifndef CHD_SEARCH_SAMPLE_REPLICA_H
#define CHD_SEARCH_SAMPLE_REPLICA_H

#include "graph/bit_matrix.h"
#include "search/chain.h"

typedef struct chd_neighbour {
    int vertex;
    int edge; /* its place in the replica's `edges` */
} chd_neighbour;

typedef struct chd_neighbour_list {
    chd_neighbour *items;
    int count, capacity;
} chd_neighbour_list;

/* Owns everything it points to. A failure is left in the chain's status. */
typedef struct chd_replica {
    chd_chain *chain;
    chd_bit_matrix adjacent;
    chd_edges edges;                /* in no order, but that the anchor's come first */
    chd_neighbour_list *neighbours; /* of each vertex, in no order */
    uint64_t *scratch;              /* one row of the matrix */
} chd_replica;

/* It has no graph until its chain has been given a cache, and it one by chd_replica_assign.
 * chd_replica_clear is safe after a failure, and on all zeros. */
chd_status chd_replica_init(chd_replica *replica, const chd_space *space, uint64_t seed);
void chd_replica_clear(chd_replica *replica);
void chd_replica_archive(chd_replica *replica, chd_archive *archive);

/* Jumps to an allowed graph on the variables. */
chd_status chd_replica_assign(chd_replica *replica, const chd_edges *edges);

/* Flips each pair in turn, all of which must be legal, for a known total gain. */
void chd_replica_apply(chd_replica *replica, const chd_edge *flips, int count, double gain);

static inline bool chd_replica_joins(const chd_replica *replica, int u, int v) {
    return replica->adjacent.bits[u * replica->adjacent.row_words + (unsigned)v / 64] >> (v & 63) &
           1;
}

static inline const uint64_t *chd_replica_row(const chd_replica *replica, int v) {
    return replica->adjacent.bits + v * replica->adjacent.row_words;
}

/* The edges between variables, borrowed until the replica next moves. */
static inline chd_edges chd_replica_graph(const chd_replica *replica) {
    size_t fixed = replica->chain->space->anchor_edges;
    return (chd_edges){fixed ? replica->edges.items + fixed : replica->edges.items,
                       replica->edges.count - fixed, 0};
}

static inline int chd_replica_size(const chd_replica *replica) {
    return (int)chd_replica_graph(replica).count;
}

#endif
