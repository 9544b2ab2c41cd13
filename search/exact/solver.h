/* The proven optimum of a small problem, as a state that is advanced by counted work.
 *
 * It takes any problem of up to 17 variables, 18 with cliques of at most 3, and 19 with cliques of
 * at most 2. Its table takes 8 · 3^p bytes: 38 MB for 14 variables, 344 MB for 16, and at most
 * 1.1 GB. A step takes about as long as a chain's proposal. */
#ifndef CHD_SEARCH_EXACT_SOLVER_H
#define CHD_SEARCH_EXACT_SOLVER_H

#include "search/search.h"

/* How many steps the problem takes, at once; infinity if it is past the limit. */
double chd_solver_steps(const chd_problem *problem);

/* The size of its table; 0 if the problem is past the limit, or sure to take over `max_steps`. */
double chd_solver_bytes(int variables, int max_clique, double max_steps);

/* Keeps no pointer into the problem. */
typedef struct chd_solver chd_solver;

/* Returns CHD_ERROR_LIMIT for a problem past the limit. */
chd_status chd_solver_new(const chd_problem *problem, chd_solver **solver);
void chd_solver_free(chd_solver *solver);

/* Works until it has finished or taken `steps`, and returns how many it took, which may be some
 * thousands more. The evaluator must hold the largest set that the problem allows. */
uint64_t chd_solver_advance(chd_solver *solver, chd_evaluator *evaluator, uint64_t steps);

bool chd_solver_finished(const chd_solver *solver);

/* The fraction of the work that is done, from 0 to 1. */
double chd_solver_progress(const chd_solver *solver);

/* Once it has finished: the best graph, whose edges the caller clears. Returns CHD_ERROR_GRAPH if
 * no graph is allowed. */
chd_status chd_solver_optimum(const chd_solver *solver, chd_scored_graph *optimum);

#endif
