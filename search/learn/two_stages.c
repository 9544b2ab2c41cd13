#include "search/learn/two_stages.h"

#include <math.h>
#include <stdlib.h>

#include "model/fit/any_graph.h"
#include "model/general/pseudo_likelihood.h"
#include "scoring/nodewise/gaussian.h"

/* The most of a time limit that estimating the density may take. */
static const double density_part = 0.25;

/* The prior is part of the score. Were its estimate to follow the user's seed, runs with different
 * seeds would score the same graph differently, and could not be compared. */
static const uint64_t density_seed = 1;

chd_status chd_learn_edge_prior(const chd_reporter *reporter, const chd_learn_settings *settings,
                                const chd_hooks *hooks, chd_setup *setup, chd_stages *stages) {
    double *probability = &stages->edge_probability;
    chd_timer timer;
    chd_timer_start(&timer, 0, NULL, NULL);
    chd_status status = CHD_OK;
    chd_ending ending = CHD_ENDED_FINISHED;
    if (!chd_saved_edge_probability(hooks->resumed, probability)) {
        chd_plan plan = chd_search_plan(reporter, settings, setup, &(chd_completions){0});
        chd_run_settings run = CHD_RUN_SETTINGS_OF(&plan);
        run.seed = density_seed;
        run.seconds *= density_part;
        run.hooks = *hooks;
        status = chd_learn_edge_probability(&plan.problem, &run, probability, &ending);
    }
    stages->seconds_spent = chd_timer_seconds(&timer);
    status = status ? status : chd_ranks_take_max(&hooks->ranks, &stages->seconds_spent, 1);
    status = status || isnan(*probability) ? status : chd_setup_edge_prior(setup, *probability);
    return !status && ending == CHD_ENDED_CANCELLED ? CHD_ERROR_CANCELLED : status;
}

static chd_status add_second_stage(chd_outcome *first, const chd_general_outcome *second) {
    double improved = first->seconds + second->seconds_to_best;
    first->steps += second->steps;
    first->seconds += second->seconds;
    bool is_cut_short =
        second->ending == CHD_ENDED_CANCELLED ||
        (second->ending == CHD_ENDED_SECONDS && first->ending != CHD_ENDED_CANCELLED);
    first->ending = is_cut_short ? second->ending : first->ending;
    chd_trace_point *trace = realloc(first->trace, (first->trace_count + 2) * sizeof *trace);
    if (!trace) {
        return CHD_ERROR_MEMORY;
    }
    first->trace = trace;
    double score = second->fit.surrogate ? first->graphs[0].score : second->fit.score;
    if (second->seconds_to_best > 0 && !second->fit.surrogate) {
        trace[first->trace_count++] = (chd_trace_point){improved, first->steps, score};
    }
    trace[first->trace_count++] = (chd_trace_point){first->seconds, first->steps, score};
    return CHD_OK;
}

static size_t count_absent(const chd_edges *edges, const chd_edges *from) {
    size_t count = 0;
    for (size_t e = 0; e < edges->count; e++) {
        count += chd_edges_find(from, edges->items[e].u, edges->items[e].v) < 0;
    }
    return count;
}

static void warn_neighbours(const chd_reporter *reporter, const chd_fit *fit) {
    int limit = chd_max_gaussian_neighbours(fit->statistics), count = fit->data->count;
    int *degrees = fit->precision_diagonal && limit < count - 1
                       ? calloc((size_t)count, sizeof *degrees)
                       : NULL;
    int bound = 0;
    for (size_t e = 0; degrees && e < fit->edge_count; e++) {
        degrees[fit->edges[e].u]++;
        degrees[fit->edges[e].v]++;
    }
    for (int v = 0; degrees && v < count; v++) {
        bound += degrees[v] == limit;
    }
    if (bound) {
        chd_warn(
            reporter,
            "the limit on neighbourhoods binds at %d variable%s: with %.10g observations, more "
            "than %d neighbours would overfit",
            bound, chd_plural(bound), fit->data->n, limit);
    }
    free(degrees);
}

