/* Hidden factors beside a Gaussian graph (Chandrasekaran, Parrilo and Willsky 2012):
 *
 *     x = Λ f + ε,    f ~ N(0, I),    ε ~ N(0, K⁻¹),    with K zero off the graph
 *
 * The variables are standardised, so their correlation matrix R is modelled as ΛΛᵀ + K⁻¹, and the
 * graph is fitted to R − ΛΛᵀ, the expected covariance of ε. */
#ifndef CHD_MODEL_FACTORS_FACTORS_H
#define CHD_MODEL_FACTORS_FACTORS_H

#include "base/limits.h"
#include "base/text.h"
#include "graph/edges.h"
#include "scoring/statistics.h"

enum {
    CHD_MAX_FACTORS = 50,
    CHD_MAX_FACTOR_VARIABLES = 4096 /* R is held whole */
};

/* Of a factor that is counted from 0. */
#define CHD_FACTOR_NAME(factor) chd_text_add(CHD_FIXED_TEXT(24), "factor%d", (factor) + 1)

/* Owns its loadings. All zeros is none. */
typedef struct chd_factors {
    int count;
    double *loadings; /* [factor · variables + variable]: the correlation of the two */
} chd_factors;

/* Owns its arrays, and borrows the limits, which may be NULL. */
typedef struct chd_factor_fit {
    int variables;
    double n, degrees_of_freedom, rounding;
    double *correlations, *spreads; /* as chd_statistics has them */
    chd_limits *limits;

    chd_factors factors;
    chd_edges edges;
    double *precision;     /* the diagonal of K, and then its entry for each edge */
    double log_likelihood; /* above that of independent variables; −∞ if the graph has no fit */

    double *directions, *work; /* each with rows as `loadings` has */
} chd_factor_fit;

/* The most that leave fewer parameters than a covariance matrix has (Ledermann 1937), and that the
 * sample can bear. */
int chd_max_factors(int variables, double degrees_of_freedom);

/* The free parameters of the loadings, which any rotation leaves as they are. */
double chd_factor_parameters(int variables, int factors);

/* Copies Gaussian statistics. The caller clears the fit, also on failure. */
chd_status chd_factor_fit_init(chd_factor_fit *fit, const chd_statistics *statistics,
                               int max_factors, chd_limits *limits);
void chd_factor_fit_clear(chd_factor_fit *fit);

/* Forgets the graph and the loadings, and makes ready for so many factors, or for none. */
chd_status chd_restart_factors(chd_factor_fit *fit, int count);

/* Fits K on the sorted edges, and then the loadings and K in turn, at most `rounds` times or until
 * a round gains under `tolerance` nats. O(variables² · factors) and one fit of the graph a round.
 */
chd_status chd_fit_factors(chd_factor_fit *fit, const chd_edges *edges, int rounds,
                           double tolerance);

/* An entry of R − ΛΛᵀ. */
static inline double chd_remaining_covariance(const chd_factor_fit *fit, size_t u, size_t v) {
    size_t p = (size_t)fit->variables;
    double value = fit->correlations[u * p + v];
    for (size_t j = 0; j < (size_t)fit->factors.count; j++) {
        value -= fit->factors.loadings[j * p + u] * fit->factors.loadings[j * p + v];
    }
    return value;
}

/* What the factors add to the log-likelihood of the graph's fit to R − ΛΛᵀ, given that fit's K as
 * `edges` and `precision`. It is negative: the sum is the log-likelihood of the observed variables.
 */
double chd_cost_of_hiding(const chd_factor_fit *fit);

/* Of what remains of the variables, in their own units. The caller frees the statistics. */
chd_status chd_statistics_given_factors(const chd_factor_fit *fit, chd_statistics **statistics);

#endif
