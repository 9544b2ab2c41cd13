/* The fit of a graph that need not be chordal.
 *
 * The likelihood splits at complete separators, so a score is Σ f(prime component) − Σ f(separator)
 * + |E| · edge prior. A complete component has the scorer's own f, which leaves the score of a
 * chordal graph as it is. Any other has its maximised log-likelihood, less what the criterion
 * charges for its parameters in a large sample. */
#ifndef CHD_MODEL_GENERAL_FIT_H
#define CHD_MODEL_GENERAL_FIT_H

#include "base/timer.h"
#include "graph/edges.h"
#include "scoring/scorer.h"

/* Owns its arrays, which follow the sorted edges, and are NULL unless they were asked for. */
typedef struct chd_general_fit {
    double
        score; /* with the graph prior; −∞ if the graph has no fit, and then nothing else is set */
    double log_likelihood, parameters;
    const char *surrogate; /* NULL, or the name of what stands in for the exact likelihood */
    double work;           /* counted, in about nanoseconds, for a search's budget */

    double *supports;            /* what the score would lose without each edge */
    size_t approximate_supports; /* how many of them come from an approximation, and not a refit */
    double *strengths;           /* partial correlations, or their like */

    /* For Gaussian data, the inverse of the fitted correlation matrix: its diagonal, and then its
     * entry for each edge. The strengths bring it too. */
    double *precision;
} chd_general_fit;

typedef struct chd_fit_request {
    const chd_scorer *scorer; /* of a criterion: not `bayes` or `qnml` */
    bool wants_strengths, wants_supports, wants_precision;
    chd_timer *timer; /* NULL, or asked as `worker`; only cancellation stops a fit, not the limit */
    int worker;

    /* NULL, or a similar graph and the precision matrix of its fit, from which to start. */
    const chd_edges *nearby_edges;
    const double *nearby_precision;
} chd_fit_request;

/* Fits sorted edges to any kind of data. Returns CHD_ERROR_CANCELLED if the timer was, and
 * CHD_ERROR_LIMIT for a graph too large to fit. The caller clears the fit, also on failure. */
chd_status chd_fit_general(const chd_fit_request *request, const chd_edges *edges,
                           chd_general_fit *fit);
void chd_general_fit_clear(chd_general_fit *fit);

#endif
