/* The outputs of `sample` that are more than a table of its result. */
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

/* With discrete variables, inference needs decomposable graphs. */
static chd_status render_model(chd_context *context, const chd_result *result, const char *path,
                               chd_text *out) {
    (void)path;
    const chd_sample_report *sample = result->body;
    if (!sample->allows_any_graph || chd_first_discrete(sample->data) < 0) {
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
    chd_describe_sample(report, sample);
    return chd_make_result(context, report, &extras, sample, result);
}
