/* A graph with signed weights, and the centralities that are sums over its edges or paths. */
#ifndef CHD_GRAPH_NETWORK_H
#define CHD_GRAPH_NETWORK_H

#include "base/reporter.h"
#include "graph/edges.h"

/* Owns its edges, which are sorted, and its weights, from −1 to 1. */
typedef struct chd_network {
    int vertices;
    chd_edges edges;
    double *weights;
} chd_network;

void chd_network_clear(chd_network *network);

/* 0 for a pair that is not joined. */
double chd_weight_between(const chd_network *network, chd_edge pair);

typedef enum chd_centrality {
    CHD_STRENGTH,           /* Σ |w| over a vertex's edges */
    CHD_EXPECTED_INFLUENCE, /* Σ w */
    CHD_CLOSENESS,          /* 1 / Σ distance, an edge's length being 1 / |w| */
    CHD_BRIDGE_STRENGTH,    /* the first two, over the edges that leave its community */
    CHD_BRIDGE_EXPECTED_INFLUENCE,
    CHD_CENTRALITY_COUNT
} chd_centrality;

/* As a column is named. */
const char *chd_centrality_name(int centrality);

/* Fills values[centrality · vertices + v]. A vertex whose community is negative is alone in its
 * own. Closeness is within the largest component, and 0 outside it. Past 1,000 vertices it is
 * estimated from the distances to 256 of them, and a request to stop leaves it NaN. */
chd_status chd_measure_centralities(const chd_reporter *reporter, const chd_network *network,
                                    const int *communities, double *values);

#endif
