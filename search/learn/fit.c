#include "search/learn/fit.h"

#include <math.h>
#include <stdlib.h>

#include "model/fit/deviance.h"

static double set_parameters(chd_evaluator *evaluator, const uint16_t *set, int size) {
    return chd_set_parameters(evaluator, set, size);
}

static chd_status measure_edges(const chd_setup *setup, const chd_edges *edges, chd_fit *fit) {
    double *diagonal = calloc(setup->data->count, sizeof *diagonal);
    fit->edges = calloc(edges->count + 1, sizeof *fit->edges);
    fit->edge_count = edges->count;
    chd_status status =
        diagonal && fit->edges
            ? chd_measure_edges(setup, edges, &fit->decomposition, fit->edges, diagonal)
            : CHD_ERROR_MEMORY;
    if (chd_statistics_kind(setup->statistics) == CHD_GAUSSIAN) {
        fit->precision_diagonal = diagonal;
    } else {
        free(diagonal);
    }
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
    chd_deviance test = {NAN, NAN, NAN};
    status = measure_edges(setup, edges, fit);
    if (!status && !setup->imputation) {
        status = chd_compare_with_saturated(setup, fit->log_likelihood, fit->parameters, &test);
    }
    fit->deviance = test.value;
    fit->deviance_df = test.df;
    fit->deviance_p = test.p_value;
    return status;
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

chd_status chd_fit_nodes(const chd_reporter *reporter, chd_setup *setup, chd_fit *fit) {
    chd_edges edges = {0};
    double *weights = calloc(fit->edge_count + 1, sizeof *weights);
    chd_status status = weights ? CHD_OK : CHD_ERROR_MEMORY;
    for (size_t e = 0; e < fit->edge_count && !status; e++) {
        weights[e] = chd_edge_magnitude(&fit->edges[e]);
        status = chd_edges_add(&edges, fit->edges[e].u, fit->edges[e].v);
    }
    status = status ? status : chd_measure_nodes(reporter, setup, &edges, weights, &fit->nodes);
    chd_edges_clear(&edges);
    free(weights);
    return status;
}

chd_status chd_fit_observed(chd_reporter *reporter, chd_setup *setup, const chd_edges *edges,
                            chd_fit *fit) {
    if (!setup->imputation) {
        return CHD_OK;
    }
    fit->imputation = setup->imputation;
    setup->imputation = NULL;
    fit->data = fit->imputation->observed;
    if (fit->searched) {
        fit->outcome.proven = false;
        fit->outcome.log_total = fit->probabilities[0] = NAN;
    }
    if (!fit->imputation->has_converged && fit->outcome.ending != CHD_ENDED_CANCELLED) {
        chd_warn(reporter,
                 "EM had not converged when it reached its limit. Columns that are mostly missing "
                 "slow it down; consider leaving them out with --exclude.");
    }
    return chd_observed_log_likelihood(reporter, fit->imputation, edges, &fit->log_likelihood);
}

chd_status chd_fit_model(chd_reporter *reporter, const chd_fit *fit, const char *class_name,
                         chd_model **model) {
    const chd_bootstrap *bootstrap = fit->bootstrap;
    size_t count = bootstrap       ? (size_t)bootstrap->count
                   : fit->searched ? fit->outcome.graph_count
                                   : 1;
    chd_weighted_graph *graphs = calloc(count, sizeof *graphs);
    chd_edges stated = {0};
    chd_status status = graphs ? CHD_OK : CHD_ERROR_MEMORY;
    for (size_t i = 0; !status && !fit->searched && i < fit->edge_count; i++) {
        status = chd_edges_add(&stated, fit->edges[i].u, fit->edges[i].v);
    }
    for (size_t g = 0; !status && g < count; g++) {
        graphs[g].edges = bootstrap       ? &bootstrap->graphs[g]
                          : fit->searched ? &fit->outcome.graphs[g].edges
                                          : &stated;
        graphs[g].weight = bootstrap || count == 1 ? 1 : fit->probabilities[g];
    }
    chd_model_source source = {.data = fit->imputation ? &fit->imputation->completed : fit->data,
                               .means = fit->imputation ? fit->imputation->means : NULL,
                               .graphs = graphs,
                               .graph_count = count,
                               .class_name = class_name};
    *model = NULL;
    status = status ? status : chd_model_fit(reporter, &source, model);
    chd_edges_clear(&stated);
    free(graphs);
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
        free(fit->probabilities);
        free(fit->nodes);
        chd_imputation_free(fit->imputation);
        chd_bootstrap_free(fit->bootstrap);
        free(fit);
    }
}
