/* n times the posterior mean of the negative entropy: the fit of bec and ebec.
 *
 * Every argument of ψ here is at least 1/2, so GSL has no error to raise. */
#include <gsl/gsl_sf_psi.h>
#include <math.h>

#include "scoring/formula.h"

/* −(n/2) [ k (1 + log π) + log|A| − Σ_{i<k} ψ((ν − i)/2) ] */
static chd_gaussian_terms gaussian(double n, double degrees_of_freedom, int k) {
    double digammas = 0;
    for (int i = 0; i < k; i++) {
        digammas += gsl_sf_psi((degrees_of_freedom - i) / 2);
    }
    return (chd_gaussian_terms){
        .constant = -n / 2 * (k * (1 + log(M_PI)) - digammas),
        .per_log_determinant = -n / 2,
        .per_log_spread = -n,
    };
}

/* α_i ψ(α_i + 1) */
static double cell(double count, double lambda) {
    return (count + lambda) * gsl_sf_psi(count + lambda + 1);
}

/* n Σ (α_i/α) [ ψ(α_i + 1) − ψ(α + 1) ], with α_i = n_i + λ and α = n + Kλ. The constant counts
 * all K cells as empty, and the sum puts right those that are not. */
static chd_discrete_terms discrete(double n, double cells, double lambda) {
    double alpha = n + cells * lambda;
    return (chd_discrete_terms){
        .constant = n * (cells / alpha * cell(0, lambda) - gsl_sf_psi(alpha + 1)),
        .per_cell_sum = n / alpha,
        .empty_cell = cell(0, lambda),
    };
}

const chd_formula chd_entropy_formula = {.gaussian = gaussian, .discrete = discrete, .cell = cell};
