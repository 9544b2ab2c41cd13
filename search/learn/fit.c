#include "search/learn/fit.h"

#include <math.h>
#include <stdlib.h>

#include "model/fit/any_graph.h"
#include "model/fit/deviance.h"
#include "model/missing/overlap.h"
#include "search/learn/accuracy.h"
#include "search/learn/em.h"

static double set_parameters(chd_evaluator *evaluator, const uint16_t *set, int size) {
    return chd_set_parameters(evaluator, set, size);
}

static chd_status fit_decomposable(chd_setup *setup, const chd_edges *edges, chd_fit *fit) {
    double *diagonal = calloc(setup->data->count, sizeof *diagonal);
    chd_status status =
        diagonal ? chd_decompose(setup->data->count, edges, &fit->decomposition) : CHD_ERROR_MEMORY;
    status = status ? status : chd_setup_reserve(setup, chd_largest_clique(&fit->decomposition));
    if (!status) {
        fit->score = chd_graph_score(setup, &fit->decomposition, edges->count);
        fit->log_likelihood =
            chd_sum_over_parts(setup, &fit->decomposition, chd_set_log_likelihood);
        fit->parameters = chd_sum_over_parts(setup, &fit->decomposition, set_parameters);
        status = chd_measure_edges(setup, edges, &fit->decomposition, fit->edges, diagonal);
    }
    if (chd_statistics_kind(setup->statistics) == CHD_GAUSSIAN) {
        fit->precision_diagonal = diagonal;
    } else {
        free(diagonal);
    }
    return status;
}

static chd_status fit_general(const chd_setup *setup, const chd_edges *edges,
                              const chd_fit_request *request, chd_fit *fit) {
    chd_general_fit general;
    chd_status status = chd_fit_general(request, edges, &general);
    status = !status && isinf(general.score) ? CHD_ERROR_GRAPH : status;
    if (!status && general.precision) {
        fit->precision_diagonal = calloc(setup->data->count, sizeof(double));
        status = fit->precision_diagonal ? CHD_OK : CHD_ERROR_MEMORY;
    }
    if (!status) {
        fit->is_general = true;
        fit->score = general.score;
        fit->log_likelihood = general.log_likelihood;
        fit->parameters = general.parameters;
        fit->surrogate = general.surrogate;
        fit->approximate_supports = general.approximate_supports;
        chd_take_measures(setup, edges, &general, fit->edges, fit->precision_diagonal);
    }
    chd_general_fit_clear(&general);
    return status ? status : chd_decompose_cover(setup->data->count, edges, &fit->decomposition);
}

static chd_status compare_with_extremes(chd_setup *setup, chd_fit *fit) {
    for (int v = 0; v < setup->data->count; v++) {
        fit->empty_score += chd_set_score(setup->evaluator, &(uint16_t){(uint16_t)v}, 1);
    }
    chd_deviance test = {NAN, NAN, NAN};
    chd_status status =
        setup->imputation || setup->latent || fit->surrogate
            ? CHD_OK
            : chd_compare_with_saturated(setup, fit->log_likelihood, fit->parameters, &test);
    fit->deviance = test.value;
    fit->deviance_df = test.df;
    fit->deviance_p = test.p_value;
    return status;
}

/* There is a request if the graph is not decomposable. */
static chd_status make_fit(chd_setup *setup, const chd_edges *edges, const chd_fit_request *request,
                           chd_fit **fit) {
    *fit = NULL;
    chd_fit *made = calloc(1, sizeof *made);
    chd_status status = CHD_ERROR_MEMORY;
    if (made && (made->edges = calloc(edges->count + 1, sizeof *made->edges))) {
        made->edge_count = edges->count;
        status = request ? fit_general(setup, edges, request, made)
                         : fit_decomposable(setup, edges, made);
    }
    status = status ? status : compare_with_extremes(setup, made);
    if (status) {
        chd_fit_free(made);
        return status;
    }
    made->decomposable_score = made->score;
    made->data = setup->latent ? setup->latent->observed : setup->data;
    made->score_traits = setup->traits;
    made->statistics = setup->statistics;
    made->adjustment = setup->adjustment;
    setup->statistics = NULL;
    setup->adjustment = (chd_adjustment){0};
    *fit = made;
    return CHD_OK;
}

