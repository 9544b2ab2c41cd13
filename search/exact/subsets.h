/* A small problem as a table over all sets of its variables. A set is a bit mask. */
#ifndef CHD_SEARCH_EXACT_SUBSETS_H
#define CHD_SEARCH_EXACT_SUBSETS_H

#include <math.h>

#include "search/search.h"

enum {
    CHD_SUBSETS_MAX_VARIABLES = 20
};

/* Owns `values`. */
typedef struct chd_subsets {
    int variables, max_clique;
    double edge_prior;
    uint32_t discrete;
    uint32_t required[CHD_SUBSETS_MAX_VARIABLES];  /* each variable's partners */
    uint32_t forbidden[CHD_SUBSETS_MAX_VARIABLES]; /* likewise */

    /* f(set) plus the prior of the edges within it, so that Σ cliques − Σ separators is a graph's
     * whole score; −∞ for a set that no allowed graph makes complete. */
    double *values;
    uint32_t filled; /* the sets below this one have their values */
} chd_subsets;

/* The table is long enough for `min_width` variables too; sets that use the extra ones are −∞.
 * Clearing is safe after a failure. */
chd_status chd_subsets_init(chd_subsets *subsets, const chd_problem *problem, int min_width);
void chd_subsets_clear(chd_subsets *subsets);

static inline bool chd_subsets_are_filled(const chd_subsets *subsets) {
    return subsets->filled >> subsets->variables;
}

/* Gives the next set its value. */
void chd_subsets_fill_next(chd_subsets *subsets, chd_evaluator *evaluator);

/* A graph is admissible when it has a perfect ordering in which no discrete variable has a
 * continuous parent. */
static inline bool chd_may_have_parents(const chd_subsets *subsets, int v, uint32_t parents) {
    return !(subsets->discrete >> v & 1) || !(parents & ~subsets->discrete);
}

/* f(S + v) − f(S), or −∞ if v may not join S. */
static inline double chd_gain_of_joining(const chd_subsets *subsets, uint32_t given, int v) {
    double joined = subsets->values[given | 1U << v];
    return joined > -INFINITY && chd_may_have_parents(subsets, v, given)
               ? joined - subsets->values[given]
               : -INFINITY;
}

#endif
