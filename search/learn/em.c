#include "search/learn/em.h"

#include "model/missing/overlap.h"
#include "search/learn/structural_em.h"
#include "search/missing/stepwise.h"

/* If every pair keeps this much of the sample, completed data misstate its evidence by a tenth at
 * most, and a greedy search finds a good enough graph to impute under. */
static const double nearly_complete = 0.9;

/* Discounting leaves no fewer observations: with next to none, a posterior is only its prior. */
static const double min_discounted_n = 30;

/* That observe both ends of an edge in the first graph. With fewer its likelihood may be unbounded.
 */
static const double min_first_rows = 15;

double chd_edge_penalty(const chd_setup *setup, int u, int v) {
    uint16_t pair[] = {(uint16_t)(u < v ? u : v), (uint16_t)(u < v ? v : u)};
    double fit = chd_set_log_likelihood(setup->evaluator, pair, 2) -
                 chd_set_log_likelihood(setup->evaluator, pair, 1) -
                 chd_set_log_likelihood(setup->evaluator, pair + 1, 1);
    return fit - chd_gain(setup->evaluator, u, v, pair, 0);
}

/* Stepwise selection from no edges misses those whose correlations cancel, as about a hub. So it
 * sets out from a search of data that were completed under no graph. With f the mean overlap, those
 * hold the evidence of between f n and n observations; the geometric mean did best in experiment.
 */
static chd_status add_first_edges(chd_reporter *reporter, const chd_learn_settings *settings,
                                  chd_setup *setup, const chd_edges *start, chd_edges *graph) {
    chd_imputation *imputation = setup->imputation;
    const chd_data *observed = imputation->observed;
    chd_edges found = {0};
    chd_status status = chd_run_saturated_em(reporter, &imputation->normal);
    status = status ? status : chd_expected_data(&imputation->normal, &imputation->completed);
    status = status ? status
                    : chd_search_completed(reporter, settings, sqrt(chd_mean_overlap(observed)),
                                           setup, start, &found);
    for (size_t e = 0; e < found.count && !status; e++) {
        chd_edge edge = found.items[e];
        if (observed->n * chd_overlap(observed, edge.u, edge.v) >= min_first_rows) {
            status = chd_edges_add(graph, edge.u, edge.v);
        }
    }
    chd_edges_clear(&found);
    return status == CHD_ERROR_DATA ? CHD_OK : status;
}

/* The graph need not be decomposable even if the one reported must be: it serves to impute. */
static chd_status select_stepwise(chd_reporter *reporter, const chd_learn_settings *settings,
                                  chd_setup *setup, const chd_edges *start) {
    const chd_setup_settings *given = &settings->setup;
    chd_imputation *imputation = setup->imputation;
    double prior = chd_scorer_edge_prior(setup->scorer);
    chd_stepwise_settings stepwise = {
        &given->required, &given->forbidden, chd_edge_penalty(setup, 0, 1) + prior, prior,
        settings->learns_edge_prior && chd_searches_all_graphs(settings)};
    chd_edges graph = {0};
    chd_status status = chd_edges_append(&graph, &given->required);
    status = status ? status : chd_edges_append(&graph, &given->start);
    if (!status && given->start.count == 0) {
        status = add_first_edges(reporter, settings, setup, start, &graph);
    }
    chd_edges_sort(&graph);
    if (!status) {
        status = chd_select_stepwise(reporter, &stepwise, &imputation->normal, &graph,
                                     &imputation->rounds);
    }
    /* A graph with no fit fails again here, with a message. */
    if (!status || status == CHD_ERROR_DATA) {
        status = chd_complete_under(reporter, &graph, setup);
    } else if (status == CHD_ERROR_CANCELLED) {
        chd_status update = chd_expected_data(&imputation->normal, &imputation->completed);
        update = update ? update : chd_setup_renew(reporter, setup);
        status = update ? update : status;
    }
    chd_edges_clear(&graph);
    return status;
}

/* A new completion can make a clique singular, or too large for the sample. */
static chd_status check_starts(chd_reporter *reporter, chd_setup *setup, chd_completions *starts) {
    chd_status status = CHD_OK;
    for (size_t i = 0; i < starts->count && !status; i++) {
        status = chd_check_cliques(reporter, setup, &starts->graphs[i], "the graph so far");
    }
    if (status == CHD_ERROR_GRAPH) {
        chd_completions_clear(starts);
        status = chd_find_starts(reporter, setup, starts);
    }
    return status;
}

/* Chains that all set out from EM's graph would agree at once and end the search, so it only joins
 * the first start. */
static chd_status run_structural_em(chd_reporter *reporter, const chd_learn_settings *settings,
                                    bool is_nearly_complete, chd_setup *setup,
                                    chd_completions *starts) {
    chd_edges graph = {0};
    chd_status status = chd_edges_append(&graph, &starts->graphs[0]);
    status =
        status ? status : chd_structural_em(reporter, settings, is_nearly_complete, setup, &graph);
    while (starts->count > 1) {
        chd_edges_clear(&starts->graphs[--starts->count]);
    }
    starts->graphs[1] = starts->graphs[0];
    starts->graphs[0] = graph;
    starts->count = 2;
    return status;
}

chd_status chd_run_em(chd_reporter *reporter, const chd_learn_settings *settings, chd_setup *setup,
                      chd_completions *starts) {
    const chd_imputation *imputation = setup->imputation;
    int count = setup->data->count;
    bool is_nearly_complete = chd_overlap_bound(imputation->observed) >= nearly_complete;
    bool is_stepwise = imputation->means && !is_nearly_complete && count > 1 &&
                       count <= CHD_MAX_STEPWISE_VARIABLES &&
                       isfinite(chd_edge_penalty(setup, 0, 1));
    chd_status status =
        is_stepwise ? select_stepwise(reporter, settings, setup, &starts->graphs[0])
                    : run_structural_em(reporter, settings, is_nearly_complete, setup, starts);
    chd_status checked =
        !status || status == CHD_ERROR_CANCELLED ? check_starts(reporter, setup, starts) : CHD_OK;
    return checked ? checked : status;
}

chd_status chd_discount_missing(chd_reporter *reporter, chd_setup *setup) {
    const chd_data *observed = setup->imputation->observed;
    double floor = fmax(min_discounted_n, 4.0 * (1 + setup->adjustment.rank)) / observed->n;
    double proportion = fmax(chd_mean_overlap(observed), floor);
    if (proportion >= nearly_complete) {
        return CHD_OK;
    }
    chd_discount_completed(setup->imputation, proportion);
    return chd_setup_renew(reporter, setup);
}

chd_status chd_complete_for_sampling(chd_reporter *reporter, bool is_decomposable_only, int threads,
                                     chd_setup *setup) {
    if (!setup->imputation) {
        return CHD_OK;
    }
    const chd_setup_settings *given = setup->given;
    chd_learn_settings settings = {*given,
                                   {.threads = threads},
                                   .is_decomposable_only = is_decomposable_only,
                                   .learns_edge_prior = isnan(given->score.edge_probability)};
    settings.setup.required = (chd_edges){0}; /* they may have a chordless cycle */
    setup->given = &settings.setup;
    chd_completions starts = {0};
    chd_status status = chd_run_em(reporter, &settings, setup, &starts);
    chd_completions_clear(&starts);
    setup->given = given;
    return status == CHD_ERROR_CANCELLED
               ? CHD_FAIL(reporter, status, "stopped while the missing values were being imputed")
           : status ? status
                    : chd_discount_missing(reporter, setup);
}
