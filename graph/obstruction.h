/* Why a graph from outside is not decomposable, and igraph's way to make it so. */
#ifndef CHD_GRAPH_OBSTRUCTION_H
#define CHD_GRAPH_OBSTRUCTION_H

#include "graph/edges.h"

/* Writes a cycle of four or more vertices that has no chord into `cycle`, which has room for every
 * vertex. `length` is 0 if the graph is chordal. */
chd_status chd_chordless_cycle(int vertices, const chd_edges *edges, uint16_t *cycle, int *length);

/* Likewise for what a chordal graph may not have under the conditional-Gaussian model: a chordless
 * path between two discrete vertices that runs through continuous ones alone (Leimer 1989). */
chd_status chd_forbidden_path(int vertices, const chd_edges *edges, const bool *is_discrete,
                              uint16_t *path, int *length);

/* The graph with one more vertex, joined to every discrete one. That turns such a path into a
 * chordless cycle. The caller clears `starred`. */
chd_status chd_join_discrete(int vertices, const chd_edges *edges, const bool *is_discrete,
                             chd_edges *starred);

/* The edges and the fill-in of maximum cardinality search, sorted: a chordal graph. The caller
 * clears `chordal`. */
chd_status chd_triangulate(int vertices, const chd_edges *edges, chd_edges *chordal);

#endif
