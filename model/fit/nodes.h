/* Each variable's place in a weighted graph, which need not be chordal. */
#ifndef CHD_MODEL_FIT_NODES_H
#define CHD_MODEL_FIT_NODES_H

#include "model/fit/setup.h"

typedef struct chd_node {
    int degree;
    double strength;       /* the sum of its edges' weights */
    double betweenness;    /* an edge's length is 1 / weight */
    int community;         /* from 1, in the order of their first variables */
    double predictability; /* the R² of its neighbours, from 0 to 1 */
} chd_node;

/* `weights` has one number from 0 to 1 for each edge. The caller frees `nodes`, which has one entry
 * for each variable. A request to stop only makes an estimated betweenness rougher. */
chd_status chd_measure_nodes(const chd_reporter *reporter, chd_setup *setup, const chd_edges *edges,
                             const double *weights, chd_node **nodes);

#endif