chd_status chd_fit_graph(chd_setup *setup, const chd_edges *edges, chd_fit **fit) {
    return make_fit(setup, edges, NULL, fit);
}

chd_status chd_fit_any_graph(chd_reporter *reporter, chd_setup *setup, const chd_edges *edges,
                             chd_fit_request request, chd_fit **fit) {
    chd_reporter silent = {0};
    reporter = reporter ? reporter : &silent;
    chd_timer timer;
    chd_timer_start(&timer, 0, reporter->on_progress, reporter->progress_user);
    timer.stage = "fitting";
    request.scorer = setup->scorer;
    request.wants_strengths = true;
    request.timer = &timer;
    chd_status status = make_fit(setup, edges, &request, fit);
    switch (status) {
    case CHD_ERROR_GRAPH:
        return CHD_FAIL(
            reporter, status,
            "the graph has no fit: with %.10g observations its likelihood has no maximum, "
            "or one variable is an exact function of others; leave out some edges",
            setup->data->n);
    case CHD_ERROR_LIMIT:
        return CHD_FAIL(reporter, status,
                        "the graph is too large to fit: its cycles tie thousands of variables "
                        "together; leave out some edges");
    case CHD_ERROR_CANCELLED:
        return CHD_FAIL(reporter, status, "stopped while the graph was being fitted");
    default:
        return status;
    }
}

chd_status chd_fit_edges(const chd_fit *fit, chd_edges *edges) {
    chd_status status = CHD_OK;
    for (size_t e = 0; e < fit->edge_count && !status; e++) {
        status = chd_edges_add(edges, fit->edges[e].u, fit->edges[e].v);
    }
    return status;
}

chd_status chd_fit_signs(chd_fit *fit) {
    chd_edges edges = {0};
    fit->allows_any_graph = true;
    chd_status status = chd_fit_edges(fit, &edges);
    if (!status && chd_statistics_kind(fit->statistics) != CHD_GAUSSIAN) {
        status = chd_sign_edges(fit->statistics, &edges, fit->edges);
    }
    chd_edges_clear(&edges);
    return status;
}

chd_status chd_fit_network(const chd_fit *fit, chd_network *network) {
    network->vertices = fit->data->count;
    network->weights = calloc(fit->edge_count + 1, sizeof *network->weights);
    for (size_t e = 0; network->weights && e < fit->edge_count; e++) {
        network->weights[e] = chd_edge_weight(&fit->edges[e]);
    }
    return network->weights ? chd_fit_edges(fit, &network->edges) : CHD_ERROR_MEMORY;
}

chd_status chd_fit_nodes(const chd_reporter *reporter, chd_setup *setup, chd_fit *fit) {
    chd_network network = {0};
    chd_status status = chd_fit_network(fit, &network);
    status = status ? status : chd_measure_nodes(reporter, setup, &network, &fit->nodes);
    chd_network_clear(&network);
    return status;
}

/* The completed data give an edge the evidence of all their rows, and it keeps that of the rows
 * that observed both its ends. */
static void discount_supports(const chd_setup *setup, chd_fit *fit) {
    const chd_data *observed = setup->imputation->observed;
    for (chd_fitted_edge *edge = fit->edges; edge < fit->edges + fit->edge_count; edge++) {
        double kept = chd_overlap(observed, edge->u, edge->v) * observed->n / setup->data->n;
        double penalty = chd_edge_penalty(setup, edge->u, edge->v);
        if (isfinite(penalty) && isfinite(edge->support)) {
            edge->support = kept * (edge->support + penalty) - penalty;
        }
    }
}

