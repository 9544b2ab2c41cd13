#include "scoring/continuous.h"

#include <math.h>
#include <stdlib.h>

#include "scoring/sample.h"

chd_status chd_continuous_init(chd_continuous *continuous, const chd_scorer *scorer,
                               int largest_set) {
    const chd_statistics *statistics = scorer->statistics;
    int available = 0;
    for (int v = 0; v < statistics->count; v++) {
        available += statistics->variables[v].levels == 0;
    }
    /* More than ν variables are singular, and are never factorised. */
    size_t k = (size_t)fmax(2, fmin(fmin(largest_set, available), statistics->degrees_of_freedom));
    continuous->scorer = scorer;
    continuous->terms = calloc(k + 1, sizeof *continuous->terms);
    continuous->work = malloc(k * k * sizeof *continuous->work);
    if (!continuous->terms || !continuous->work ||
        chd_panel_init(&continuous->panel, statistics, true) != CHD_OK ||
        chd_correlations_init(&continuous->correlations, &statistics->products, k) != CHD_OK) {
        return CHD_ERROR_MEMORY;
    }
    if (statistics->kind != CHD_MIXED && scorer->phi == 0) {
        return CHD_OK;
    }
    continuous->within = malloc(k * k * sizeof *continuous->within);
    continuous->identity = malloc(k * sizeof *continuous->identity);
    if (!continuous->within || !continuous->identity) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t i = 0; i < k; i++) {
        continuous->identity[i] = (uint16_t)i;
    }
    return CHD_OK;
}

void chd_continuous_release(chd_continuous *continuous) {
    chd_correlations_release(&continuous->correlations);
    chd_panel_release(&continuous->panel);
    chd_inverses_release(&continuous->inverses);
    free(continuous->terms);
    free(continuous->work);
    free(continuous->within);
    free(continuous->identity);
}

static const chd_gaussian_terms *scorer_terms(chd_continuous *continuous, int k) {
    chd_gaussian_terms *terms = &continuous->terms[k];
    if (terms->per_log_determinant == 0) {
        const chd_statistics *statistics = continuous->scorer->statistics;
        *terms =
            continuous->scorer->formula->gaussian(statistics->n, statistics->degrees_of_freedom, k);
    }
    return terms;
}

static double apply(const chd_gaussian_terms *terms, double log_determinant,
                    const chd_cross_products *products, const uint16_t *set, int k) {
    double log_spreads = 0;
    for (int i = 0; i < k; i++) {
        log_spreads += products->moments[set[i]].log_spread;
    }
    return terms->constant + terms->per_log_spread * log_spreads +
           terms->per_log_determinant * log_determinant;
}

static bool leaves_only_rounding(chd_continuous *continuous, const chd_block *block) {
    double fraction = continuous->scorer->statistics->rounding_proportion;
    return fraction > CHD_MIN_RESIDUAL && !chd_leaves_variance(block, fraction, continuous->work);
}

/* The terms of `bayes` hold a log|Φ| − b log|Φ + A| for Φ = D (I/ν) D. With Φ = φ I in its place,
 * Φ + A is D (R + φ D⁻²) D. */
static double fit_with_fixed_phi(chd_continuous *continuous, const chd_gaussian_terms *terms,
                                 const uint16_t *set, int k) {
    const chd_statistics *statistics = continuous->scorer->statistics;
    double phi = continuous->scorer->phi, log_spreads = 0;
    chd_within_cells(continuous, set, &(chd_cell_means){.k = k}, continuous->within);
    for (int i = 0; i < k; i++) {
        double log_spread = statistics->products.moments[set[i]].log_spread;
        continuous->within[i * k + i] += phi * exp(-2 * log_spread);
        log_spreads += log_spread;
    }
    chd_block block = {continuous->within, (size_t)k, continuous->identity, k};
    double b = -terms->per_log_determinant, a = b - statistics->degrees_of_freedom / 2;
    return terms->constant + a * k * log(statistics->degrees_of_freedom * phi) -
           b * (chd_unchecked_log_determinant(&block, 0, continuous->work) + 2 * log_spreads);
}

