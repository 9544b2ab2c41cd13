#include "model/missing/maximisation.h"

#include <stdlib.h>
#include <string.h>

#include "base/linalg/dense.h"
#include "model/general/fit.h"

/* Added to the regressors' unit variances, so that collinear ones still have slopes. */
static const double slope_ridge = 1e-10;

chd_status chd_normal_fit_init(chd_normal_fit *fit, int variables, int regressors, double n) {
    size_t p = (size_t)variables, q = (size_t)regressors;
    *fit = (chd_normal_fit){variables,
                            regressors,
                            n,
                            .joint.matrix = calloc((p + q + 1) * (p + q + 1), sizeof(double)),
                            .marginal.matrix = calloc((q + 1) * (q + 1), sizeof(double)),
                            .residuals = calloc(p * p, sizeof(double)),
                            .slopes = calloc(p * q + 1, sizeof(double)),
                            .factor = calloc(q * q + 1, sizeof(double))};
    return fit->joint.matrix && fit->marginal.matrix && fit->residuals && fit->slopes && fit->factor
               ? CHD_OK
               : CHD_ERROR_MEMORY;
}

void chd_normal_fit_clear(chd_normal_fit *fit) {
    free(fit->joint.matrix);
    free(fit->marginal.matrix);
    free(fit->residuals);
    free(fit->slopes);
    free(fit->factor);
    *fit = (chd_normal_fit){0};
}

static double covariance_of(const chd_normal_fit *fit, const double *moments, size_t u, size_t v) {
    size_t last = (size_t)fit->variables + fit->regressors;
    const double *means = moments + last * (last + 1);
    return moments[u * (last + 1) + v] - means[u] * means[v];
}

static bool factorise_regressors(chd_normal_fit *fit, const double *moments, double ridge) {
    size_t p = (size_t)fit->variables, q = (size_t)fit->regressors;
    for (size_t a = 0; a < q; a++) {
        for (size_t b = a; b < q; b++) {
            fit->factor[a * q + b] =
                covariance_of(fit, moments, p + a, p + b) + (a == b ? ridge : 0);
        }
    }
    return chd_cholesky(fit->regressors, fit->factor) == 0;
}

static bool regress(chd_normal_fit *fit, const double *moments) {
    size_t p = (size_t)fit->variables, q = (size_t)fit->regressors;
    for (size_t i = 0; i < p * q; i++) {
        fit->slopes[i] = covariance_of(fit, moments, i / q, p + i % q);
    }
    if (q > 0) {
        if (!factorise_regressors(fit, moments, slope_ridge)) {
            return false;
        }
        chd_cholesky_solve(fit->regressors, fit->factor, fit->variables, fit->slopes);
    }
    for (size_t u = 0; u < p; u++) {
        for (size_t v = 0; v <= u; v++) {
            double left = covariance_of(fit, moments, u, v);
            for (size_t c = 0; c < q; c++) {
                left -= fit->slopes[v * q + c] * covariance_of(fit, moments, u, p + c);
            }
            fit->residuals[u * p + v] = fit->residuals[v * p + u] = left;
        }
        if (!(fit->residuals[u * p + u] > 0)) {
            return false;
        }
    }
    return true;
}

/* Completes Q from K: its last column is −K μ, and its corner μᵀ K μ. */
static void add_means(double *form, size_t size, const double *means) {
    size_t width = size + 1;
    form[size * width + size] = 0;
    for (size_t u = 0; u < size; u++) {
        double product = chd_dot((int)size, form + u * width, means);
        form[u * width + size] = form[size * width + u] = -product;
        form[size * width + size] += product * means[u];
    }
}

/* One more observation, of independent regressors, keeps their covariance regular. */
static bool fit_regressors(chd_normal_fit *fit, const double *moments, const double *means) {
    size_t q = (size_t)fit->regressors;
    if (!factorise_regressors(fit, moments, 1 / fit->n)) {
        return false;
    }
    fit->marginal.log_determinant = 0;
    for (size_t a = 0; a < q; a++) {
        fit->marginal.log_determinant -= 2 * log(fit->factor[a * q + a]);
    }
    bool is_regular = chd_cholesky_invert(fit->regressors, fit->factor);
    for (size_t a = 0; a < q; a++) {
        for (size_t b = a; b < q; b++) {
            fit->marginal.matrix[a * (q + 1) + b] = fit->marginal.matrix[b * (q + 1) + a] =
                fit->factor[a * q + b];
        }
    }
    add_means(fit->marginal.matrix, q, means);
    return is_regular;
}

/* With slopes B and the regressors' own precision L, the joint one is
 *
 *       K      −K B
 *       ·      L + Bᵀ K B  */
