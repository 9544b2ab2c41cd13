#include "model/fit/imputation.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "graph/elimination.h"
#include "model/fit/any_graph.h"
#include "model/fit/log_likelihood.h"
#include "scoring/panel.h"

enum {
    MAX_STEPS = 200,
    MAX_SPLIT = 1024 /* a row that counts for more observations gets no more draws */
};

/* The least rise in log-likelihood that is worth another step. Draws have noise of their own. */
static const double exact_tolerance = 1e-3, drawn_tolerance = 0.1;

static size_t count_missing(const chd_data *data, size_t row) {
    size_t missing_cells = 0;
    for (int v = 0; v < data->count; v++) {
        missing_cells += isnan(chd_cell_of(&data->columns[v], row)) != 0;
    }
    return missing_cells;
}

/* How many rows of the completed data stand for this one. Draws weigh one part of an observation
 * each, which keeps their tables fit for counting on bit planes. */
static size_t copies_of(const chd_imputation *imputation, size_t row) {
    double weight = chd_weight_of(imputation->observed, row);
    if (weight == 0 || imputation->means || !count_missing(imputation->observed, row)) {
        return weight > 0;
    }
    return CHD_COUNT_PARTS * (size_t)fmin(ceil(weight), MAX_SPLIT);
}

static void put_cell(chd_column *column, size_t row, double value) {
    if (column->values) {
        column->values[row] = value;
    } else {
        column->codes[row] = (uint16_t)value;
    }
}

/* The next value after row `*donor`, going round; 0 if the column has none in rows that weigh. */
static double next_value(const chd_data *data, int v, size_t *donor) {
    for (size_t tried = 0; tried < data->rows; tried++) {
        *donor = (*donor + 1) % data->rows;
        double value = chd_cell_of(&data->columns[v], *donor);
        if (!isnan(value) && chd_weight_of(data, *donor) > 0) {
            return value;
        }
    }
    return 0;
}

static void fill_from_donors(chd_imputation *imputation, size_t *donors) {
    const chd_data *data = imputation->observed;
    for (size_t row = 0, place = 0; row < data->rows; row++) {
        size_t copies = copies_of(imputation, row);
        for (size_t end = place + copies; place < end; place++) {
            imputation->completed.weights[place] = chd_weight_of(data, row) / (double)copies;
            for (int v = 0; v < data->count; v++) {
                double value = chd_cell_of(&data->columns[v], row);
                put_cell(&imputation->completed.columns[v], place,
                         isnan(value) ? next_value(data, v, &donors[v]) : value);
            }
        }
    }
}

/* `covariance` comes in as the sum of the missing values' conditional covariances, and gains the
 * sums of products of the rows, in which each missing value has its conditional mean. */
static chd_status add_products(chd_imputation *imputation) {
    chd_data *data = &imputation->completed;
    chd_variable *variables = calloc(data->count, sizeof *variables);
    for (int v = 0; variables && v < data->count; v++) {
        const double *values = variables[v].values = data->columns[v].values;
        double sum = 0;
        for (size_t row = 0; row < data->rows; row++) {
            sum += data->weights[row] * (values[row] - values[0]);
        }
        imputation->means[v] = values[0] + sum / data->n;
    }
    chd_statistics *statistics = NULL;
    chd_status status = variables ? chd_statistics_from_rows(variables, data->count, data->rows,
                                                             data->weights, &statistics)
                                  : CHD_ERROR_MEMORY;
    chd_panel panel = {0};
    status = status ? status : chd_panel_init(&panel, statistics, false);
    for (int u = 0; u < data->count && !status; u++) {
        double *row = data->covariance + (size_t)u * data->count;
        const double *correlations = chd_panel_row(&panel, u);
        for (int v = 0; v < data->count; v++) {
            double scale =
                chd_statistics_spread(statistics, u) * chd_statistics_spread(statistics, v);
            row[v] = (row[v] + correlations[v] * scale) / (data->n - 1);
        }
    }
    chd_panel_release(&panel);
    chd_statistics_free(statistics);
    free(variables);
    return status;
}

