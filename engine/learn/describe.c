#include "engine/learn/describe.h"

#include <stdlib.h>

#include "engine/learn/factors.h"
#include "engine/model_file/of_fit.h"
#include "engine/result.h"
#include "graph/clique_cover.h"
#include "report/picture/picture.h"

enum {
    MAX_TRACE_POINTS = 200 /* in the JSON */
};

static int compare_pair(const void *key, const void *item) {
    const chd_edge *pair = key;
    const chd_fitted_edge *edge = item;
    return pair->u != edge->u ? pair->u - edge->u : pair->v - edge->v;
}

static bool is_in_graph(const chd_fit *fit, chd_edge pair) {
    return bsearch(&pair, fit->edges, fit->edge_count, sizeof *fit->edges, compare_pair) != NULL;
}

bool chd_has_signs(const chd_fit *fit) {
    return fit->allows_any_graph && chd_statistics_kind(fit->statistics) != CHD_GAUSSIAN;
}

bool chd_is_passed_over(const chd_fit *fit, size_t e) {
    return fit->bootstrap->stability[e].frequency > 0.5 &&
           !is_in_graph(fit, fit->bootstrap->chosen.items[e]);
}

chd_ranked_graphs chd_top_graphs_of(const chd_fit *fit) {
    return (chd_ranked_graphs){fit->data,
                               fit->outcome.graphs,
                               fit->probabilities,
                               fit->outcome.graph_count,
                               .are_bounds = isnan(fit->outcome.log_total),
                               .is_posterior = fit->score_traits->is_posterior};
}

/* To a table whose first two columns are pairs. */
static void add_stability(chd_member *table, const chd_bootstrap *bootstrap) {
    size_t count = chd_row_count(table);
    CHD_COLUMN(table, "frequency");
    CHD_COLUMN(table, "strength_low");
    CHD_COLUMN(table, "strength_high");
    for (size_t e = 0; e < count && !chd_report_status(table->report); e++) {
        chd_stability found =
            chd_stability_of(bootstrap, table->columns[0].indices[e], table->columns[1].indices[e]);
        chd_put(table, found.frequency);
        chd_put(table, found.low);
        chd_put(table, found.high);
    }
}

static void add_edges(chd_report *report, const chd_fit *fit) {
    const chd_fitted_edge *edges = fit->edges;
    size_t count = fit->edge_count;
    chd_member *table = CHD_TABLE(report, "edges");
    CHD_COLUMN(table, "from", CHD_EACH(edges, count, .u), .names = chd_variables(report));
    CHD_COLUMN(table, "to", CHD_EACH(edges, count, .v), .names = chd_variables(report));
    CHD_COLUMN(table, "strength", CHD_EACH(edges, count, .strength), .in_graphml = true);
    CHD_COLUMN(table, "support", CHD_EACH(edges, count, .support), .in_graphml = true);
    if (chd_statistics_kind(fit->statistics) == CHD_MIXED) {
        CHD_COLUMN(table, "measure", .type = CHD_ARRAY_STRING, .in_graphml = true);
        for (size_t e = 0; e < count; e++) {
            chd_put_string(table,
                           edges[e].is_correlation ? "partial_correlation" : "mutual_information");
        }
    }
    if (fit->bootstrap) {
        add_stability(table, fit->bootstrap);
    }
    if (chd_has_signs(fit)) {
        CHD_COLUMN(table, "sign", CHD_EACH(edges, count, .sign), .in_graphml = true);
    }
    CHD_COLUMN(table, "weight", .in_graphml = true, .not_in_csv = true, .not_in_json = true);
    for (size_t e = 0; e < count; e++) {
        chd_put(table, chd_edge_magnitude(&edges[e]));
    }
    chd_add_symmetric(report, "adjacency", table, CHD_CONSTANT(1), CHD_CONSTANT(0));
    if (chd_statistics_kind(fit->statistics) == CHD_GAUSSIAN) {
        chd_add_symmetric(report, "precision", table, CHD_EACH(edges, count, .precision),
                          CHD_ITEMS(fit->precision_diagonal, fit->data->count));
        chd_add_symmetric(report, "partial_correlations", table, CHD_EACH(edges, count, .strength),
                          CHD_CONSTANT(1));
    }
}