chd_status chd_fit_best_decomposable(chd_reporter *reporter, chd_setup *setup, chd_outcome *outcome,
                                     chd_fit **fit) {
    chd_scored_graph *best = &outcome->graphs[0];
    bool imputes =
        setup->imputation && outcome->graph_count == 1 && outcome->ending != CHD_ENDED_CANCELLED;
    chd_status status = imputes ? chd_complete_under(reporter, &best->edges, setup) : CHD_OK;
    outcome->ending = status == CHD_ERROR_CANCELLED ? CHD_ENDED_CANCELLED : outcome->ending;
    status =
        status && status != CHD_ERROR_CANCELLED ? status : chd_fit_graph(setup, &best->edges, fit);
    if (!status && imputes) {
        best->score = (*fit)->score;
    }
    return status;
}

chd_status chd_fit_observed(chd_reporter *reporter, chd_setup *setup, chd_fit *fit) {
    if (!setup->imputation) {
        return CHD_OK;
    }
    discount_supports(setup, fit);
    fit->imputation = setup->imputation;
    setup->imputation = NULL;
    fit->data = fit->imputation->observed;
    if (fit->searched) {
        fit->outcome.proven = false;
        fit->outcome.log_total = NAN;
        fit->probabilities[0] = fit->outcome.graph_count > 1 ? fit->probabilities[0] : NAN;
    }
    if (!fit->imputation->has_converged && fit->outcome.ending != CHD_ENDED_CANCELLED) {
        chd_warn(reporter,
                 "EM did not converge. A column that is mostly missing, or a copy of others, can "
                 "cause that; leave it out with --exclude.");
    }
    /* Summing over the missing cells of a table needs a junction tree of the graph itself. */
    chd_edges edges = {0};
    chd_status status = chd_fit_edges(fit, &edges);
    fit->log_likelihood = NAN;
    if (!status && !fit->factors.count && (!fit->is_general || fit->imputation->means)) {
        status =
            chd_observed_log_likelihood(reporter, fit->imputation, &edges, &fit->log_likelihood);
    }
    chd_edges_clear(&edges);
    return status;
}

bool chd_model_is_stand_in(const chd_fit *fit) {
    return fit->is_general && chd_statistics_kind(fit->statistics) != CHD_GAUSSIAN;
}

static chd_weighted_graph graph_to_save(const chd_fit *fit, const chd_edges *own, size_t g) {
    bool is_gaussian = chd_statistics_kind(fit->statistics) == CHD_GAUSSIAN;
    if (fit->bootstrap) {
        return (chd_weighted_graph){
            is_gaussian ? &fit->bootstrap->graphs[g] : &fit->bootstrap->decomposable[g], 1};
    }
    if (!fit->searched || (fit->is_general && is_gaussian)) {
        return (chd_weighted_graph){own, 1};
    }
    return (chd_weighted_graph){&fit->outcome.graphs[g].edges,
                                fit->outcome.graph_count == 1 ? 1 : fit->probabilities[g]};
}

chd_status chd_fit_model(chd_reporter *reporter, const chd_fit *fit, const char *class_name,
                         chd_model **model) {
    *model = NULL;
    if (chd_model_is_stand_in(fit) && !fit->searched) {
        return CHD_FAIL(reporter, CHD_ERROR_GRAPH,
                        "with discrete variables a saved model needs a decomposable graph, and the "
                        "stated one is not; give --triangulate to add the chords");
    }
    size_t count = fit->bootstrap                      ? (size_t)fit->bootstrap->count
                   : fit->searched && !fit->is_general ? fit->outcome.graph_count
                                                       : 1;
    chd_weighted_graph *graphs = calloc(count, sizeof *graphs);
    chd_edges own = {0};
    chd_status status = graphs ? chd_fit_edges(fit, &own) : CHD_ERROR_MEMORY;
    for (size_t g = 0; !status && g < count; g++) {
        graphs[g] = graph_to_save(fit, &own, g);
    }
    chd_model_source source = {.data = fit->imputation ? &fit->imputation->completed : fit->data,
                               .graphs = graphs,
                               .graph_count = count,
                               .class_name = class_name,
                               .factors = fit->factors};
    status = status ? status : chd_model_fit(reporter, &source, model);
    chd_edges_clear(&own);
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
        free(fit->factors.loadings);
        chd_imputation_free(fit->imputation);
        chd_bootstrap_free(fit->bootstrap);
        chd_accuracy_free(fit->accuracy);
        free(fit);
    }
}
