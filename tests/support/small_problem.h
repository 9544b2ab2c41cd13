/* Random problems small enough for brute force, with dependence too tangled for a greedy guess. */
#ifndef CHD_TESTS_SUPPORT_SMALL_PROBLEM_H
#define CHD_TESTS_SUPPORT_SMALL_PROBLEM_H

#include "base/random.h"
#include "search/search.h"
#include "tests/support/enumerate.h"

enum {
    SMALL_MAX_VARIABLES = 20,
    SMALL_ROWS = 80
};

/* Owns everything it points to. */
typedef struct small_problem {
    int variables;
    unsigned discrete;
    double values[SMALL_MAX_VARIABLES][SMALL_ROWS];
    uint16_t codes[SMALL_MAX_VARIABLES][SMALL_ROWS];
    chd_statistics *statistics;
    chd_scorer *scorer;
    chd_evaluator *evaluator;
    chd_problem problem; /* without constraints, until the test adds some */
} small_problem;

/* The variables in the set `discrete` have two or three levels. Sets are not limited. */
small_problem *small_problem_new(int variables, unsigned discrete, const char *score,
                                 uint64_t seed);
void small_problem_free(small_problem *small);

/* A clique limit of 2 to 4, and a few required and forbidden edges that may leave no graph. */
void small_problem_constrain(small_problem *small, chd_random *random);

/* The scores of all_chordal_graphs, with −∞ for those not allowed. They last until the next call.
 */
const double *small_problem_scores(const small_problem *small, double *best);

/* The score of one graph among those; −∞ if it is not chordal. */
double small_score_among(const double *scores, int vertices, small_graph graph);

/* A standard normal variate. */
double random_normal(chd_random *random);

#endif