static void add_bootstrap(chd_report *report, const chd_fit *fit) {
    const chd_edge *pairs = fit->bootstrap->chosen.items;
    size_t count = fit->bootstrap->chosen.count;
    chd_add_integer(report, "resamples", fit->bootstrap->count);
    chd_member *table = CHD_TABLE(report, "stability");
    CHD_COLUMN(table, "from", CHD_EACH(pairs, count, .u), .names = chd_variables(report));
    CHD_COLUMN(table, "to", CHD_EACH(pairs, count, .v), .names = chd_variables(report));
    CHD_COLUMN(table, "in_graph", .type = CHD_ARRAY_TRUTH);
    for (size_t e = 0; e < count; e++) {
        chd_put(table, is_in_graph(fit, pairs[e]));
    }
    add_stability(table, fit->bootstrap);
}

/* Evenly thinned to at most `limit` points, keeping the first and the last. */
static void add_trace(chd_member *table, const chd_outcome *outcome, size_t limit) {
    size_t count = outcome->trace_count, kept = count < limit ? count : limit;
    CHD_COLUMN(table, "seconds", .csv_decimals = 6);
    CHD_COLUMN(table, "steps", .type = CHD_ARRAY_INTEGER);
    CHD_COLUMN(table, "score");
    for (size_t i = 0; i < kept; i++) {
        const chd_trace_point *point = &outcome->trace[i ? i * (count - 1) / (kept - 1) : 0];
        chd_put(table, point->seconds);
        chd_put(table, (double)point->steps);
        chd_put(table, point->score);
    }
}

static void add_search(chd_report *report, const chd_fit *fit) {
    const chd_outcome *outcome = &fit->outcome;
    chd_ranked_graphs top = chd_top_graphs_of(fit);
    chd_add_string(report, "strategy", outcome->strategy);
    chd_add_string(report, "ending", chd_ending_name(outcome->ending));
    chd_add_integer(report, "steps", (double)outcome->steps);
    chd_add_number(report, "search_seconds", outcome->seconds);
    chd_add_truth(report, "proven", outcome->proven);
    chd_add_integer(report, "chains", outcome->chains);
    chd_add_integer(report, "chains_at_best", outcome->chains_at_best);
    chd_add_integer(report, "clique_limit", fit->clique_limit ? (double)fit->clique_limit : NAN);
    chd_add_truth(report, "clique_limit_binds", fit->limit_binds);
    chd_add_truth(report, "shares_exact", !top.are_bounds);
    chd_describe_top_graphs(report, &top);
    add_trace(CHD_TABLE(report, "trace"), outcome, MAX_TRACE_POINTS);
    add_trace(CHD_TABLE(report, "full_trace", .output = "trace", .not_in_json = true), outcome,
              SIZE_MAX);
}

/* In place of the cover's, so that the bracket form reads back as this graph. */
static void add_own_model(chd_report *report, const chd_fit *fit) {
    chd_edges edges = {0};
    chd_decomposition cliques = {0};
    chd_text model = {0};
    bool has_failed =
        chd_fit_edges(fit, &edges) || chd_cover_by_cliques(fit->data->count, &edges, &cliques);
    chd_add_string(report, "model",
                   chd_add_brackets(&model, fit->data, cliques.parts, cliques.count));
    if (chd_text_close(&model) || has_failed) {
        chd_report_fail(report);
    }
    chd_decomposition_clear(&cliques);
    chd_edges_clear(&edges);
}

