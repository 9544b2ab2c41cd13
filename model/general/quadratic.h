/* The quadratic model of a Gaussian log-likelihood about its maximum on a graph, as a function of
 * which of some pairs are edges. All other parameters are estimated afresh for each choice.
 *
 * That is subset regression, with the Fisher information for cross products. The matrix is kept
 * swept on the present edges (Goodnight 1979), so that it holds the Wald statistic of every edge
 * and the score statistic of every other pair. */
#ifndef CHD_MODEL_GENERAL_QUADRATIC_H
#define CHD_MODEL_GENERAL_QUADRATIC_H

#include "base/timer.h"
#include "graph/edges.h"
#include "scoring/statistics.h"

/* Owns its arrays. A sweep is a change of rank one, which is kept and not applied: off the
 * diagonal, the present matrix is `matrix` − Σ sweeps[t] sweeps[t]ᵀ / pivots[t]. */
typedef struct chd_quadratic {
    int size; /* the number of pairs */
    double *matrix;
    double *diagonal; /* negative for an edge */
    double *slopes;   /* an edge's entry of the precision matrix; another pair's gradient */
    int sweep_count, max_sweeps;
    double *sweeps, *pivots, *weights;
} chd_quadratic;

/* Room for up to `size` pairs. Clearing is safe after a failure, and on all zeros. */
chd_status chd_quadratic_init(chd_quadratic *model, int size, int max_sweeps);
void chd_quadratic_clear(chd_quadratic *model);

/* Everything is borrowed. */
typedef struct chd_expansion {
    const chd_statistics *statistics;
    const chd_edges *edges;  /* sorted, and few enough for CHD_MAX_INFORMATION */
    const double *precision; /* as in chd_general_fit */
    const chd_edge *pairs;   /* some of the edges, and then some other pairs */
    int present, absent;     /* how many of each */
    chd_timer *timer;
} chd_expansion;

/* Returns CHD_ERROR_LIMIT if rounding has made the information singular, and CHD_ERROR_CANCELLED if
 * the timer forbids going on. */
chd_status chd_quadratic_expand(chd_quadratic *model, const chd_expansion *expansion);

/* Of that call, in about nanoseconds. */
double chd_expansion_work(int variables, size_t edges, int present, int absent);

/* Makes `part` the model of some of the pairs of `whole`, with the others left as they are.
 * `scratch` has room for 2 · count · whole->max_sweeps numbers. */
void chd_quadratic_restrict(const chd_quadratic *whole, const int *pairs, int count,
                            double *scratch, chd_quadratic *part);

/* What flipping a pair adds to the log-likelihood of one observation. */
static inline double chd_quadratic_gain(const chd_quadratic *model, int pair) {
    return model->slopes[pair] * model->slopes[pair] / (2 * model->diagonal[pair]);
}

/* Needs room for one more sweep. O(size · sweeps so far). */
void chd_quadratic_flip(chd_quadratic *model, int pair);

#endif
