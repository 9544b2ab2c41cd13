/* The cliques and separators of a fixed chordal graph, with cliques of any size. */
#ifndef CHD_GRAPH_DECOMPOSITION_H
#define CHD_GRAPH_DECOMPOSITION_H

#include "graph/edges.h"

typedef struct chd_part {
    const uint16_t *clique; /* ascending */
    int clique_size;
    const uint16_t *separator; /* ascending: what the clique shares with all earlier ones */
    int separator_size;
    int parent; /* an earlier part that holds the separator; -1 where the separator is empty */
} chd_part;

/* It depends on the graph alone, not on the order of its edges. It owns all three arrays. */
typedef struct chd_decomposition {
    chd_part *parts; /* the maximal cliques, in running-intersection order */
    int count;
    uint16_t *order; /* a perfect ordering: each vertex's earlier neighbours are complete */
    uint16_t *storage;
} chd_decomposition;

/* Returns CHD_ERROR_GRAPH if the graph is not chordal. */
chd_status chd_decompose(int vertices, const chd_edges *edges, chd_decomposition *decomposition);
void chd_decomposition_clear(chd_decomposition *decomposition);

bool chd_set_holds(const uint16_t *set, int size, int vertex);

/* Adds a vertex to an ascending set that has room for it, and returns the new size. */
int chd_insert_vertex(uint16_t *set, int size, int vertex);

/* The number of vertices in the largest clique. */
int chd_largest_clique(const chd_decomposition *decomposition);

#endif