static void add_generality(chd_report *report, const chd_fit *fit) {
    chd_add_truth(report, "decomposable", !fit->is_general);
    chd_add_string(report, "surrogate_score", fit->surrogate);
    chd_add_integer(report, "approximate_supports", (double)fit->approximate_supports);
    if (fit->searched) {
        chd_add_number(report, "decomposable_score", fit->decomposable_score);
        chd_add_integer(report, "edges_dropped", (double)fit->edges_dropped);
        chd_add_integer(report, "edges_added", (double)fit->edges_added);
        chd_add_number(report, "score_forgone", fit->score_forgone);
        chd_add_number(report, "edge_prior",
                       fit->edge_probability > 0 ? fit->edge_probability : NAN);
    }
}

static void draw_strengths(chd_report *report, const chd_fit *fit) {
    chd_add_picture(report, fit->edge_count,
                    fit->bootstrap          ? "chosen in no more than half of the resamples"
                    : fit->allows_any_graph ? "negative support"
                                            : "negative support: may only keep the graph chordal");
    for (size_t e = 0; e < fit->edge_count; e++) {
        const chd_fitted_edge *edge = &fit->edges[e];
        chd_drawn_edge drawn =
            chd_strength_edge(edge->u, edge->v, edge->strength, edge->is_correlation, edge->sign);
        drawn.dashed = fit->bootstrap
                           ? chd_stability_of(fit->bootstrap, edge->u, edge->v).frequency <= 0.5
                           : edge->support < 0;
        chd_draw_edge(report, drawn);
    }
}

void chd_describe_fit(chd_report *report, const chd_fit *fit) {
    chd_describe_data(report, fit->data);
    chd_describe_latent(report, fit->data, chd_statistics_n(fit->statistics));
    chd_add_string(report, "score_name", fit->score_traits->name);
    chd_add_number(report, "score", fit->score);
    chd_add_number(report, "gain", fit->score - fit->empty_score);
    chd_add_number(report, "log_likelihood", fit->log_likelihood);
    chd_add_number(report, "parameters", fit->parameters);
    chd_add_number(report, "deviance", fit->deviance);
    chd_add_number(report, "deviance_df", isnan(fit->deviance) ? NAN : fit->deviance_df);
    chd_add_number(report, "deviance_p", fit->deviance_p);
    chd_describe_cliques(report, fit->data, &fit->decomposition);
    if (fit->is_general) {
        add_own_model(report, fit);
    }
    add_edges(report, fit);
    chd_describe_factors(report, fit);
    chd_member *nodes = chd_describe_nodes(report, fit->data, fit->nodes);
    if (fit->accuracy) {
        chd_add_node_intervals(nodes, fit);
        chd_describe_accuracy(report, fit);
    }
    if (fit->imputation) {
        chd_add_integer(report, "gaps", (double)fit->data->missing_cells);
        chd_add_integer(report, "em_rounds", fit->imputation->rounds);
        chd_add_truth(report, "em_settled", fit->imputation->has_converged);
    }
    if (fit->bootstrap) {
        add_bootstrap(report, fit);
    }
    if (fit->searched) {
        add_search(report, fit);
    } else {
        chd_add_integer(report, "fill_edges", (double)fit->fill_edges);
    }
    if (fit->allows_any_graph) {
        add_generality(report, fit);
    }
    draw_strengths(report, fit);
    chd_remark_on_fit(report, fit);
}

static chd_status render_model(chd_context *context, const chd_result *result, const char *path,
                               chd_text *out) {
    (void)path;
    return chd_render_fit_model(context, result->body, out);
}

static void free_fit(void *body) {
    chd_fit_free(body);
}

chd_status chd_fit_result(chd_context *context, chd_fit *fit, chd_result **result) {
    static const chd_special_output outputs[] = {{"model", render_model}, {0}};
    static const chd_extras extras = {.outputs = outputs, .free_body = free_fit};
    chd_report *report = chd_begin_report(context);
    chd_describe_fit(report, fit);
    return chd_make_result(context, report, &extras, fit, result);
}
