/* The result of `sample`. */
#include <stdlib.h>

#include "engine/context.h"
#include "engine/model_file/of_fit.h"
#include "engine/outputs.h"
#include "engine/result.h"
#include "engine/sample/report.h"
#include "report/picture/heat_map.h"
#include "report/picture/traces.h"
#include "report/render.h"

#define INK "#1f5fa8"

static const double min_drawn = 0.1; /* probability of an edge in the picture */

chd_top_graphs chd_sampled_top_graphs(const chd_sample_report *sample) {
    const chd_distribution *found = &sample->distribution;
    return (chd_top_graphs){
        sample->data,
        found->graphs,
        found->probabilities,
        found->graph_count,
        .are_bounds = found->probabilities_are_bounds,
        .is_posterior = sample->score->is_posterior ||
                        (sample->allows_any_graph && sample->target.form == CHD_NODEWISE_MARGINAL)};
}

const char *chd_sampled_surrogate(const chd_sample_report *sample) {
    return !sample->allows_any_graph                      ? NULL
           : sample->target.form == CHD_NODEWISE_MARGINAL ? "marginal pseudo-likelihood"
                                                          : "pseudo-likelihood";
}

static void add_pairs(chd_member *table, const chd_names *names, const chd_edge *pairs,
                      size_t count) {
    CHD_COLUMN(table, "from", CHD_EACH(pairs, count, .u), .names = names);
    CHD_COLUMN(table, "to", CHD_EACH(pairs, count, .v), .names = names);
}

static void add_chains(chd_report *report, const chd_distribution *found) {
    const chd_diagnosis *diagnosis = &found->diagnosis;
    chd_add_number(report, "disagreement", diagnosis->disagreement);
    add_pairs(CHD_RECORD(report, "disputed"), chd_variables(report), &diagnosis->disputed,
              diagnosis->disagreement > 0);
    chd_add_number(report, "largest_error", diagnosis->largest_error);
    chd_add_number(report, "r_hat", diagnosis->r_hat);
    chd_add_number(report, "score_ess", diagnosis->score_ess);
    chd_add_number(report, "least_edge_ess", diagnosis->min_edge_ess);
    chd_add_string(report, "ending", chd_ending_name(found->ending));
    chd_add_integer(report, "chains", found->chains);
    chd_add_integer(report, "steps", (double)found->steps);
    chd_add_integer(report, "burn_in", (double)found->burn_in);
    chd_add_integer(report, "draws", (double)found->graphs_seen);
    chd_add_number(report, "acceptance",
                   (double)found->accepted / (double)(found->steps - found->burn_in));
    chd_add_integer(report, "levels", found->levels);
    chd_add_number(report, "hottest", found->hottest);
    chd_add_integer(report, "round_trips", (double)found->round_trips);

    chd_member *trace = CHD_TABLE(report, "trace", .not_in_json = true);
    CHD_COLUMN(trace, "chain", .type = CHD_ARRAY_INTEGER);
    for (size_t i = 0; i < found->trace_count; i++) {
        chd_put(trace, found->trace[i].chain + 1);
    }
    CHD_COLUMN(trace, "steps", CHD_EACH(found->trace, found->trace_count, .steps));
    CHD_COLUMN(trace, "edges", CHD_EACH(found->trace, found->trace_count, .edges));
    CHD_COLUMN(trace, "score", CHD_EACH(found->trace, found->trace_count, .score));
}

static bool has_discrete(const chd_data *data) {
    for (int v = 0; v < data->count; v++) {
        if (data->columns[v].levels) {
            return true;
        }
    }
    return false;
}

static void add_edges(chd_report *report, const chd_sample_report *sample) {
    const chd_distribution *found = &sample->distribution;
    const chd_pair_estimate *pairs = found->pairs;
    size_t count = found->pair_count;
    chd_member *table = CHD_TABLE(report, "edges");
    CHD_COLUMN(table, "from", CHD_EACH(pairs, count, .pair.u), .names = chd_variables(report));
    CHD_COLUMN(table, "to", CHD_EACH(pairs, count, .pair.v), .names = chd_variables(report));
    CHD_COLUMN(table, "probability", CHD_EACH(pairs, count, .probability), .in_graphml = true);
    CHD_COLUMN(table, "standard_error", CHD_EACH(pairs, count, .error));
    if (sample->allows_any_graph) {
        CHD_COLUMN(table, "strength", CHD_EACH(sample->strengths, count, .strength),
                   .in_graphml = true);
    }
    if (sample->allows_any_graph && has_discrete(sample->data)) {
        CHD_COLUMN(table, "sign", CHD_EACH(sample->strengths, count, .sign), .in_graphml = true);
    }
    chd_add_symmetric(report, "adjacency", table, CHD_EACH(pairs, count, .probability),
                      CHD_CONSTANT(0));
}