static bool allocate(chd_imputation *imputation) {
    const chd_data *observed = imputation->observed;
    chd_data *data = &imputation->completed;
    size_t count = (size_t)observed->count;
    bool is_gaussian = true;
    for (size_t v = 0; v < count; v++) {
        is_gaussian &= observed->columns[v].levels == 0;
    }
    *data = (chd_data){.source = observed->source,
                       .layout = is_gaussian ? CHD_LAYOUT_MATRIX : CHD_LAYOUT_COUNTS,
                       .columns = calloc(count, sizeof *data->columns),
                       .n = observed->n};
    if (is_gaussian) {
        imputation->means = calloc(count, sizeof *imputation->means);
        data->covariance = calloc(count * count, sizeof *data->covariance);
    }
    for (size_t row = 0; row < observed->rows; row++) {
        data->rows += copies_of(imputation, row);
    }
    data->weights = calloc(data->rows + 1, sizeof *data->weights);
    bool is_whole =
        data->columns && data->weights && (!is_gaussian || (imputation->means && data->covariance));
    for (; is_whole && data->count < observed->count; data->count++) {
        chd_column *column = &data->columns[data->count];
        *column = observed->columns[data->count];
        column->values = column->levels ? NULL : calloc(data->rows + 1, sizeof *column->values);
        column->codes = column->levels ? calloc(data->rows + 1, sizeof *column->codes) : NULL;
        is_whole = column->values || column->codes;
    }
    return is_whole;
}

chd_status chd_imputation_new(const chd_data *observed, chd_imputation_settings settings,
                              chd_imputation **imputation) {
    chd_imputation *made = calloc(1, sizeof *made);
    size_t *donors = calloc(observed->count, sizeof *donors);
    chd_status status = CHD_ERROR_MEMORY;
    if (made && donors) {
        *made = (chd_imputation){.observed = observed, .settings = settings};
        if (allocate(made)) {
            fill_from_donors(made, donors);
            status = made->means ? add_products(made) : CHD_OK;
        }
    }
    free(donors);
    if (status) {
        chd_imputation_free(made);
    }
    *imputation = status ? NULL : made;
    return status;
}

void chd_imputation_free(chd_imputation *imputation) {
    if (imputation) {
        chd_data *data = &imputation->completed;
        for (int v = 0; v < data->count; v++) {
            free(data->columns[v].values);
            free(data->columns[v].codes);
        }
        free(data->columns);
        free(data->weights);
        free(data->covariance);
        free(imputation->means);
        free(imputation);
    }
}

/* `matrix` has room for the covariance of the row's missing values. */
static chd_status expect_row(chd_imputation *imputation, chd_row_inference *work, size_t place,
                             double *matrix) {
    chd_data *data = &imputation->completed;
    chd_posterior posterior;
    chd_status status = chd_infer_covariance(work->inference, work->row, NULL, &posterior, matrix);
    for (int u = 0; u < data->count && !status; u++) {
        if (!isnan(work->row[u])) {
            continue;
        }
        data->columns[u].values[place] = posterior.means[u];
        for (int v = 0; v < data->count; v++) {
            if (isnan(work->row[v])) {
                data->covariance[(size_t)u * data->count + v] += data->weights[place] * *matrix++;
            }
        }
    }
    return status;
}

/* A place draws the same random numbers at every step, so that the steps can come to rest. */
static chd_status draw_row(chd_imputation *imputation, chd_row_inference *work, size_t place) {
    chd_random random = chd_random_stream(chd_scramble(imputation->settings.seed), place);
    chd_status status = chd_draw_missing(work->inference, work->row, &random);
    for (int v = 0; v < imputation->completed.count && !status; v++) {
        put_cell(&imputation->completed.columns[v], place, work->row[v]);
    }
    return status;
}

/* If it is cancelled, the later rows keep their last completions. */
static chd_status complete_rows(chd_imputation *imputation, chd_limits *limits,
                                chd_row_inference *work) {
    const chd_data *observed = imputation->observed;
    size_t entries = imputation->means ? (size_t)observed->count * observed->count : 0;
    double *matrix = calloc(entries + 1, sizeof *matrix);
    chd_status status = matrix ? CHD_OK : CHD_ERROR_MEMORY;
    for (size_t i = 0; i < entries; i++) {
        imputation->completed.covariance[i] = 0;
    }
    for (size_t row = 0, place = 0;
         row < observed->rows && !status && !chd_count_work(limits, (size_t)observed->count);
         row++) {
        bool has_missing = count_missing(observed, row) > 0;
        size_t end = place + copies_of(imputation, row);
        for (; has_missing && place < end && !status; place++) {
            chd_take_row(work, observed, row);
            status = imputation->means ? expect_row(imputation, work, place, matrix)
                                       : draw_row(imputation, work, place);
        }
        place = end;
    }
    free(matrix);
    status = status || !imputation->means ? status : add_products(imputation);
    return !status && limits->is_cancelled ? CHD_ERROR_CANCELLED : status;
}

