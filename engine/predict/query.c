/* The job `query`: the distribution of some variables given the values of others. */
#include <stdlib.h>

#include "data/read/given.h"
#include "engine/context.h"
#include "engine/data/data.h"
#include "engine/jobs.h"
#include "engine/predict/predictor.h"
#include "model/query.h"

enum {
    MAX_JOINT_CELLS = 4096,
    MAX_LINES = 18, /* of each list in the summary */
    MAX_MEANS = 6   /* on each line of the joint table there */
};

typedef struct query {
    chd_predictor predictor;
    chd_known_columns known;
    bool *is_asked; /* by column; and then room for what `given` marks */
    chd_given given;
    chd_conditional conditional;
    chd_report *report;
} query;

static chd_status read_query(chd_context *context, query *work) {
    const chd_model *model = work->predictor.model;
    chd_status status = chd_know_columns_of(model, &work->known);
    status = status ? status : chd_adopt_missing_codes(&work->known, &work->given.spelling);
    status = status ? status
                    : chd_mark_option(context,
                                      (chd_column_names){&context->reporter, "query", model->source,
                                                         &work->known.names},
                                      work->is_asked);
    size_t width = (size_t)work->known.count;
    work->given = (chd_given){
        &context->reporter,   &work->known,
        work->given.spelling, memcpy(work->is_asked + width, work->is_asked, width * sizeof(bool)),
        work->predictor.row,  0};
    const char *list = NULL;
    for (size_t i = 0; !status && (list = chd_option_item(context, "given", i)); i++) {
        status = chd_read_given(&work->given, list);
    }
    for (int j = model->count; !status && j < work->known.count; j++) {
        if (isnan(work->predictor.row[j])) {
            return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                            "a query needs the value of the covariate %s; add it to --given",
                            CHD_QUOTE(model->columns[j].name));
        }
    }
    if (!status && !chd_take_off_regression(&work->predictor)) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "a model with lags needs earlier rows, which a query lacks; predict from "
                        "rows of data instead, with --target");
    }
    return status;
}

/* The summary's line for the table's latest row, if there is room for it. */
static void add_line(const chd_member *table, const char *heading, const char *line) {
    size_t rows = chd_row_count(table);
    if (rows > 0 && rows <= MAX_LINES + 1) {
        chd_remark_on(table->report, rows == 1 ? heading : "",
                      rows > MAX_LINES ? "and more, which --json lists" : "%s", line);
    }
}

static void add_margins(const query *work) {
    const chd_model *model = work->predictor.model;
    const chd_posterior *posterior = &work->conditional.posterior;
    chd_member *table = CHD_TABLE(work->report, "margins");
    CHD_COLUMN(table, "variable", .names = chd_variables(work->report));
    CHD_COLUMN(table, "level", .type = CHD_ARRAY_STRING, .omits_missing = true);
    CHD_COLUMN(table, "probability", .omits_missing = true);
    CHD_COLUMN(table, "mean", .omits_missing = true);
    CHD_COLUMN(table, "sd", .omits_missing = true);
    for (int v = 0; v < model->count; v++) {
        const chd_column *column = &model->columns[v];
        int levels = chd_level_count(column);
        char **labels = chd_level_labels(column);
        for (int level = 0; work->is_asked[v] && level < (levels ? levels : 1); level++) {
            chd_estimate estimate =
                levels
                    ? (chd_estimate){level,
                                     chd_level_probability(&work->predictor, posterior, v, level),
                                     NAN, NAN}
                    : chd_estimate_missing(&work->predictor, posterior, v);
            chd_put(table, v);
            chd_put_string(table, levels ? labels[level] : NULL);
            chd_put(table, estimate.probability);
            chd_put(table, estimate.mean);
            chd_put(table, estimate.sd);
            add_line(table, "Margins",
                     levels ? CHD_FORMAT("%s = %s: %.4g", CHD_NAME(column->name),
                                         CHD_NAME(labels[level]), estimate.probability)
                            : CHD_FORMAT("%s: mean %.6g, sd %.6g", CHD_NAME(column->name),
                                         estimate.mean, estimate.sd));
        }
    }
}

/* The covariance is that given the evidence alone, whatever cell has been looked at since. */
static void add_correlations(const query *work) {
    const chd_conditional *asked = &work->conditional;
    const chd_column *columns = work->predictor.model->columns;
    chd_member *table = CHD_TABLE(work->report, "correlations");
    CHD_COLUMN(table, "from", .names = chd_variables(work->report));
    CHD_COLUMN(table, "to", .names = chd_variables(work->report));
    CHD_COLUMN(table, "correlation");
    for (size_t i = 0; i < asked->continuous_count; i++) {
        for (size_t j = i + 1; j < asked->continuous_count; j++) {
            int u = asked->continuous[i], v = asked->continuous[j];
            double correlation = chd_conditional_correlation(asked, i, j);
            if (isfinite(correlation)) {
                chd_put(table, u);
                chd_put(table, v);
                chd_put(table, correlation);
                if (chd_row_count(table) <= MAX_LINES + 1) {
                    add_line(table, "Pairs",
                             CHD_FORMAT("%s, %s: correlation %.4f", CHD_NAME(columns[u].name),
                                        CHD_NAME(columns[v].name), correlation));
                }
            }
        }
    }
}

