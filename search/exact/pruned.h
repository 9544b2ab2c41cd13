/* The recurrence of recurrence.h for problems whose whole table would not fit. It is solved only on
 * the states that bounds.h cannot rule out, given a score that some graph is known to reach. How
 * many those are depends on the data. */
#ifndef CHD_SEARCH_EXACT_PRUNED_H
#define CHD_SEARCH_EXACT_PRUNED_H

#include "search/search.h"

/* The most that it takes, besides 120 bytes for each set of variables. */
#define CHD_PRUNED_BYTES 1e9

/* Keeps no pointer into the problem. */
typedef struct chd_pruned chd_pruned;

/* Returns CHD_ERROR_LIMIT for more than CHD_SUBSETS_MAX_VARIABLES. The caller frees the solver,
 * also on failure. */
chd_status chd_pruned_new(const chd_problem *problem, double reached, chd_pruned **solver);
void chd_pruned_free(chd_pruned *solver);

/* Works until it has finished or taken `steps`, and returns how many it took, which may be some
 * tens of thousands more. */
uint64_t chd_pruned_advance(chd_pruned *solver, chd_evaluator *evaluator, uint64_t steps);

bool chd_pruned_finished(const chd_pruned *solver);

/* Once it has finished: the best graph, whose edges the caller clears. Returns CHD_ERROR_LIMIT if
 * too many states were left, and CHD_ERROR_GRAPH if no graph reaches the score. */
chd_status chd_pruned_optimum(const chd_pruned *solver, chd_scored_graph *optimum);

#endif
