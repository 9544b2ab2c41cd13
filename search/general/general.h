/* The second stage of a search, which frees the best decomposable graph from chordality. */
#ifndef CHD_SEARCH_GENERAL_GENERAL_H
#define CHD_SEARCH_GENERAL_GENERAL_H

#include "model/general/fit.h"
#include "search/search.h"

/* Everything is borrowed. */
typedef struct chd_general_plan {
    const chd_problem *problem;
    const chd_edges *decomposable; /* sorted; it may lack required edges, which it then gains */
    const chd_edges *stated;       /* NULL, or another start, sorted, with no forbidden edge */
    chd_run_settings run;          /* with neither budget, counted work that suits the problem */
    bool favours_chordal;          /* the result is chosen with the bonus of near_chordal.h */
} chd_general_plan;

/* Owns its edges and fit. */
typedef struct chd_general_outcome {
    chd_edges edges;     /* sorted; the decomposable graph unless another is better */
    chd_general_fit fit; /* of those, with a Gaussian graph's precision matrix */

    /* On the scale of fit.score, which may be a surrogate; −∞ if it lacks a required edge. */
    double decomposable_score;
    double score_forgone; /* how much more a graph scored that lost for its smaller bonus */
    bool is_out_of_reach; /* the annealed graph was given up, since it could not be fitted */
    uint64_t steps;
    double seconds, seconds_to_best; /* the second is 0 if the start was never beaten */
    chd_ending ending;
} chd_general_outcome;

/* Anneals the pseudo-likelihood, and then polishes on the exact score. Cancelling is an ending, not
 * a failure. The caller clears the outcome, also on failure. */
chd_status chd_search_general(const chd_general_plan *plan, chd_general_outcome *outcome);
void chd_general_outcome_clear(chd_general_outcome *outcome);

/* The density of the graph that a short search finds with that density as its prior, to three
 * digits. Of the budgets only `seconds` applies; if that or the caller stops the search, the
 * probability is NaN. `ending` says which. */
chd_status chd_learn_edge_probability(const chd_problem *problem, const chd_run_settings *run,
                                      double *probability, chd_ending *ending);

/* About the most memory that the stage takes, beside caches. */
double chd_general_search_bytes(int variables, bool is_gaussian, int threads);

#endif
