/* The distribution over all graphs, chordal or not, that is proportional to a power of
 * the pseudo-likelihood times a prior. A graph's score here is the log of that product, less that
 * of the empty graph. */
#ifndef CHD_SEARCH_POSTERIOR_POSTERIOR_H
#define CHD_SEARCH_POSTERIOR_POSTERIOR_H

#include "search/posterior/target.h"
#include "search/sample/sample.h"

enum {
    CHD_DEFAULT_POSTERIOR_CHAINS = 8
};

/* Both ignore the plan's limit on cliques, and return CHD_ERROR_GRAPH if the required edges have no
 * score. The caller clears the distribution, also on failure. */

/* By enumeration, for at most CHD_ENUMERATION_MAX_VARIABLES; with more, CHD_ERROR_LIMIT. */
chd_status chd_posterior_exactly(const chd_sampling_plan *plan, chd_target_settings settings,
                                 chd_distribution *distribution);

/* By Markov chains. However soon they are stopped, there is a draw from each. */
chd_status chd_posterior_by_chains(const chd_sampling_plan *plan, chd_target_settings settings,
                                   chd_distribution *distribution);

#endif
