/* Chains on a small problem, for testing the parts of a search one by one. */
#ifndef CHD_TESTS_SUPPORT_WALK_H
#define CHD_TESTS_SUPPORT_WALK_H

#include "search/strategies/strategy.h"
#include "tests/support/small_problem.h"

typedef struct walk {
    const small_problem *small; /* borrowed */
    chd_space space;
    chd_cache cache;
    chd_timer timer;
    chd_chain *chains; /* two, each on the required edges */
} walk;

walk *walk_new(const small_problem *small, uint64_t seed);
void walk_free(walk *w);

/* The score of any list of edges, by deleting simplicial vertices one at a time and without the
 * search's code; −∞ if the graph is not chordal or not allowed. */
double plain_score(const small_problem *small, const chd_edges *edges);

/* The same, with the pair u–v flipped. */
double plain_score_flipped(const small_problem *small, const chd_edges *edges, int u, int v);

#endif