/* A Gaussian model of any graph is that of a chordal cover, fitted to the graph's own estimate. */
static chd_status fit_model(chd_reporter *reporter, const chd_imputation *imputation,
                            const chd_edges *graph, chd_model **model) {
    chd_data data = imputation->completed;
    chd_edges cover = {0};
    double *fitted = NULL;
    chd_status status = chd_chordal_cover(data.count, graph, &cover);
    if (!status && cover.count > graph->count) {
        fitted = malloc((size_t)data.count * data.count * sizeof *fitted);
        status = fitted ? chd_fit_covariance(data.count, data.n, data.covariance, graph, fitted)
                        : CHD_ERROR_MEMORY;
        data.covariance = fitted;
    }
    if (status && status != CHD_ERROR_MEMORY) {
        status = CHD_FAIL(reporter, CHD_ERROR_GRAPH,
                          "--missing em: the likelihood has no maximum on this graph; leave out "
                          "some edges, or give --decomposable");
    }
    chd_model_source source = {.data = &data,
                               .means = imputation->means,
                               .graphs = &(chd_weighted_graph){&cover, 1},
                               .graph_count = 1,
                               .class_name = imputation->settings.class_name};
    status = status ? status : chd_model_fit(reporter, &source, model);
    chd_edges_clear(&cover);
    free(fitted);
    return status;
}

/* A singular family is named as the predictive names it, but the cure here is another. */
static chd_status begin_inference(chd_reporter *reporter, const chd_model *model,
                                  const char *predictive, double ess, chd_row_inference *work) {
    chd_status status = chd_row_inference_init(reporter, model, predictive, ess, work);
    if (status != CHD_ERROR_DATA) {
        return status;
    }
    const char *message = reporter->message, *cure = strrchr(message, ';');
    return CHD_FAIL(reporter, status,
                    "--missing em: %.*s. Where they are observed together, one is an exact "
                    "function of the others; leave it out with --exclude",
                    (int)(cure ? cure - message : CHD_MESSAGE_SIZE), message);
}

/* Draws come from smoothed tables: under `map`, a cell that no draw reached would stay empty. */
static chd_status step(chd_reporter *reporter, chd_imputation *imputation, const chd_edges *graph,
                       double *log_likelihood) {
    chd_limits limits = {.reporter = reporter, .stage = "imputing", .done = NAN};
    chd_model *model = NULL;
    chd_row_inference work = {0};
    chd_status status = fit_model(reporter, imputation, graph, &model);
    if (!status) {
        status = begin_inference(reporter, model, imputation->means ? "map" : "half",
                                 imputation->settings.ess, &work);
    }
    if (!status) {
        status =
            chd_rows_log_likelihood(reporter, &limits, &work, imputation->observed, log_likelihood);
    }
    status = status ? status : complete_rows(imputation, &limits, &work);
    chd_row_inference_clear(&work);
    chd_model_free(model);
    return status;
}

chd_status chd_impute(chd_reporter *reporter, chd_imputation *imputation, const chd_edges *graph) {
    double tolerance = imputation->means ? exact_tolerance : drawn_tolerance;
    double log_likelihood = -INFINITY;
    chd_status status = CHD_OK;
    imputation->has_converged = false;
    for (int i = 0; i < MAX_STEPS && !imputation->has_converged && !status; i++) {
        double before = log_likelihood;
        status = chd_progress(reporter, "imputing", NAN, NAN)
                     ? step(reporter, imputation, graph, &log_likelihood)
                     : CHD_ERROR_CANCELLED;
        imputation->has_converged = !status && log_likelihood < before + tolerance;
    }
    return status;
}

chd_status chd_observed_log_likelihood(chd_reporter *reporter, const chd_imputation *imputation,
                                       const chd_edges *graph, double *log_likelihood) {
    chd_model *model = NULL;
    chd_row_inference work = {0};
    chd_status status = fit_model(reporter, imputation, graph, &model);
    status =
        status ? status : begin_inference(reporter, model, "map", imputation->settings.ess, &work);
    status = status ? status
                    : chd_rows_log_likelihood(reporter, NULL, &work, imputation->observed,
                                              log_likelihood);
    chd_row_inference_clear(&work);
    chd_model_free(model);
    return status;
}