/* The first stage may have missed a better decomposable graph, which then takes its place. */
static chd_status fit_decomposable(chd_reporter *reporter, chd_setup *setup, chd_outcome *first,
                                   const chd_general_outcome *second, chd_fit **fit) {
    chd_scored_graph *best = &first->graphs[0];
    if (count_absent(&second->edges, &best->edges) > 0 ||
        second->edges.count != best->edges.count) {
        best->edges.count = 0;
        best->score = second->fit.score;
        first->proven = false;
        first->chains_at_best = 0;
        first->log_total = NAN;
        if (chd_edges_append(&best->edges, &second->edges) != CHD_OK) {
            return CHD_ERROR_MEMORY;
        }
    }
    return chd_fit_best_decomposable(reporter, setup, first, fit);
}

/* Imputed Gaussian values follow the graph that is reported, so both graphs are scored again. */
static chd_status complete_again(chd_reporter *reporter, chd_setup *setup, const chd_edges *edges,
                                 chd_scored_graph *decomposable) {
    chd_decomposition parts = {0};
    bool had_converged = setup->imputation->has_converged;
    chd_status status = chd_complete_under(reporter, edges, setup);
    setup->imputation->has_converged &= had_converged;
    status = status && status != CHD_ERROR_CANCELLED
                 ? status
                 : chd_decompose(setup->data->count, &decomposable->edges, &parts);
    decomposable->score = status ? NAN : chd_graph_score(setup, &parts, decomposable->edges.count);
    chd_decomposition_clear(&parts);
    return status;
}

static chd_status fit_general(chd_reporter *reporter, chd_setup *setup,
                              const chd_learn_settings *settings, chd_outcome *first,
                              const chd_general_outcome *second, chd_fit **fit) {
    chd_scored_graph *best = &first->graphs[0];
    bool is_stopped = first->ending == CHD_ENDED_CANCELLED;
    bool imputes = setup->imputation && setup->imputation->means && !is_stopped;
    chd_status status = imputes ? complete_again(reporter, setup, &second->edges, best) : CHD_OK;
    chd_fit_request request = {.wants_supports = !settings->is_replicate,
                               .nearby_edges = &second->edges,
                               .nearby_precision = second->fit.precision};
    status = status ? status
                    : chd_fit_any_graph(is_stopped ? NULL : reporter, setup, &second->edges,
                                        request, fit);
    if (status) {
        return status;
    }
    (*fit)->decomposable_score = isinf(second->decomposable_score) ? NAN
                                 : imputes                         ? best->score
                                                                   : second->decomposable_score;
    (*fit)->edges_dropped = count_absent(&best->edges, &second->edges);
    (*fit)->edges_added = count_absent(&second->edges, &best->edges);
    first->proven = false;
    first->log_total = NAN;
    warn_neighbours(reporter, *fit);
    return CHD_OK;
}

chd_status chd_fit_better(chd_reporter *reporter, chd_setup *setup,
                          const chd_learn_settings *settings, chd_outcome *first,
                          const chd_general_outcome *second, chd_fit **fit) {
    if (isinf(second->fit.score)) {
        return CHD_FAIL(
            reporter, CHD_ERROR_GRAPH,
            "the required edges have no fit: the likelihood of these data has no maximum "
            "on a graph that holds them; leave some out of --require");
    }
    if (second->is_out_of_reach) {
        chd_warn(
            reporter,
            "The search over all graphs found one with too many cycles to fit, so it was given up, "
            "and an edge may be there just to keep the graph chordal. A smaller --edge-prior "
            "gives a sparser graph.");
    }
    bool is_decomposable = false;
    chd_status status = add_second_stage(first, second);
    status = status ? status : chd_is_decomposable(setup, &second->edges, &is_decomposable);
    if (!status && !is_decomposable) {
        status = fit_general(reporter, setup, settings, first, second, fit);
        if (status != CHD_ERROR_CANCELLED || isinf(second->decomposable_score)) {
            return status;
        }
        first->ending = CHD_ENDED_CANCELLED;
        return chd_fit_graph(setup, &first->graphs[0].edges, fit);
    }
    return status ? status : fit_decomposable(reporter, setup, first, second, fit);
}
