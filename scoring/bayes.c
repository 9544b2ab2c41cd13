/* The log marginal likelihood, under hyper inverse Wishart and hyper Dirichlet (BDeu) priors. */
#include <math.h>

#include "base/log_gamma.h"
#include "scoring/formula.h"

/* δ, the prior's degrees of freedom: the least whole number that gives a covariance a mean. */
static const double delta = 3;

/* −(νk/2) log π + log Γ_k(b) − log Γ_k(a) + a log|Φ| − b log|Φ + A|, with Φ = diag(A)/ν. In terms
 * of A = D R D, Φ is D (I/ν) D and Φ + A is D (R + I/ν) D. */
static chd_gaussian_terms gaussian(double n, double degrees_of_freedom, int k) {
    (void)n;
    double a = (delta + k - 1) / 2;
    double b = a + degrees_of_freedom / 2;
    double gammas = 0;
    for (int i = 0; i < k; i++) {
        gammas += chd_log_gamma(b - i / 2.0) - chd_log_gamma(a - i / 2.0);
    }
    return (chd_gaussian_terms){
        .constant =
            -degrees_of_freedom * k / 2 * log(M_PI) + gammas - a * k * log(degrees_of_freedom),
        .per_log_determinant = -b,
        .per_log_spread = -degrees_of_freedom,
        .ridge = 1 / degrees_of_freedom,
    };
}

/* log Γ(Kλ) − log Γ(n + Kλ) + Σ [ log Γ(n_i + λ) − log Γ(λ) ] */
static chd_discrete_terms discrete(double n, double cells, double lambda) {
    return (chd_discrete_terms){
        .constant = chd_log_gamma(cells * lambda) - chd_log_gamma(n + cells * lambda),
        .per_cell_sum = 1,
        .empty_cell = chd_log_gamma(lambda),
    };
}

static double cell(double count, double lambda) {
    return chd_log_gamma(count + lambda);
}

/* Cell effects are N(0, Σ/λ) about a flat grand mean. With w_i = n_i λ / (n_i + λ) and m the mean
 * of the x̄_i under those weights, A gains Σ w_i (x̄_i − m)(x̄_i − m)ᵀ and the fit gains
 *
 *     −(k/2) [ Σ log(1 + n_i/λ) + log(Σ w_i / n) ] */
static double cell_effects(double n, double lambda, const chd_cell_means *cells, double *within,
                           double *grand_mean) {
    size_t k = (size_t)cells->k;
    double total = 0;
    double logarithms = 0;
    for (size_t u = 0; u < k; u++) {
        grand_mean[u] = 0;
    }
    for (size_t i = 0; i < cells->occupied; i++) {
        double weight = cells->counts[i] * lambda / (cells->counts[i] + lambda);
        total += weight;
        logarithms += log1p(cells->counts[i] / lambda);
        for (size_t u = 0; u < k; u++) {
            grand_mean[u] += weight * cells->means[u][i];
        }
    }
    for (size_t u = 0; u < k; u++) {
        grand_mean[u] /= total;
    }
    for (size_t i = 0; i < cells->occupied; i++) {
        double weight = cells->counts[i] * lambda / (cells->counts[i] + lambda);
        for (size_t u = 0; u < k; u++) {
            double effect = weight * (cells->means[u][i] - grand_mean[u]);
            for (size_t v = 0; v <= u; v++) {
                within[u * k + v] += effect * (cells->means[v][i] - grand_mean[v]);
            }
        }
    }
    return -cells->k / 2.0 * (logarithms + log(total / n));
}

const chd_formula chd_bayes_formula = {
    .gaussian = gaussian,
    .discrete = discrete,
    .cell = cell,
    .cell_effects = cell_effects,
};