static void add_sizes(chd_report *report, const chd_distribution *found) {
    double mean = 0;
    for (size_t size = 0; size < found->size_count; size++) {
        mean += (double)size * found->sizes[size];
    }
    chd_add_number(report, "mean_edges", mean);
    chd_member *table = CHD_TABLE(report, "edge_counts");
    CHD_COLUMN(table, "edges", .type = CHD_ARRAY_INTEGER);
    CHD_COLUMN(table, "probability");
    for (size_t size = 0; size < found->size_count; size++) {
        if (found->sizes[size] > 0) {
            chd_put(table, (double)size);
            chd_put(table, found->sizes[size]);
        }
    }
}

static void add_kept_graphs(chd_report *report, const chd_distribution *found) {
    chd_member *table = CHD_TABLE(report, "kept_graphs", .not_in_json = true);
    CHD_COLUMN(table, "score", CHD_EACH(found->draws, found->draw_count, .score));
    CHD_COLUMN(table, "chain", .type = CHD_ARRAY_INTEGER);
    CHD_COLUMN(table, "from", .names = chd_variables(report), .has_lists = true);
    CHD_COLUMN(table, "to", .names = chd_variables(report), .has_lists = true);
    for (size_t i = 0; i < found->draw_count; i++) {
        const chd_edges *edges = &found->draws[i].edges;
        chd_put(table, found->draws[i].chain + 1);
        chd_put_list(table, CHD_EACH(edges->items, edges->count, .u));
        chd_put_list(table, CHD_EACH(edges->items, edges->count, .v));
    }
}

/* The mean over all the graphs, counting 0 in those that lack the edge. */
static void draw_mean_strengths(chd_report *report, const chd_sample_report *sample) {
    const chd_distribution *found = &sample->distribution;
    const chd_column *columns = sample->data->columns;
    chd_add_picture(report, found->pair_count, "no more likely than not");
    chd_caption_picture(report,
                        chd_is_in_doubt(found)
                            ? "strengths are averaged over chains that do not agree"
                            : "strengths are averaged over the graphs, by their probability");
    for (size_t i = 0; i < found->pair_count; i++) {
        const chd_pair_estimate *edge = &found->pairs[i];
        int u = edge->pair.u, v = edge->pair.v;
        if (edge->probability >= min_drawn) {
            chd_drawn_edge drawn = chd_strength_edge(u, v, sample->strengths[i].strength,
                                                     !columns[u].levels && !columns[v].levels,
                                                     sample->strengths[i].sign);
            drawn.dashed = edge->probability <= 0.5;
            chd_draw_edge(report, drawn);
        }
    }
}

static void describe(chd_report *report, const chd_sample_report *sample) {
    const chd_distribution *found = &sample->distribution;
    chd_top_graphs top = chd_sampled_top_graphs(sample);
    chd_warn_of_disagreement(report, sample);
    chd_describe_data(report, sample->data);
    chd_describe_latent(report, sample->data, sample->effective_n);
    if (sample->imputation) {
        chd_add_integer(report, "gaps", (double)sample->data->missing_cells);
        chd_remark_on(report, "Missing",
                      "%s cell%s, imputed by EM. The imputed data count as %s observations.",
                      CHD_FIGURE(sample->data->missing_cells, 0),
                      chd_plural(sample->data->missing_cells),
                      CHD_FIGURE(sample->imputation->completed.n, 0));
    }
    chd_add_string(report, "score_name", sample->score->name);
    if (sample->allows_any_graph) {
        chd_add_string(report, "surrogate_score", chd_sampled_surrogate(sample));
        chd_add_number(report, "expected_false_edges", sample->false_edges);
    }
    chd_add_string(report, "method", found->is_exact ? "exact" : "chain");
    chd_add_number(report, "search_seconds", found->seconds);
    chd_add_truth(report, "converged", !chd_is_in_doubt(found));
    if (found->is_exact) {
        chd_add_integer(report, "allowed_graphs", (double)found->graphs_seen);
    } else {
        add_chains(report, found);
    }
    chd_add_number(report, "score", found->graphs->score);
    chd_add_truth(report, "clique_limit_binds", sample->limit_binds);
    chd_describe_cliques(report, sample->data, &sample->decomposition);
    add_edges(report, sample);
    add_pairs(CHD_TABLE(report, "median_edges"), chd_variables(report), sample->median.items,
              sample->median.count);
    chd_add_truth(report, "median_is_chordal", sample->median_is_chordal);
    add_sizes(report, found);
    chd_add_truth(report, "shares_are_bounds", top.are_bounds);
    chd_describe_top_graphs(report, &top);
    chd_describe_nodes(report, sample->data, sample->nodes);
    add_kept_graphs(report, found);
    draw_mean_strengths(report, sample);
    chd_remark_on_sample(report, sample);
}

