/* Writing a result: each output's name leads to a renderer, and the options to its settings. */
#include "engine/outputs.h"

#include <stdlib.h>
#include <string.h>

#include "base/characters.h"
#include "base/destination.h"
#include "engine/command_line.h"
#include "engine/context.h"
#include "engine/options.h"
#include "engine/result.h"
#include "model/model.h"
#include "report/html/html.h"
#include "report/picture/chart.h"
#include "report/picture/format.h"
#include "report/picture/graphviz.h"
#include "report/picture/scene.h"
#include "report/picture/tree.h"
#include "report/render.h"
#include "search/exact/enumeration.h"

enum {
    WIDEST_WHOLE_MATRIX = 2000 /* variables, whose matrix fills 8 MB with zeros */
};

static bool is(const char *name, const char *other) {
    return strcmp(name, other) == 0;
}

/* Graphviz makes a graph's PNG and PDF, and places the boxes of a tree. */
static bool needs_graphviz(const char *output, const char *path) {
    return is(output, "tree-plot") ||
           (is(output, "plot") && chd_picture_format_of(path) != CHD_FORMAT_SVG);
}

static bool draws_graph(const char *output) {
    return is(output, "dot") || is(output, "plot") || is(output, "positions") ||
           is(output, "graphml") || is(output, "report");
}

static chd_status read_picture_settings(chd_context *context, chd_picture_settings *settings) {
    const char *around = chd_option_text(context, "around");
    const char *community = chd_option_text(context, "community");
    *settings =
        (chd_picture_settings){.groups = chd_option_stated(context, "groups"),
                               .labels = chd_option_stated(context, "labels"),
                               .positions = chd_option_stated(context, "layout-from"),
                               .is_circle = chd_option_is(context, "layout", "circle"),
                               .strongest = (size_t)chd_option_or(context, "strongest", 0),
                               .centre = around ? around : community,
                               .radius = around ? (int)chd_option_number(context, "radius") : 0};
    if (around && community) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--around and --community both choose the variables; keep one");
    }
    if (!around && chd_option_given(context, "radius")) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION, "--radius needs --around VARIABLE");
    }
    if (chd_is_stated(settings->positions) && chd_option_given(context, "layout")) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--layout and --layout-from both place the variables; keep one");
    }
    return CHD_OK;
}

/* ---- Before the job ---- */

chd_status chd_check_output(chd_context *context, const char *job, const char *output,
                            const char *path) {
    chd_status status = CHD_OK;
    if ((is(output, "plot") && is(job, "cluster")) || is(output, "heat-map") ||
        is(output, "trace-plot")) {
        status = chd_chart_check(&context->reporter, path);
    } else if (needs_graphviz(output, path)) {
        status = chd_graphviz_check(&context->reporter, path);
    }
    return status ? status : chd_destination_check(&context->reporter, path);
}

bool chd_enumerates(const chd_context *context, const chd_data *data) {
    return chd_option_is(context, "method", "exact") ||
           (chd_option_is(context, "method", "auto") &&
            data->count <= CHD_ENUMERATION_MAX_VARIABLES);
}

/* A 95% point needs 20 draws, which would outweigh a short bootstrap. */
int chd_option_subsamples(const chd_context *context) {
    double resamples = chd_option_or(context, "bootstrap", 0);
    return (int)chd_option_or(context, "subsamples",
                              resamples < 200 ? 0 : fmax(20, resamples / 40));
}

chd_status chd_refuse_trace(chd_context *context) {
    return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                    "every graph is enumerated here, so there is no chain to trace; give --method "
                    "chain to run chains");
}

static chd_status check_gaussian(chd_reporter *reporter, const char *output, const chd_data *data) {
    int v = chd_first_discrete(data);
    if (v >= 0) {
        return CHD_FAIL(reporter, CHD_ERROR_OPTION,
                        "--%s needs Gaussian data, and %s is discrete; the table of edges has "
                        "the strengths for any data",
                        output, CHD_QUOTE(data->columns[v].name));
    }
    return CHD_OK;
}