double chd_gaussian_fit(chd_continuous *continuous, const chd_formula *formula, const uint16_t *set,
                        int k) {
    const chd_statistics *statistics = continuous->scorer->statistics;
    if (k > statistics->degrees_of_freedom) {
        return -INFINITY;
    }
    chd_block block = chd_correlation_block(&continuous->correlations, set, k);
    chd_gaussian_terms terms =
        formula == continuous->scorer->formula
            ? *scorer_terms(continuous, k)
            : formula->gaussian(statistics->n, statistics->degrees_of_freedom, k);
    double log_determinant = chd_log_determinant(&block, terms.ridge, continuous->work);
    if (isinf(log_determinant) || leaves_only_rounding(continuous, &block)) {
        return -INFINITY;
    }
    return continuous->scorer->phi > 0 && formula == continuous->scorer->formula
               ? fit_with_fixed_phi(continuous, &terms, set, k)
               : apply(&terms, log_determinant, &statistics->products, set, k);
}

/* An inverse loses about as many digits as its matrix's least eigenvalue has leading zeros. */
static const double min_updated_eigenvalue = 1e-6;

double chd_nearby_fit(chd_continuous *continuous, const chd_nearby_set *set, int k) {
    const chd_statistics *statistics = continuous->scorer->statistics;
    if (k > statistics->degrees_of_freedom) {
        return NAN;
    }
    const chd_gaussian_terms *terms = scorer_terms(continuous, k);
    double min_eigenvalue = min_updated_eigenvalue + statistics->rounding_proportion;
    double log_determinant = 0, log_spreads = 0;
    return chd_update_determinant(&continuous->inverses, &continuous->correlations, set,
                                  terms->ridge, min_eigenvalue, &log_determinant, &log_spreads)
               ? terms->constant + terms->per_log_spread * log_spreads +
                     terms->per_log_determinant * log_determinant
               : NAN;
}

/* With d = 1 + ridge, and D_u and D_v the determinants of the pairs with the hub, that of all three
 * is D_u D_v (1 − ρ²) / d. The coefficient of a log-determinant never rises with k. */
double chd_critical_partial(chd_continuous *continuous, double with_u, double min_residual,
                            double min, double *ridge) {
    chd_gaussian_terms one = *scorer_terms(continuous, 1), two = *scorer_terms(continuous, 2),
                       three = *scorer_terms(continuous, 3);
    double d = 1 + three.ridge;
    double rest = three.constant + one.constant - 2 * two.constant +
                  (one.per_log_determinant - three.per_log_determinant) * log(d) +
                  (three.per_log_determinant - two.per_log_determinant) *
                      log((d * d - with_u * with_u) * (d * d - 1 + min_residual));
    *ridge = three.ridge;
    return -expm1((min - rest) / three.per_log_determinant);
}

/* The sums within cells are the whole sums less those between cells: R − Σ n_i x̄_i x̄_iᵀ. */
void chd_within_cells(chd_continuous *continuous, const uint16_t *set, const chd_cell_means *cells,
                      double *within) {
    size_t k = (size_t)cells->k;
    for (size_t u = 0; u < k; u++) {
        for (size_t v = 0; v <= u; v++) {
            double between = 0;
            for (size_t i = 0; i < cells->occupied; i++) {
                between += cells->counts[i] * cells->means[u][i] * cells->means[v][i];
            }
            within[u * k + v] = within[v * k + u] =
                chd_pair_correlation(&continuous->correlations, set[u], set[v]) - between;
        }
    }
}

