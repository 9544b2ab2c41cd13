/* The score of a regression: the Gaussian f of k responses on their residual sums A, after q
 * columns that include the intercept, with ν = n − q and kq more parameters. */
#ifndef CHD_SCORING_REGRESSION_H
#define CHD_SCORING_REGRESSION_H

#include "scoring/scorer.h"

/* score = constant + per_log_determinant · log|A|, with A on the scale of
 * chd_statistics_correlation. */
typedef struct chd_regression_terms {
    double constant; /* −∞ if ν < k */
    double per_log_determinant;
} chd_regression_terms;

/* The responses are the last k variables of the scorer's statistics. The score must not be a
 * posterior, which a flat prior on the coefficients leaves undefined, nor one for tables alone. */
chd_regression_terms chd_regression_terms_of(const chd_scorer *scorer, int k, int q);

/* The largest q that leaves room for a set of k variables: k + q ≤ max(3, n/2). */
int chd_max_regression_columns(double n, int k);

#endif
