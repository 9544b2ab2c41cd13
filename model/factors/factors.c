/* Given K, the best loadings come from the leading eigenvectors of R K. With R K x = θ x and
 * xᵀK x = 1, a column of Λ is x √(θ − 1), and it gains (n/2)(θ − 1 − log θ). The vectors are found
 * by orthogonal iteration, which goes on from one round to the next. */
#include "model/factors/factors.h"

#include <stdlib.h>
#include <string.h>

#include "base/linalg/dense.h"
#include "base/random.h"
#include "model/general/selection.h"
#include "scoring/determinant.h"
#include "scoring/sample.h"

enum {
    POWER_STEPS = 8 /* in a round; they cost far less than its fit of the graph */
};

/* A fit counts as converged only if tr(R K) is within 0.01 of p, which this tolerance over p
 * ensures. */
static const double coarsest = 1e-6;

int chd_max_factors(int variables, double degrees_of_freedom) {
    double bound = floor(variables + 0.5 - sqrt(2.0 * variables + 0.25));
    return (int)fmax(0, fmin(fmin(bound, degrees_of_freedom / 4), CHD_MAX_FACTORS));
}

double chd_factor_parameters(int variables, int factors) {
    return (double)variables * factors - factors * (factors - 1) / 2.0;
}

chd_status chd_factor_fit_init(chd_factor_fit *fit, const chd_statistics *statistics,
                               int max_factors, chd_limits *limits) {
    size_t p = (size_t)chd_statistics_variables(statistics), room = p * max_factors + 1;
    *fit = (chd_factor_fit){.variables = (int)p,
                            .n = chd_statistics_n(statistics),
                            .degrees_of_freedom = chd_statistics_degrees_of_freedom(statistics),
                            .rounding = statistics->rounding_proportion,
                            .correlations = calloc(p * p, sizeof(double)),
                            .spreads = calloc(p, sizeof(double)),
                            .limits = limits,
                            .factors.loadings = calloc(room, sizeof(double)),
                            .directions = calloc(room, sizeof(double)),
                            .work = calloc(2 * room, sizeof(double))};
    if (!fit->correlations || !fit->spreads || !fit->factors.loadings || !fit->directions ||
        !fit->work) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t u = 0; u < p; u++) {
        fit->spreads[u] = chd_statistics_spread(statistics, (int)u);
        for (size_t v = 0; v <= u; v++) {
            fit->correlations[u * p + v] = fit->correlations[v * p + u] =
                chd_statistics_correlation(statistics, (int)u, (int)v);
        }
    }
    return chd_reserve_blas();
}

void chd_factor_fit_clear(chd_factor_fit *fit) {
    free(fit->correlations);
    free(fit->spreads);
    free(fit->factors.loadings);
    free(fit->precision);
    free(fit->directions);
    free(fit->work);
    chd_edges_clear(&fit->edges);
    *fit = (chd_factor_fit){0};
}

chd_status chd_restart_factors(chd_factor_fit *fit, int count) {
    size_t p = (size_t)fit->variables;
    free(fit->precision);
    if (!(fit->precision = malloc(p * sizeof *fit->precision))) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t v = 0; v < p; v++) {
        fit->precision[v] = 1;
    }
    chd_random random = chd_random_stream(0, 0); /* any start in general position serves */
    for (size_t i = 0; i < p * count; i++) {
        fit->directions[i] = chd_random_unit(&random) - 0.5;
        fit->factors.loadings[i] = 0;
    }
    fit->factors.count = count;
    fit->edges.count = 0;
    return CHD_OK;
}

static void times_precision(const chd_factor_fit *fit, const double *x, double *product) {
    for (int v = 0; v < fit->variables; v++) {
        product[v] = fit->precision[v] * x[v];
    }
    for (size_t e = 0; e < fit->edges.count; e++) {
        chd_edge edge = fit->edges.items[e];
        product[edge.u] += fit->precision[fit->variables + e] * x[edge.v];
        product[edge.v] += fit->precision[fit->variables + e] * x[edge.u];
    }
}

