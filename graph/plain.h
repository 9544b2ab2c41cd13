/* Any graph, chordal or not, edited one edge at a time. */
#ifndef CHD_GRAPH_PLAIN_H
#define CHD_GRAPH_PLAIN_H

#include "graph/edges.h"

typedef struct chd_neighbours {
    uint16_t *items; /* ascending, so the lists depend on the graph alone and not on its history */
    int count, capacity;
} chd_neighbours;

/* Owns its arrays. The fields are for reading. */
typedef struct chd_plain_graph {
    int vertices;
    size_t edge_count;
    chd_neighbours *neighbours; /* of each vertex */
} chd_plain_graph;

/* A graph with no edges. Clearing is safe after a failure, and on all zeros. */
chd_status chd_plain_init(chd_plain_graph *graph, int vertices);
void chd_plain_clear(chd_plain_graph *graph);

/* Replaces the edges by a list without repeats. */
chd_status chd_plain_assign(chd_plain_graph *graph, const chd_edges *edges);

/* Replaces the contents of `edges` by the graph's, sorted. */
chd_status chd_plain_edges(const chd_plain_graph *graph, chd_edges *edges);

/* Adds u–v if it is absent, and otherwise deletes it. O(degree). It allocates only when a vertex
 * has twice the neighbours that it ever had, and a failure changes nothing. */
chd_status chd_plain_flip(chd_plain_graph *graph, int u, int v);

static inline bool chd_plain_has(const chd_plain_graph *graph, int u, int v) {
    bool is_u_shorter = graph->neighbours[u].count < graph->neighbours[v].count;
    const chd_neighbours *list = &graph->neighbours[is_u_shorter ? u : v];
    int other = is_u_shorter ? v : u;
    bool found = false;
    for (int i = 0; i < list->count; i++) {
        found |= list->items[i] == other;
    }
    return found;
}

#endif