chd_status chd_check_output_data(chd_context *context, const char *output, const chd_data *data) {
    chd_reporter *reporter = &context->reporter;
    if (is(output, "precision") || is(output, "partial-correlations")) {
        return check_gaussian(reporter, output, data);
    }
    if (is(output, "model") && data->is_compositional) {
        return CHD_FAIL(
            reporter, CHD_ERROR_OPTION,
            "a model cannot be made with --compositional, since it would be one of log-ratios and "
            "new rows are not; take the log-ratios yourself, and learn from those");
    }
    if (is(output, "loadings") &&
        (!chd_option_given(context, "factors") || chd_option_is(context, "factors", "0"))) {
        return CHD_FAIL(reporter, CHD_ERROR_OPTION,
                        "--loadings needs hidden factors; give --factors auto");
    }
    if (is(output, "model") && data->lags > 0 && chd_option_given(context, "factors") &&
        !chd_option_is(context, "factors", "0")) {
        return CHD_FAIL(reporter, CHD_ERROR_OPTION, CHD_LAGS_WITH_FACTORS);
    }
    if (chd_is_listed("stability differences case-dropping", output) &&
        !chd_option_given(context, "bootstrap")) {
        return CHD_FAIL(reporter, CHD_ERROR_OPTION,
                        "--%s needs resamples, and there are none; give --bootstrap B to learn",
                        output);
    }
    if (is(output, "case-dropping") && !chd_option_subsamples(context)) {
        return CHD_FAIL(reporter, CHD_ERROR_OPTION,
                        "--case-dropping needs subsamples; give --subsamples N, or a --bootstrap "
                        "of 200 or more");
    }
    if (is(output, "trace-plot") && chd_enumerates(context, data)) {
        return chd_refuse_trace(context);
    }
    if (is(output, "tree-plot") && data->count > CHD_MAX_NODES) { /* Graphviz would take minutes */
        return CHD_FAIL(reporter, CHD_ERROR_LIMIT,
                        "--%s draws at most %d variables, and %s has %d; use --tree-dot, or --plot "
                        "with --community",
                        output, CHD_MAX_NODES, data->source, data->count);
    }
    if (!draws_graph(output)) {
        return CHD_OK;
    }
    chd_picture_settings settings;
    chd_status status = read_picture_settings(context, &settings);
    return chd_finish(reporter, status ? status : chd_picture_check(reporter, &settings, data));
}

/* ---- After it ---- */

static void render_matrix(const chd_context *context, const chd_member *matrix, chd_text *out) {
    bool is_too_wide = chd_option_is(context, "sparse", "auto") &&
                       matrix->columns->style.names->count > WIDEST_WHOLE_MATRIX;
    if (is_too_wide) {
        chd_note(&context->reporter,
                 "A matrix of over %d variables is written sparse, as row,column,value for its "
                 "upper triangle. For all of it, give --sparse off.",
                 WIDEST_WHOLE_MATRIX);
    }
    if (is_too_wide || chd_option_is(context, "sparse", "on")) {
        chd_render_csv(out, matrix);
    } else {
        chd_render_matrix_csv(out, matrix);
    }
}

static chd_status render_graphml(chd_reporter *reporter, chd_stated stated,
                                 const chd_report *report, chd_text *out) {
    chd_groups groups = {0};
    chd_status status =
        chd_is_stated(stated) ? chd_groups_read(reporter, report->data, stated, &groups) : CHD_OK;
    if (!status) {
        chd_render_graphml(out, report, &groups);
    }
    chd_groups_clear(&groups);
    return status;
}

static chd_status render_graph(chd_context *context, const chd_report *report, const char *output,
                               chd_text *out) {
    chd_picture_settings settings;
    chd_status status = read_picture_settings(context, &settings);
    if (status) {
        return status;
    }
    if (is(output, "graphml")) {
        return render_graphml(&context->reporter, settings.groups, report, out);
    }
    return (is(output, "positions") ? chd_render_positions
            : is(output, "dot")     ? chd_render_dot
                                    : chd_render_svg)(&context->reporter, &settings, report, out);
}

static chd_status render_plot(chd_context *context, const chd_report *report, const char *output,
                              const char *path, chd_text *out) {
    if (!needs_graphviz(output, path)) {
        return render_graph(context, report, output, out);
    }
    chd_text dot = {0};
    chd_status status = chd_graphviz_check(&context->reporter, path);
    if (!status && is(output, "plot")) {
        status = render_graph(context, report, "dot", &dot);
    } else if (!status) {
        status = chd_check_output_data(context, output, report->data);
        status = status ? status : chd_render_tree_dot(report, &dot);
    }
    if (!status) {
        status = dot.error ? CHD_ERROR_MEMORY
                           : chd_graphviz_draw(&context->reporter, dot.bytes, path, out);
    }
    chd_text_close(&dot);
    return status;
}

