/* A vertex's place in a weighted graph, which need not be chordal. Each edge has a weight from 0 to
 * 1, and each function fills one entry for each vertex. */
#ifndef CHD_GRAPH_CENTRALITY_H
#define CHD_GRAPH_CENTRALITY_H

#include "base/reporter.h"
#include "graph/edges.h"

/* An edge's length is 1 / weight. It is exact up to 1,000 vertices, and past that estimated from
 * the paths that start at 256 of them; a request to stop only makes it fewer. */
chd_status chd_betweenness(const chd_reporter *reporter, int vertices, const chd_edges *edges,
                           const double *weights, double *betweenness);

/* Greedy merging by modularity (Clauset, Newman and Moore 2004), which draws no random numbers.
 * Communities count from 1, in the order of their first vertices. */
chd_status chd_find_communities(int vertices, const chd_edges *edges, const double *weights,
                                int *communities);

#endif