/* A row at a time, since each graph must be decomposed and there may be very many. */
static chd_status render_kept_graphs(chd_context *context, const chd_result *result,
                                     const char *path, chd_text *out) {
    (void)context, (void)path;
    const chd_sample_report *sample = result->body;
    chd_report *report = chd_report_new();
    chd_member *table = CHD_TABLE(report, NULL);
    CHD_COLUMN(table, "chain");
    CHD_COLUMN(table, "score");
    CHD_COLUMN(table, "edges");
    CHD_COLUMN(table, "model", .type = CHD_ARRAY_STRING);
    if (table) {
        chd_csv_header(out, table);
    }
    for (size_t i = 0; i < sample->distribution.draw_count && !out->error; i++) {
        const chd_draw *draw = &sample->distribution.draws[i];
        chd_put(table, draw->chain + 1);
        chd_put(table, draw->score);
        chd_put(table, (double)draw->edges.count);
        chd_put_brackets(table, sample->data, &draw->edges);
        chd_csv_rows(out, chd_report_status(report) ? NULL : table);
        chd_drop_rows(table);
    }
    chd_status status = chd_report_status(report);
    chd_report_free(report);
    return status;
}

static chd_status render_heat_map(chd_context *context, const chd_result *result, const char *path,
                                  chd_text *out) {
    static const chd_edge_scale scale = {"probability of an edge", INK, NULL, fabs};
    bool agree = chd_result_number(result, "converged") != 0;
    chd_heat_map map = {chd_result_member(result, "adjacency"), &scale,
                        agree ? "" : "The chains do not agree: do not trust these"};
    return chd_draw_heat_map(&context->reporter, &map, path, out);
}

static chd_status render_trace(chd_context *context, const chd_result *result, const char *path,
                               chd_text *out) {
    (void)path;
    const chd_member *trace = chd_result_member(result, "trace");
    if (!trace) {
        return chd_refuse_trace(context);
    }
    chd_render_csv(out, trace);
    return CHD_OK;
}

static chd_status render_trace_plot(chd_context *context, const chd_result *result,
                                    const char *path, chd_text *out) {
    const chd_member *trace = chd_result_member(result, "trace");
    return trace ? chd_draw_traces(&context->reporter, trace, chd_result_number(result, "score"),
                                   path, out)
                 : chd_refuse_trace(context);
}

/* The kept draws, equally weighted, stand for the whole distribution. */
static chd_status render_average(chd_context *context, const chd_sample_report *sample,
                                 const chd_distribution *found, chd_text *out) {
    size_t count = found->draw_count;
    chd_weighted_graph *graphs = calloc(count, sizeof *graphs);
    if (!graphs) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t i = 0; i < count; i++) {
        graphs[i] = (chd_weighted_graph){&found->draws[i].edges, 1};
    }
    const chd_data *data = sample->imputation ? &sample->imputation->completed : sample->data;
    chd_model_source source = {.data = data, .graphs = graphs, .graph_count = count};
    chd_status status = chd_render_model_of(context, source, out);
    free(graphs);
    return status;
}

static bool is_gaussian(const chd_data *data) {
    for (int v = 0; v < data->count; v++) {
        if (data->columns[v].levels > 0) {
            return false;
        }
    }
    return true;
}

/* With discrete variables, inference needs decomposable graphs. */
static chd_status render_model(chd_context *context, const chd_result *result, const char *path,
                               chd_text *out) {
    (void)path;
    const chd_sample_report *sample = result->body;
    if (!sample->allows_any_graph || is_gaussian(sample->data)) {
        return render_average(context, sample, &sample->distribution, out);
    }
    chd_note(
        &context->reporter,
        "With discrete variables the saved model averages decomposable graphs, which are sampled "
        "for it in a second run; --decomposable needs only the one.");
    chd_distribution found;
    chd_status status = chd_sample_decomposable(context, sample->data, &found);
    status = status ? status : render_average(context, sample, &found, out);
    chd_distribution_clear(&found);
    return status;
}

void chd_sample_report_free(void *body) {
    chd_sample_report *sample = body;
    if (sample) {
        chd_distribution_clear(&sample->distribution);
        chd_decomposition_clear(&sample->decomposition);
        chd_imputation_free(sample->imputation);
        free(sample->strengths);
        chd_edges_clear(&sample->median);
        free(sample->nodes);
        free(sample);
    }
}

chd_status chd_sample_result(chd_context *context, chd_sample_report *sample, chd_result **result) {
    static const chd_special_output outputs[] = {
        {"model", render_model}, {"graphs", render_kept_graphs},    {"heat-map", render_heat_map},
        {"trace", render_trace}, {"trace-plot", render_trace_plot}, {0}};
    static const chd_extras extras = {.outputs = outputs, .free_body = chd_sample_report_free};
    chd_report *report = chd_begin_report(context);
    describe(report, sample);
    return chd_make_result(context, report, &extras, sample, result);
}
