/* The maximised log-likelihood: the fit of aic, bic and ebic. */
#include <math.h>

#include "scoring/formula.h"

/* −(n/2) [ k (1 + log 2π) + log|A/n| ] */
static chd_gaussian_terms gaussian(double n, double degrees_of_freedom, int k) {
    (void)degrees_of_freedom;
    return (chd_gaussian_terms){
        .constant = -n / 2 * k * (1 + log(2 * M_PI / n)),
        .per_log_determinant = -n / 2,
        .per_log_spread = -n,
    };
}

/* Σ n_i log(n_i / n) = Σ n_i log n_i − n log n */
static chd_discrete_terms discrete(double n, double cells, double lambda) {
    (void)cells;
    (void)lambda;
    return (chd_discrete_terms){.constant = -n * log(n), .per_cell_sum = 1};
}

double chd_likelihood_cell(double count, double lambda) {
    (void)lambda;
    return count * log(count);
}

const chd_formula chd_likelihood_formula = {
    .gaussian = gaussian,
    .discrete = discrete,
    .cell = chd_likelihood_cell,
};
