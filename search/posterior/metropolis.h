/* One Metropolis–Hastings chain over all graphs. */
#ifndef CHD_SEARCH_POSTERIOR_METROPOLIS_H
#define CHD_SEARCH_POSTERIOR_METROPOLIS_H

#include "graph/plain.h"
#include "search/posterior/target.h"
#include "search/posterior/urn.h"

/* Owns its graph, and borrows the rest. */
typedef struct chd_general_chain {
    const chd_target *target;
    const chd_urn *urn;
    chd_nodewise *nodewise; /* of the thread that moves it */
    chd_plain_graph graph;
    chd_random random;
    double score;
    uint64_t steps, accepted;
    chd_status status; /* the first failure */
} chd_general_chain;

/* Fits a thread's regressions to the chain's graph, and sums its score afresh. That is −∞ if the
 * required edges have no score. */
void chd_general_chain_enter(chd_general_chain *chain, chd_nodewise *nodewise);

/* Makes so many proposals, with the nodewise terms multiplied by `coldness`. */
void chd_general_chain_run(chd_general_chain *chain, double coldness, uint64_t steps);

#endif
