/* Simulated annealing of the pseudo-likelihood over all graphs, for any kind of data. */
#ifndef CHD_SEARCH_GENERAL_ANNEAL_H
#define CHD_SEARCH_GENERAL_ANNEAL_H

#include "search/search.h"

/* Everything is borrowed. */
typedef struct chd_annealing {
    const chd_problem *problem; /* its limit on cliques does not apply */
    const chd_edges *start;     /* sorted, and within the constraints */
    chd_run_settings run;       /* with a budget; a count of no chains leaves the choice here */

    /* Instead of the scorer's graph prior, take after each round the density of the graph so far as
     * the probability of an edge. */
    bool learns_density;
} chd_annealing;

/* Owns its edges. */
typedef struct chd_annealed {
    chd_edges edges; /* sorted; no worse than the start */
    uint64_t steps;
    double seconds;
    chd_ending ending;
} chd_annealed;

/* Its snapshots give `start` as their graphs, since a later release goes on from chordal ones. The
 * caller clears the edges, also on failure. */
chd_status chd_anneal_general(const chd_annealing *annealing, chd_annealed *annealed);

/* The probability of an edge that a graph with so many suggests: about its density among the pairs
 * that are free, and at most a half. */
double chd_edge_density(const chd_problem *problem, double edges);

#endif
