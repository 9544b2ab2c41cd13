/* Which states of the recurrence (see recurrence.h) can lie on the way to a good graph.
 *
 * A chordal graph is a DAG with the same score, and any complete set S can come first in it. So
 * with U(S, R) the best that R can add as a DAG with parents in S ∪ R (Silander and Myllymäki
 * 2006), a graph in which S separates R from the other variables O scores at most
 *
 *     f(S) + U(S, R) + U(S, O). */
#ifndef CHD_SEARCH_EXACT_BOUNDS_H
#define CHD_SEARCH_EXACT_BOUNDS_H

#include "search/exact/subsets.h"

/* Owns its arrays, and borrows `subsets`. */
typedef struct chd_bounds {
    const chd_subsets *subsets;
    float *families;     /* by set T, then by v outside it: the most that parents in T give v */
    double *completions; /* by set T: the most that all other variables add, as a DAG after T */
    double *within;      /* U(S, R) for the latest S, by the rank of R among the sets outside S */
} chd_bounds;

/* Clearing is safe after a failure, and on all zeros. */
chd_status chd_bounds_init(chd_bounds *bounds, const chd_subsets *subsets);
void chd_bounds_clear(chd_bounds *bounds);

/* Once the subsets are filled, the first is called for every set in ascending order, and then the
 * second in descending order. */
void chd_bound_families(chd_bounds *bounds, uint32_t set);
void chd_bound_completion(chd_bounds *bounds, uint32_t set);

/* Fills `within`, with −∞ wherever no DAG could score `min`. Returns how many sets it went through:
 * 0, and fills nothing, if no graph that makes `given` complete could. */
uint32_t chd_bound_sides(chd_bounds *bounds, uint32_t given, double min);

#endif