static void times_correlations(const chd_factor_fit *fit, const double *rows, double *products) {
    int p = fit->variables;
    chd_multiply_transposed(fit->factors.count, p, p, rows, fit->correlations, products, p);
}

static void add_multiple(int p, double *x, double multiple, const double *y) {
    for (int v = 0; v < p; v++) {
        x[v] += multiple * y[v];
    }
}

static void scale(int p, double *x, double multiple) {
    for (int v = 0; v < p; v++) {
        x[v] *= multiple;
    }
}

/* Gram and Schmidt's method in the inner product of K. It leaves K x in `weighted`. */
static void orthonormalise(chd_factor_fit *fit, double *weighted) {
    int p = fit->variables;
    for (size_t j = 0; j < (size_t)fit->factors.count; j++) {
        double *x = fit->directions + j * p, *y = weighted + j * p;
        for (size_t i = 0; i < j; i++) {
            add_multiple(p, x, -chd_dot(p, x, weighted + i * p), fit->directions + i * p);
        }
        times_precision(fit, x, y);
        double square = chd_dot(p, x, y);
        scale(p, x, square > 0 ? 1 / sqrt(square) : 0);
        scale(p, y, square > 0 ? 1 / sqrt(square) : 0);
    }
}

/* The vectors may be short of converging, so the loadings come from one step of EM, which always
 * leaves R − ΛΛᵀ positive. A factor's regression on the variables is b = K x √(θ − 1)/θ, with
 * residual variance 1/θ. So E[x f] = R b, and E[f fᵀ] = diag(1/θ) + bᵀR b is then whitened. */
static void update_loadings(chd_factor_fit *fit) {
    int p = fit->variables, k = fit->factors.count;
    double *slopes = fit->work, *loadings = fit->factors.loadings;
    for (int step = 0; step < POWER_STEPS; step++) {
        orthonormalise(fit, slopes);
        times_correlations(fit, slopes, fit->directions);
    }
    memcpy(loadings, fit->directions, (size_t)p * k * sizeof *loadings);
    double moments[CHD_MAX_FACTORS * CHD_MAX_FACTORS];
    for (size_t j = 0; j < (size_t)k; j++) {
        double *b = slopes + j * p, *loading = loadings + j * p, sum = 0;
        double theta = fmax(1 + 1e-6, chd_dot(p, b, loading));
        for (int v = 0; v < p; v++) {
            sum += loading[v];
        }
        scale(p, b, copysign(sqrt(theta - 1) / theta, sum));
        scale(p, loading, copysign(sqrt(theta - 1) / theta, sum));
        for (size_t i = 0; i <= j; i++) {
            moments[i * k + j] = chd_dot(p, slopes + i * p, loading) + (i == j ? 1 / theta : 0);
        }
    }
    chd_cholesky(k, moments);
    for (size_t j = 0; j < (size_t)k; j++) {
        for (size_t i = 0; i < j; i++) {
            add_multiple(p, loadings + j * p, -moments[i * k + j], loadings + i * p);
        }
        scale(p, loadings + j * p, 1 / moments[j * k + j]);
    }
}

/* With M = ΛᵀKΛ, it is −(n/2) [ log|I + M| + tr M − tr((I + M)⁻¹ ΛᵀK R KΛ) ]. */
double chd_cost_of_hiding(const chd_factor_fit *fit) {
    int p = fit->variables, k = fit->factors.count;
    if (k == 0) {
        return 0;
    }
    const double *loadings = fit->factors.loadings;
    double *weighted = fit->work, *products = weighted + (size_t)p * k, sum = -k;
    double inner[CHD_MAX_FACTORS * CHD_MAX_FACTORS], outer[CHD_MAX_FACTORS * CHD_MAX_FACTORS];
    for (size_t j = 0; j < (size_t)k; j++) {
        times_precision(fit, loadings + j * p, weighted + j * p);
    }
    times_correlations(fit, weighted, products);
    chd_multiply_transposed(k, k, p, loadings, weighted, inner, k);
    chd_multiply_transposed(k, k, p, weighted, products, outer, k);
    for (int j = 0; j < k; j++) {
        sum += ++inner[j * k + j];
    }
    chd_cholesky(k, inner);
    chd_cholesky_solve(k, inner, k, outer);
    for (int j = 0; j < k; j++) {
        sum += 2 * log(inner[j * k + j]) - outer[j * k + j];
    }
    return -fit->n / 2 * sum;
}

