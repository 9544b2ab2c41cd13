#include "engine/learn/fit.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>

#include "engine/learn/strength.h"
#include "engine/write/strength.h"

enum {
    /* Past this the saturated model is no rival, and GSL's chi-square tail may fail, and abort. */
    MAX_SATURATED_PARAMETERS = 10000
};

static double set_parameters(chd_evaluator *evaluator, const uint16_t *set, int size) {
    return chd_set_parameters(evaluator, set, size);
}

/* The chi-square law needs a table with more observations than cells. */
static double deviance_p(const chd_data *data, double deviance, double degrees_of_freedom) {
    double cells = 1;
    for (int v = 0; v < data->count; v++) {
        cells *= data->columns[v].levels ? data->columns[v].levels : 1;
    }
    if (degrees_of_freedom == 0 || cells > data->n) {
        return NAN;
    }
    /* The tail has underflowed long before this bound, which keeps GSL within its range. */
    return gsl_cdf_chisq_Q(fmin(deviance, 10 * MAX_SATURATED_PARAMETERS), degrees_of_freedom);
}

static chd_status compare_with_saturated(chd_setup *setup, chd_fit *fit) {
    fit->deviance = fit->deviance_df = fit->deviance_p = NAN;
    int count = setup->data->count;
    if (count * (count + 1.0) / 2 > MAX_SATURATED_PARAMETERS) {
        return CHD_OK;
    }
    uint16_t *all = calloc(count, sizeof *all);
    chd_status status = all ? chd_setup_reserve(setup, count) : CHD_ERROR_MEMORY;
    for (int v = 0; v < count && !status; v++) {
        all[v] = (uint16_t)v;
    }
    double parameters = status ? INFINITY : chd_set_parameters(setup->evaluator, all, count);
    double log_likelihood = parameters <= MAX_SATURATED_PARAMETERS
                                ? chd_set_log_likelihood(setup->evaluator, all, count)
                                : -INFINITY;
    if (log_likelihood > -INFINITY) {
        fit->deviance = fmax(0, 2 * (log_likelihood - fit->log_likelihood));
        fit->deviance_df = parameters - fit->parameters;
        /* After r columns, the residual sums are distributed as those of n − r observations. */
        double shrinkage = 1 - setup->adjustment.rank / setup->data->n;
        fit->deviance_p = deviance_p(setup->data, shrinkage * fit->deviance, fit->deviance_df);
    }
    free(all);
    return status;
}

static chd_status fill_fit(chd_setup *setup, const chd_edges *edges, chd_fit *fit) {
    chd_status status = chd_decompose(setup->data->count, edges, &fit->decomposition);
    if (!status) {
        status = chd_setup_reserve(setup, chd_largest_clique(&fit->decomposition));
    }
    if (status) {
        return status;
    }
    fit->score = chd_graph_score(setup, &fit->decomposition, edges->count);
    for (int v = 0; v < setup->data->count; v++) {
        fit->empty_score += chd_set_score(setup->evaluator, &(uint16_t){(uint16_t)v}, 1);
    }
    fit->log_likelihood = chd_sum_over_parts(setup, &fit->decomposition, chd_set_log_likelihood);
    fit->parameters = chd_sum_over_parts(setup, &fit->decomposition, set_parameters);
    status = chd_measure_edges(setup, edges, fit);
    return status ? status : compare_with_saturated(setup, fit);
}

chd_status chd_fit_graph(chd_setup *setup, const chd_edges *edges, chd_fit **fit) {
    *fit = NULL;
    chd_fit *made = calloc(1, sizeof *made);
    chd_status status = made ? fill_fit(setup, edges, made) : CHD_ERROR_MEMORY;
    if (status) {
        chd_fit_free(made);
        return status;
    }
    made->data = setup->data;
    made->score_traits = setup->traits;
    made->statistics = setup->statistics;
    made->adjustment = setup->adjustment;
    setup->statistics = NULL;
    setup->adjustment = (chd_adjustment){0};
    *fit = made;
    return CHD_OK;
}

chd_status chd_fit_nodes(const chd_context *context, chd_setup *setup, chd_fit *fit) {
    chd_edges edges = {0};
    double *weights = calloc(fit->edge_count + 1, sizeof *weights);
    chd_status status = weights ? CHD_OK : CHD_ERROR_MEMORY;
    for (size_t e = 0; e < fit->edge_count && !status; e++) {
        weights[e] = chd_edge_magnitude(&fit->edges[e]);
        status = chd_edges_add(&edges, fit->edges[e].u, fit->edges[e].v);
    }
    status = status ? status : chd_measure_nodes(context, setup, &edges, weights, &fit->nodes);
    chd_edges_clear(&edges);
    free(weights);
    return status;
}

void chd_fit_free(chd_fit *fit) {
    if (fit) {
        chd_statistics_free(fit->statistics);
        chd_adjustment_clear(&fit->adjustment);
        chd_decomposition_clear(&fit->decomposition);
        chd_outcome_clear(&fit->outcome);
        free(fit->edges);
        free(fit->precision_diagonal);
        free(fit->shares);
        free(fit->nodes);
        chd_imputation_free(fit->imputation);
        chd_bootstrap_free(fit->bootstrap);
        free(fit);
    }
}
