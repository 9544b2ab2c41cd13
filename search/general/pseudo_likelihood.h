/* A graph with its pseudo-likelihood score: half the sum of the nodewise criterion, and the graph
 * prior. It is one thread's, and chains take turns on it. */
#ifndef CHD_SEARCH_GENERAL_PSEUDO_LIKELIHOOD_H
#define CHD_SEARCH_GENERAL_PSEUDO_LIKELIHOOD_H

#include "graph/plain.h"
#include "scoring/nodewise/nodewise.h"

enum {
    CHD_SEEN_SLOTS = 1 << 16
};

/* Owns its arrays and the nodewise score, but borrows `seen`. */
typedef struct chd_pseudo_graph {
    chd_plain_graph graph;
    chd_nodewise *nodewise;
    double edge_prior;
    double *terms; /* of each vertex when last assigned. One with −∞ has too many neighbours for a
                      regression, as a hub may, and its edges must be left alone. */

    /* NULL, or a chain's tags of the gains that it has asked for. Each new one adds its cost to
     * `steps`. A thread's own memory of scores could not do that, as it depends on the other
     * chains. */
    uint16_t *seen;
    double steps;
    char apart[64]; /* in an array, keeps each thread's off the next one's line of memory */
} chd_pseudo_graph;

/* Takes the edge to `out` from the vertex, and joins it to `in`. Either may be CHD_NO_NEIGHBOUR. */
typedef struct chd_rewiring {
    int vertex, out, in;
} chd_rewiring;

/* Clearing is safe after a failure, and on all zeros. */
chd_status chd_pseudo_init(chd_pseudo_graph *pseudo, const chd_scorer *scorer);
void chd_pseudo_clear(chd_pseudo_graph *pseudo);

chd_status chd_pseudo_assign(chd_pseudo_graph *pseudo, const chd_edges *edges);

/* What the move adds to the score, or −∞ if it is refused or most unlikely to reach `threshold`. */
double chd_pseudo_gain(chd_pseudo_graph *pseudo, chd_rewiring move, double threshold);
chd_status chd_pseudo_move(chd_pseudo_graph *pseudo, chd_rewiring move);

/* In nats, for each edge that one graph drops from another, and for each that it adds. */
typedef struct chd_flip_costs {
    double dropped, added;
} chd_flip_costs;

/* The pairs on which two sorted graphs differ fall into connected components, which add to the
 * score independently. Makes `best` follow `other` wherever that gains more than it costs, and
 * leaves `pseudo` on `other`. */
chd_status chd_pseudo_recombine(chd_pseudo_graph *pseudo, const chd_edges *other,
                                chd_flip_costs costs, chd_edges *best);

#endif