static chd_status render_report(chd_context *context, const chd_report *report, const char *output,
                                const char *path, chd_text *out) {
    const chd_member *member = chd_find_output(report, output);
    bool has_tree = chd_find_member(report, "clique_parents") != NULL;
    if (is(output, "json")) {
        chd_render_json(out, report);
    } else if (is(output, "summary")) {
        chd_render_summary(out, report);
    } else if (member && member->style.kind == CHD_MEMBER_MATRIX) {
        render_matrix(context, member, out);
    } else if (member) {
        chd_render_csv(out, member);
    } else if ((report->picture && is(output, "plot")) || (has_tree && is(output, "tree-plot"))) {
        return render_plot(context, report, output, path, out);
    } else if (report->picture && draws_graph(output)) {
        return render_graph(context, report, output, out);
    } else if (has_tree && is(output, "tree-dot")) {
        return chd_render_tree_dot(report, out);
    } else {
        chd_status status =
            report->picture ? chd_check_output_data(context, output, report->data) : CHD_OK;
        return status ? status
                      : CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                                 "this result has no output %s", CHD_QUOTE(output));
    }
    return CHD_OK;
}

static chd_status render_page(chd_context *context, const chd_result *result, const char *path,
                              chd_text *out) {
    chd_picture_settings settings;
    chd_status status = read_picture_settings(context, &settings);
    chd_text command = {0};
    bool is_named = path && !is(path, "-") && chd_is_utf8(path, strlen(path));
    const char *line =
        chd_add_command_line(&command, result, "report", is_named ? path : "report.html");
    status =
        status ? status : chd_render_html(&context->reporter, &settings, result->report, line, out);
    return chd_text_close(&command) && !status ? CHD_ERROR_MEMORY : status;
}

static chd_status render(chd_context *context, const chd_result *result, const char *output,
                         const char *path, chd_text *out) {
    for (const chd_special_output *special = result->extras->outputs; special && special->name;
         special++) {
        if (is(special->name, output)) {
            const chd_data *data = is(output, "model") ? result->report->data : NULL;
            chd_status status = data ? chd_check_output_data(context, output, data) : CHD_OK;
            return status ? status : special->render(context, result, path, out);
        }
    }
    if (result->report->picture && is(output, "report")) {
        return render_page(context, result, path, out);
    }
    return render_report(context, result->report, output, path, out);
}

/* Keeps what went to `out` only if `status` is CHD_OK. */
static chd_status finish_file(chd_context *context, chd_destination *destination, chd_text *out,
                              chd_status status) {
    out->length = status ? 0 : out->length;
    if (chd_text_close(out) && !status && !destination->error) { /* it reports its own errors */
        status = CHD_ERROR_MEMORY;
    }
    return chd_finish(&context->reporter,
                      chd_destination_close(&context->reporter, destination, status));
}

chd_status chd_result_write(chd_context *context, const chd_result *result, const char *output,
                            const char *path) {
    chd_destination destination;
    /* A model holds the counts and means of small groups of rows. */
    const chd_data *data = is(output, "model") ? result->report->data : NULL;
    chd_status status = chd_destination_open_for(
        &context->reporter, path, data ? data->readers : (chd_readers){0}, &destination);
    if (status) {
        return chd_finish(&context->reporter, status);
    }
    chd_text out = chd_destination_text(&destination);
    return finish_file(context, &destination, &out, render(context, result, output, path, &out));
}

chd_status chd_write_text(chd_context *context, const char *text, const char *path,
                          bool is_private) {
    chd_destination destination;
    chd_readers readers = {.excludes_others = is_private, .excludes_group = is_private};
    chd_status status = chd_destination_open_for(&context->reporter, path, readers, &destination);
    if (status) {
        return chd_finish(&context->reporter, status);
    }
    chd_text out = chd_destination_text(&destination);
    chd_text_add_string(&out, text);
    return finish_file(context, &destination, &out, CHD_OK);
}

chd_status chd_result_text(chd_context *context, const chd_result *result, const char *output,
                           char **text) {
    chd_text out = {0};
    chd_status status = render(context, result, output, NULL, &out);
    *text = status ? NULL : chd_text_take(&out);
    chd_text_close(&out);
    return chd_finish(&context->reporter, status || *text ? status : CHD_ERROR_MEMORY);
}
