/* The pairs whose state is most in doubt: a graph's weakest edges, and the other pairs that come
 * nearest to being edges. */
#ifndef CHD_SEARCH_GENERAL_CANDIDATES_H
#define CHD_SEARCH_GENERAL_CANDIDATES_H

#include "base/random.h"
#include "search/general/pseudo_likelihood.h"
#include "search/search.h"

/* Appends up to `count` pairs that the constraints leave free: edges of the graph that `pseudo`
 * holds if `are_edges`, and otherwise other pairs. They are those whose flip does best by the
 * pseudo-likelihood, with some noise, so that another call tries others. O(pairs). */
chd_status chd_choose_candidates(chd_pseudo_graph *pseudo, const chd_problem *problem,
                                 bool are_edges, size_t count, chd_random *random,
                                 chd_edges *candidates);

#endif