static void join_regressors(chd_normal_fit *fit) {
    size_t p = (size_t)fit->variables, q = (size_t)fit->regressors, width = p + q + 1;
    double *form = fit->joint.matrix;
    for (size_t c = 0; c < q; c++) {
        double *line = form + (p + c) * width;
        for (size_t u = 0; u < p; u++) {
            for (size_t v = 0; v < p; v++) {
                line[u] -= form[u * width + v] * fit->slopes[v * q + c];
            }
            form[u * width + p + c] = line[u];
        }
        memcpy(line + p, fit->marginal.matrix + c * (q + 1), q * sizeof *line);
        for (size_t u = 0; u < p; u++) {
            for (size_t d = 0; d < q; d++) {
                line[p + d] -= line[u] * fit->slopes[u * q + d];
            }
        }
    }
    fit->joint.log_determinant += fit->marginal.log_determinant;
}

/* The residuals stood for sums, so the log-likelihood is −(n/2) [p (1 + log(2π/n)) − log|K|]. */
static void take_precision(chd_normal_fit *fit, const chd_edges *graph,
                           const chd_general_fit *general) {
    size_t p = (size_t)fit->variables, width = p + fit->regressors + 1;
    double *form = memset(fit->joint.matrix, 0, width * width * sizeof *form);
    for (size_t i = 0; i < p + graph->count; i++) {
        size_t u = i < p ? i : graph->items[i - p].u, v = i < p ? i : graph->items[i - p].v;
        form[u * width + v] = form[v * width + u] =
            general->precision[i] / sqrt(fit->residuals[u * p + u] * fit->residuals[v * p + v]);
    }
    fit->joint.log_determinant =
        2 * general->log_likelihood / fit->n + (double)p * (1 + log(2 * M_PI / fit->n));
}

static chd_status fit_graph(chd_normal_fit *fit, const chd_edges *graph, chd_timer *timer) {
    static const chd_score_settings likelihood = {"bic", NAN, NAN, .edge_probability = NAN};
    chd_statistics *statistics = NULL;
    chd_scorer *scorer = NULL;
    chd_general_fit general = {0};
    chd_status status =
        chd_statistics_from_sums(fit->residuals, fit->variables, fit->n, fit->n - 1, &statistics);
    status = status ? status : chd_scorer_new(statistics, &likelihood, &scorer);
    chd_fit_request request = {scorer, .wants_precision = true, .timer = timer};
    status = status ? status : chd_fit_general(&request, graph, &general);
    if (status == CHD_ERROR_LIMIT || (!status && !isfinite(general.score))) {
        status = CHD_ERROR_DATA;
    }
    if (!status) {
        take_precision(fit, graph, &general);
    }
    chd_general_fit_clear(&general);
    chd_scorer_free(scorer);
    chd_statistics_free(statistics);
    return status;
}

static chd_status fit_complete_graph(chd_normal_fit *fit) {
    size_t p = (size_t)fit->variables, width = p + fit->regressors + 1;
    double *factor = malloc(p * p * sizeof *factor);
    if (!factor) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t i = 0; i < p * p; i++) {
        factor[i] = fit->residuals[i] * (i % (p + 1) ? 1 : 1 + fit->ridge);
    }
    bool is_regular = chd_cholesky(fit->variables, factor) == 0;
    fit->joint.log_determinant = 0;
    for (size_t v = 0; is_regular && v < p; v++) {
        fit->joint.log_determinant -= 2 * log(factor[v * p + v]);
    }
    is_regular = is_regular && chd_cholesky_invert(fit->variables, factor);
    double *form = memset(fit->joint.matrix, 0, width * width * sizeof *form);
    for (size_t u = 0; u < p; u++) {
        for (size_t v = u; v < p; v++) {
            form[u * width + v] = form[v * width + u] = factor[u * p + v];
        }
    }
    free(factor);
    return is_regular ? CHD_OK : CHD_ERROR_DATA;
}

chd_status chd_maximise(chd_normal_fit *fit, const double *moments, const chd_edges *graph,
                        chd_timer *timer) {
    size_t size = (size_t)fit->variables + fit->regressors;
    const double *means = moments + size * (size + 1);
    if (!regress(fit, moments) ||
        (fit->regressors > 0 && !fit_regressors(fit, moments, means + fit->variables))) {
        return CHD_ERROR_DATA;
    }
    chd_status status = graph ? fit_graph(fit, graph, timer) : fit_complete_graph(fit);
    if (!status) {
        join_regressors(fit);
        add_means(fit->joint.matrix, size, means);
    }
    return status;
}
