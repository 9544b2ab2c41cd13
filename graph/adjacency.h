/* The neighbours of every vertex of a fixed graph. */
#ifndef CHD_GRAPH_ADJACENCY_H
#define CHD_GRAPH_ADJACENCY_H

#include "graph/edges.h"

/* The neighbours of v are neighbours[first[v]] … neighbours[first[v + 1] − 1], ascending. It owns
 * its arrays. */
typedef struct chd_adjacency {
    int vertices;
    chd_edges edges; /* sorted */
    size_t *first;
    uint16_t *neighbours;
} chd_adjacency;

/* The edges may come in any order, and with repeats. Clearing is safe after a failure. */
chd_status chd_adjacency_init(chd_adjacency *adjacency, int vertices, const chd_edges *edges);
void chd_adjacency_clear(chd_adjacency *adjacency);

static inline bool chd_adjacency_has(const chd_adjacency *adjacency, int u, int v) {
    return chd_edges_find(&adjacency->edges, u, v) >= 0;
}

#endif