/* K keeps the entries that it can. Any other goes to the diagonal at both its ends, which leaves
 * the matrix positive definite, and so a start. */
static chd_status take_graph(chd_factor_fit *fit, const chd_edges *edges) {
    size_t p = (size_t)fit->variables;
    double *precision = calloc(p + edges->count, sizeof *precision);
    if (!precision) {
        return CHD_ERROR_MEMORY;
    }
    memcpy(precision, fit->precision, p * sizeof *precision);
    for (size_t e = 0; e < fit->edges.count; e++) {
        chd_edge edge = fit->edges.items[e];
        ptrdiff_t place = chd_edges_find(edges, edge.u, edge.v);
        if (place >= 0) {
            precision[p + place] = fit->precision[p + e];
        } else {
            precision[edge.u] += fabs(fit->precision[p + e]);
            precision[edge.v] += fabs(fit->precision[p + e]);
        }
    }
    free(fit->precision);
    fit->precision = precision;
    fit->edges.count = 0;
    return chd_edges_append(&fit->edges, edges);
}

static chd_status fit_graph(chd_factor_fit *fit, double tolerance, double *moments) {
    size_t p = (size_t)fit->variables;
    for (size_t v = 0; v < p; v++) {
        moments[v] = chd_remaining_covariance(fit, v, v);
    }
    for (size_t e = 0; e < fit->edges.count; e++) {
        moments[p + e] =
            chd_remaining_covariance(fit, fit->edges.items[e].u, fit->edges.items[e].v);
    }
    chd_selection selection = {fit->variables,
                               &fit->edges,
                               moments,
                               fit->precision,
                               .tolerance = fmin(tolerance / 10 / fit->n, coarsest / (double)p),
                               .min_residual = fmax(CHD_MIN_RESIDUAL, fit->rounding)};
    chd_status status = chd_select_within_limits(&selection, fit->limits);
    fit->log_likelihood = status || isinf(selection.log_determinant)
                              ? -INFINITY
                              : chd_cost_of_hiding(fit) - fit->n / 2 * selection.log_determinant;
    return status == CHD_ERROR_LIMIT ? CHD_OK : status; /* too many cycles to fit */
}

chd_status chd_fit_factors(chd_factor_fit *fit, const chd_edges *edges, int rounds,
                           double tolerance) {
    size_t p = (size_t)fit->variables;
    double *moments = calloc(p + edges->count, sizeof *moments), before = -INFINITY;
    chd_status status = moments ? take_graph(fit, edges) : CHD_ERROR_MEMORY;
    status = status ? status : fit_graph(fit, tolerance, moments);
    for (int round = 0; !status && round < rounds && fit->factors.count > 0 &&
                        fit->log_likelihood > before + tolerance;
         round++) {
        before = round > 0 ? fit->log_likelihood : -INFINITY;
        update_loadings(fit);
        status = chd_count_work(fit->limits, p * p * fit->factors.count / 16);
        status = status ? status : fit_graph(fit, tolerance, moments);
    }
    free(moments);
    return status;
}

chd_status chd_statistics_given_factors(const chd_factor_fit *fit, chd_statistics **statistics) {
    size_t p = (size_t)fit->variables;
    double *sums = calloc(p * p, sizeof *sums);
    for (size_t u = 0; sums && u < p; u++) {
        for (size_t v = 0; v <= u; v++) {
            sums[u * p + v] = sums[v * p + u] =
                chd_remaining_covariance(fit, u, v) * fit->spreads[u] * fit->spreads[v];
        }
    }
    chd_status status = sums ? chd_statistics_from_sums(sums, fit->variables, fit->n,
                                                        fit->degrees_of_freedom, statistics)
                             : CHD_ERROR_MEMORY;
    if (!status) {
        chd_statistics_allow_for_rounding(*statistics, fit->rounding);
    }
    free(sums);
    return status;
}
