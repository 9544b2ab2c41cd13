/* Each variable's place in a weighted graph, which need not be chordal. */
#ifndef CHD_MODEL_FIT_NODES_H
#define CHD_MODEL_FIT_NODES_H

#include "graph/network.h"
#include "model/fit/setup.h"

typedef struct chd_node {
    int degree;
    double centralities[CHD_CENTRALITY_COUNT];
    double betweenness;    /* an edge's length is 1 / weight */
    int community;         /* from 1, in the order of their first variables */
    double predictability; /* the R² of its neighbours, from 0 to 1 */
} chd_node;

/* Bridges join the set-up's groups of variables, or if it has none the communities found. The
 * caller frees `nodes`, which has one entry for each variable. A request to stop only makes an
 * estimated betweenness rougher. */
chd_status chd_measure_nodes(const chd_reporter *reporter, chd_setup *setup,
                             const chd_network *network, chd_node **nodes);

/* Fills in the communities between which those bridges run. */
void chd_bridged_communities(const chd_setup_settings *settings, const chd_node *nodes, int count,
                             int *communities);

#endif
