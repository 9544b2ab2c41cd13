#include "model/general/tables.h"

#include <math.h>
#include <stdlib.h>

#include "model/general/table_likelihood.h"
#include "scoring/nodewise/tables.h"

/* Of the refits for the supports of all the edges: about two seconds. */
static const double max_refit_work = 2e9;

typedef struct fitting {
    chd_table_fitter fitter;
    chd_split_graph split;
    chd_adjacency graph;
    chd_conditionals *conditionals;
    chd_edge_effects *effects; /* NULL until they are needed */
} fitting;

static chd_status check_timer(const chd_fit_request *request) {
    return request->timer && !chd_timer_allows(request->timer, request->worker) &&
                   request->timer->cancelled
               ? CHD_ERROR_CANCELLED
               : CHD_OK;
}

static chd_status score_nodewise(fitting *self, chd_general_fit *fit) {
    const chd_fit_request *request = self->fitter.request;
    chd_status status = CHD_OK;
    fit->surrogate = CHD_PSEUDO_LIKELIHOOD;
    fit->score = chd_empty_graph_score(request->scorer, self->fitter.evaluator);
    for (int v = 0; v < self->graph.vertices && !status; v++) {
        fit->score +=
            chd_conditional_score(self->conditionals, chd_neighbourhood_in(&self->graph, v)) / 2;
        self->fitter.work += 200 * fmin(chd_statistics_n(self->fitter.statistics), 1e5);
        status = check_timer(request);
    }
    return status;
}

static bool is_timer_running(void *request, const char *stage, double done, double best_score) {
    (void)stage, (void)done, (void)best_score;
    return !check_timer(request);
}

/* They are found for all the edges when the first needs them. */
static chd_status find_effects(fitting *self) {
    chd_fit_request request = *self->fitter.request;
    chd_reporter reporter = {.on_progress = is_timer_running, .progress_user = &request};
    return self->effects ? CHD_OK
                         : chd_graph_effects(self->conditionals, &self->graph,
                                             request.wants_supports ? CHD_SCORES : CHD_INFORMATIONS,
                                             &(chd_limits){&reporter, .stage = "fitting"}, NAN,
                                             &self->effects);
}

static chd_status measure_edge(fitting *self, size_t index, chd_general_fit *fit) {
    const chd_statistics *statistics = self->fitter.statistics;
    chd_edge edge = self->graph.edges.items[index];
    chd_table_score loss = {NAN, NAN, NAN};
    double max_work = max_refit_work / (double)self->graph.edges.count;
    chd_status status =
        fit->surrogate ? CHD_OK
                       : chd_table_edge_loss(&self->fitter, &self->split, edge, max_work, &loss);
    bool is_exact = !isnan(loss.score);
    bool has_exact_strength = is_exact && (chd_statistics_levels(statistics, edge.u) ||
                                           chd_statistics_levels(statistics, edge.v));
    status = status || has_exact_strength ? status : find_effects(self);
    if (status) {
        return status;
    }
    chd_edge_effects effects = has_exact_strength ? (chd_edge_effects){0} : self->effects[index];
    if (fit->supports) {
        fit->approximate_supports += !is_exact && !fit->surrogate;
        fit->supports[index] =
            chd_scorer_edge_prior(self->fitter.request->scorer) +
            (is_exact ? loss.score : (effects.on_u.score + effects.on_v.score) / 2);
    }
    if (fit->strengths) {
        fit->strengths[index] = has_exact_strength
                                    ? fmax(0, loss.log_likelihood) / chd_statistics_n(statistics)
                                    : chd_strength_of_effects(statistics, edge, effects);
    }
    return check_timer(self->fitter.request);
}

static chd_status measure_edges(fitting *self, chd_general_fit *fit) {
    const chd_fit_request *request = self->fitter.request;
    size_t count = self->graph.edges.count;
    fit->supports = request->wants_supports ? calloc(count + 1, sizeof(double)) : NULL;
    fit->strengths = request->wants_strengths ? calloc(count + 1, sizeof(double)) : NULL;
    chd_status status =
        (fit->supports || !request->wants_supports) && (fit->strengths || !request->wants_strengths)
            ? CHD_OK
            : CHD_ERROR_MEMORY;
    for (size_t i = 0; i < count && !status; i++) {
        status = measure_edge(self, i, fit);
    }
    return status;
}

chd_status chd_fit_general_tables(const chd_fit_request *request, const chd_edges *edges,
                                  chd_general_fit *fit) {
    const chd_statistics *statistics = chd_scorer_statistics(request->scorer);
    bool measures = request->wants_strengths || request->wants_supports;
    fitting self = {0};
    chd_status status = chd_table_fitter_init(&self.fitter, request);
    status = status ? status : chd_score_table_graph(&self.fitter, edges, &self.split);
    chd_table_score exact = self.split.total;
    *fit =
        (chd_general_fit){exact.score, exact.log_likelihood, exact.parameters, .surrogate = NULL};
    if (!status && (isnan(exact.score) || measures)) {
        double cost = chd_tables_nodewise_cost(request->scorer, CHD_NODEWISE_CRITERION);
        status = chd_adjacency_init(&self.graph, chd_statistics_variables(statistics), edges);
        status = status ? status : chd_conditionals_new(statistics, cost, &self.conditionals);
    }
    status = status || !isnan(exact.score) ? status : score_nodewise(&self, fit);
    fit->score += (double)edges->count * chd_scorer_edge_prior(request->scorer);
    status = status || !measures || isinf(fit->score) ? status : measure_edges(&self, fit);
    fit->work = self.fitter.work;
    free(self.effects);
    chd_conditionals_free(self.conditionals);
    chd_adjacency_clear(&self.graph);
    chd_split_graph_clear(&self.split);
    chd_table_fitter_clear(&self.fitter);
    return status;
}