double chd_conditional_fit(chd_continuous *continuous, const chd_formula *formula,
                           const uint16_t *set, const chd_cell_means *cells, double lambda) {
    const chd_statistics *statistics = continuous->scorer->statistics;
    int k = cells->k;
    double degrees_of_freedom = statistics->n - (double)cells->occupied;
    if (k > degrees_of_freedom) {
        return -INFINITY;
    }
    chd_within_cells(continuous, set, cells, continuous->within);
    chd_block block = {continuous->within, (size_t)k, continuous->identity, k};
    double log_determinant = chd_log_determinant(&block, 0, continuous->work);
    if (isinf(log_determinant) || leaves_only_rounding(continuous, &block)) {
        return -INFINITY;
    }
    double effects = 0;
    if (formula->cell_effects) {
        effects = formula->cell_effects(statistics->n, lambda, cells, continuous->within,
                                        continuous->work);
        degrees_of_freedom = statistics->degrees_of_freedom;
    }
    chd_gaussian_terms terms = formula->gaussian(statistics->n, degrees_of_freedom, k);
    if (formula->cell_effects || terms.ridge > 0) {
        log_determinant = chd_unchecked_log_determinant(&block, terms.ridge, continuous->work);
    }
    return apply(&terms, log_determinant, &statistics->products, set, k) + effects;
}

/* The spreads cancel, and a pair's determinant is (1 + ridge)² − ρ². */
void chd_gaussian_pair_fits(chd_continuous *continuous, int u, double *gains) {
    const chd_statistics *statistics = continuous->scorer->statistics;
    const chd_cross_products *products = &statistics->products;
    bool possible = statistics->degrees_of_freedom >= 2 && products->moments[u].spread > 0;
    chd_gaussian_terms one = possible ? *scorer_terms(continuous, 1) : (chd_gaussian_terms){0};
    chd_gaussian_terms two = possible ? *scorer_terms(continuous, 2) : (chd_gaussian_terms){0};
    double constant =
        two.constant - 2 * (one.constant + one.per_log_determinant * log1p(one.ridge));
    double min_residual = fmax(CHD_MIN_RESIDUAL, statistics->rounding_proportion);
    double diagonal = (1 + two.ridge) * (1 + two.ridge);
    const double *row = chd_panel_row(&continuous->panel, u);
    for (int v = u + 1; v < statistics->count; v++) {
        double rho = row[v];
        bool regular = possible && products->moments[v].spread > 0 && 1 - rho * rho >= min_residual;
        gains[v] =
            regular ? constant + two.per_log_determinant * log(diagonal - rho * rho) : -INFINITY;
    }
}

/* With P the inverse of the set's matrix M, leaving out u multiplies |M| by P_uu, and leaving out
 * u and v multiplies it by P_uu P_vv − P_uv². The spreads cancel. */
void chd_gaussian_clique_fits(chd_continuous *continuous, const uint16_t *set, int k,
                              double *gains) {
    chd_gaussian_terms whole = *scorer_terms(continuous, k);
    chd_gaussian_terms less_one = *scorer_terms(continuous, k - 1);
    chd_gaussian_terms less_two =
        k > 2 ? *scorer_terms(continuous, k - 2) : (chd_gaussian_terms){0};
    chd_block block = chd_correlation_block(&continuous->correlations, set, k);
    double *inverse = continuous->work;
    double log_determinant = chd_ridged_inverse(&block, whole.ridge, inverse);
    double constant = whole.constant + less_two.constant - 2 * less_one.constant +
                      log_determinant * (whole.per_log_determinant + less_two.per_log_determinant -
                                         2 * less_one.per_log_determinant);
    size_t size = (size_t)k;
    for (size_t u = 0; u < size; u++) {
        for (size_t v = u + 1; v < size; v++) {
            double diagonals = inverse[u * size + u] * inverse[v * size + v];
            double off = inverse[u * size + v];
            gains[u * size + v] = constant - less_one.per_log_determinant * log(diagonals) +
                                  less_two.per_log_determinant * log(diagonals - off * off);
        }
    }
}