/* For the cell that is in the row. */
static void put_cell(const query *work, chd_member *table, double probability) {
    const chd_conditional *asked = &work->conditional;
    chd_text *line = CHD_SHORT_TEXT;
    for (size_t i = 0; i < asked->discrete_count; i++) {
        int v = asked->discrete[i];
        const char *label = work->predictor.model->columns[v].labels[(int)work->predictor.row[v]];
        chd_put_string(table, label);
        chd_text_add(line, "%s%s", i ? ", " : "", CHD_NAME(label));
    }
    chd_end_list(table);
    chd_put(table, probability);
    chd_text_add(line, ": %.4g", probability);
    for (int is_sd = 0; is_sd < 2; is_sd++) {
        for (size_t i = 0; i < asked->continuous_count; i++) {
            chd_estimate estimate =
                chd_estimate_missing(&work->predictor, &asked->posterior, asked->continuous[i]);
            chd_put(table, is_sd ? estimate.sd : estimate.mean);
            if (!is_sd && !isnan(estimate.mean) && i < MAX_MEANS) {
                chd_text_add(line, i ? ", %.6g" : "; mean %.6g", estimate.mean);
            }
        }
        chd_end_list(table);
    }
    add_line(table, "", line->bytes);
}

static void name_variables(const query *work, const char *heading, const char *words,
                           const int *variables, size_t count) {
    if (count > 0) {
        chd_remark_on(work->report, heading, "%s", words);
        chd_remark_list(work->report, ", ", 1);
    }
    for (size_t i = 0; i < count; i++) {
        chd_remark_item(work->report, "%s",
                        CHD_NAME(work->predictor.model->columns[variables[i]].name));
    }
}

static chd_status add_joint(query *work) {
    chd_conditional *asked = &work->conditional;
    if (asked->discrete_count == 0 || asked->discrete_count + asked->continuous_count == 1) {
        return CHD_OK;
    }
    if (asked->cells > MAX_JOINT_CELLS) {
        chd_note(work->predictor.reporter,
                 "The joint table would have more than %d cells, so only its margins are given.",
                 MAX_JOINT_CELLS);
        return CHD_OK;
    }
    chd_member *table = CHD_TABLE(work->report, "joint");
    CHD_COLUMN(table, "levels", .type = CHD_ARRAY_STRING, .has_lists = true);
    CHD_COLUMN(table, "probability");
    CHD_COLUMN(table, "means", .has_lists = true);
    CHD_COLUMN(table, "sds", .has_lists = true);
    name_variables(work, "Joint", "of", asked->discrete, asked->discrete_count);
    name_variables(work, "", "with the mean of", asked->continuous, asked->continuous_count);
    chd_status status = chd_count_bytes(&work->predictor.limits,
                                        24 * asked->cells * (double)asked->continuous_count);
    double probability = 0;
    for (int cell = 0; !status && cell < (int)asked->cells &&
                       !(status = chd_condition_on_cell(asked, cell, &probability));
         cell++) {
        put_cell(work, table, probability);
    }
    return status;
}

static chd_status answer(const chd_context *context, query *work) {
    chd_status status = chd_conditional_init(&work->conditional, &work->predictor, work->is_asked);
    double log_likelihood = work->conditional.log_likelihood;
    if (!status && isinf(log_likelihood)) {
        return CHD_FAIL(work->predictor.reporter, CHD_ERROR_DATA,
                        "what is given is impossible: it has probability zero under --predictive "
                        "%s; check the values, or use a predictive that smooths",
                        chd_option_text(context, "predictive"));
    }
    if (!status) {
        work->report = chd_begin_model_report(context, work->predictor.model);
        chd_add_integer(work->report, "given", work->given.count);
        chd_add_number(work->report, "mean_log_likelihood", log_likelihood);
        chd_remark_on(work->report, "Given", "%d value%s, of log-likelihood %s", work->given.count,
                      chd_plural(work->given.count), CHD_FIGURE(log_likelihood, 4));
        add_margins(work);
        status = add_joint(work);
        add_correlations(work);
    }
    return chd_explain_inference(&work->predictor, status, "the query");
}

chd_status chd_query(chd_context *context, const chd_model *model, chd_result **result) {
    size_t width = (size_t)model->count + model->covariate_count;
    query work = {.given.spelling.notation = CHD_PLAIN_NOTATION,
                  .is_asked = calloc(2 * width, sizeof(bool))};
    *result = NULL;
    chd_status status = work.is_asked ? chd_admit_options(context, "query") : CHD_ERROR_MEMORY;
    if (!status && !chd_option_given(context, "query")) {
        status =
            CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                     "give rows of data after the model, or ask about variables with --query A,B");
    }
    status = status ? status : chd_open_predictor(context, model, "answering", &work.predictor);
    status = status ? status : read_query(context, &work);
    status = status ? status : answer(context, &work);
    if (status) {
        chd_report_free(work.report);
    } else {
        status = chd_make_result(context, work.report, NULL, NULL, result);
    }
    chd_conditional_clear(&work.conditional);
    chd_known_columns_clear(&work.known);
    chd_predictor_clear(&work.predictor);
    chd_spelling_clear(&work.given.spelling);
    free(work.is_asked);
    return chd_finish(&context->reporter, status);
}
