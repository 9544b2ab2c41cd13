/* What a score's file provides. To add a score, write its formula in a file of its own and give it
 * a row in scores.c.
 *
 * The costly parts of f are shared by all scores: a log-determinant for continuous variables, and
 * a sum over cells for discrete ones. A formula says what to do with them. Its coefficients are
 * cached, so it may be slow. The cost of the parameters is subtracted elsewhere. */
#ifndef CHD_SCORING_FORMULA_H
#define CHD_SCORING_FORMULA_H

#include "scoring/scorer.h"

/* With A = D R D, where R is a correlation matrix and D holds the spreads:
 *
 *     fit = constant + per_log_determinant · log|R + ridge · I| + per_log_spread · log|D|
 *
 * per_log_spread and the ridge do not depend on k, and per_log_determinant never rises with it. */
typedef struct chd_gaussian_terms {
    double constant, per_log_determinant, per_log_spread, ridge;
} chd_gaussian_terms;

/* fit = constant + per_cell_sum · Σ [ cell(n_i, λ) − empty_cell ], over the occupied cells. */
typedef struct chd_discrete_terms {
    double constant, per_cell_sum;
    double empty_cell; /* the limit of cell(count, λ) at a count of 0 */
} chd_discrete_terms;

/* The means of k continuous variables within the occupied cells of some discrete ones, as
 * deviations in units of the spreads. */
typedef struct chd_cell_means {
    int k;
    size_t occupied;
    const double *counts;
    const double *const *means; /* by variable, then by cell */
} chd_cell_means;

typedef struct chd_formula {
    /* For k ≤ ν variables, with ν degrees of freedom. NULL if the score is for tables only. */
    chd_gaussian_terms (*gaussian)(double n, double degrees_of_freedom, int k);

    /* For a table with a prior count of λ in each cell. */
    chd_discrete_terms (*discrete)(double n, double cells, double lambda);

    /* For a positive count, in which it must be convex. */
    double (*cell)(double count, double lambda);

    /* Optional. Without it the cell means of a mixed set are estimated, each at the price of a
     * degree of freedom. With it they are integrated out: it adds to `within`, the lower triangle
     * of the k × k sums within cells, and returns a further term of the fit. `work` has room for k
     * numbers. */
    double (*cell_effects)(double n, double lambda, const chd_cell_means *cells, double *within,
                           double *work);

    /* Whether `limit_sets` refuses a table with more cells than observations. */
    bool limits_cells;
} chd_formula;

extern const chd_formula chd_likelihood_formula;
extern const chd_formula chd_entropy_formula;
extern const chd_formula chd_bayes_formula;
extern const chd_formula chd_qnml_formula;

/* The cell of the maximised log-likelihood, n_i log n_i, for the formulas built on it. */
double chd_likelihood_cell(double count, double lambda);

struct chd_scorer {
    const chd_statistics *statistics;
    const chd_formula *formula;
    double cost, edge_prior;
    double ess;
    double phi; /* 0 unless Φ is fixed */
    bool jeffreys, limit_sets;
};

/* λ, the prior count in each cell of a table. */
static inline double chd_prior_count(const chd_scorer *scorer, double cells) {
    return scorer->jeffreys ? 0.5 : scorer->ess / cells;
}

#endif
