/* The job `predict`: rows are matched to the model's columns, and scored as they come. */
#include <stdlib.h>

#include "engine/context.h"
#include "engine/data/data.h"
#include "engine/jobs.h"
#include "engine/predict/answers.h"
#include "engine/predict/predictor.h"

typedef struct work {
    chd_predictor predictor;
    chd_prediction prediction;
    chd_known_columns known;
    chd_data_options options;
    chd_matched_rows rows;
    chd_answers answers;
    chd_text *impossible, *unscored; /* lists of rows */
    double (*sums)[2]; /* for a model without means: each variable's count of values, and sum */
} work;

static chd_status choose_target(chd_context *context, work *job, int *target) {
    const chd_model *model = job->predictor.model;
    const char *name = chd_option_text(context, "target");
    chd_column_names names = {&context->reporter, "target", model->source, &job->known.names};
    chd_status status = name ? chd_find_column(names, name, target) : CHD_OK;
    if (!status && *target >= model->count) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--target %s is a covariate, which the model takes as given",
                        CHD_QUOTE(name));
    }
    return status ? status : chd_prediction_init(&job->prediction, &job->predictor, *target);
}

static chd_status open_rows(chd_context *context, work *job, const char *path,
                            const chd_table *table) {
    const chd_model *model = job->predictor.model;
    chd_match_settings settings = {&job->options.settings,
                                   table,
                                   path,
                                   &job->known,
                                   .target = -1,
                                   .is_series = model->lags > 0,
                                   .values = job->predictor.row};
    chd_status status = chd_read_data_options(context, CHD_SOURCE_FILE, &job->options);
    const chd_file_format *format = &job->options.settings.format;
    if (table && (format->separator || format->encoding || format->decimal || format->lines ||
                  format->skipped_lines || format->header_rows || format->has_no_header ||
                  format->is_transposed)) {
        chd_note(
            &context->reporter,
            "Options that describe a file have no effect on a table in memory."); /* they may have
                                                                                     served in
                                                                                     training */
    }
    status = status ? status : chd_know_columns_of(model, &job->known);
    status = status ? status : choose_target(context, job, &settings.target);
    return status ? status : chd_matched_rows_open(&job->rows, &context->reporter, &settings);
}

/* The result for a table in memory always has the filled rows. */
static bool gives_values(const work *job) {
    const chd_answers *answers = &job->answers;
    return job->prediction.target >= 0 || answers->kinds[CHD_FILLED].is_open ||
           answers->kinds[CHD_MISSING_VALUES].is_open ||
           (answers->keeps_rows && job->prediction.incomplete_rows > 0);
}

/* A model of a matrix takes the means as 0. Rows that are plainly not centred would all be
 * predicted wrongly: their mean is over half a deviation and five standard errors away. */
static chd_status check_centred(const work *job) {
    const chd_model *model = job->predictor.model;
    for (int v = 0; job->sums && v < model->count; v++) {
        double count = job->sums[v][0], mean = job->sums[v][1] / count;
        double deviation = sqrt(model->squares[v] / model->degrees_of_freedom);
        if (count > 0 && fabs(mean) > deviation * (0.5 + 5 / sqrt(count))) {
            return CHD_FAIL(job->predictor.reporter, CHD_ERROR_DATA,
                            "%s: column %s has a mean of %.4g, but %s was fitted to a matrix, "
                            "whose means are 0; centre the columns, and standardise them if the "
                            "matrix held correlations, or learn the model from rows",
                            job->rows.name, CHD_QUOTE(model->columns[v].name), mean, model->source);
        }
    }
    return CHD_OK;
}

static chd_status predict_row(work *job) {
    const chd_matched_rows *rows = &job->rows;
    for (int v = 0; job->sums && v < job->predictor.model->count; v++) {
        if (!isnan(rows->settings.values[v])) {
            job->sums[v][0]++;
            job->sums[v][1] += rows->settings.values[v];
        }
    }
    if (rows->is_after_break) {
        chd_forget_earlier_rows(&job->predictor);
    }
    chd_row_facts facts = {rows->weight, rows->target_number, rows->has_unseen_target};
    chd_status status = chd_predict_row(&job->prediction, facts);
    double log_likelihood = job->prediction.log_likelihood;
    if (isnan(log_likelihood) || (isinf(log_likelihood) && rows->weight > 0)) {
        chd_text_add_item(isnan(log_likelihood) ? job->unscored : job->impossible,
                          CHD_FORMAT("%zu", rows->row));
    }
    status = status ? status : chd_answer_row(&job->answers);
    return status ? chd_explain_inference(&job->predictor, status,
                                          chd_add_row_place(CHD_SHORT_TEXT, rows))
                  : CHD_OK;
}

/* Whether every stream has failed, as when `head` stops reading. The rows may never end. */
static bool is_abandoned(const chd_answers *answers) {
    int open = 0, broken = 0;
    for (int k = 0; k < CHD_ANSWER_KINDS; k++) {
        open += answers->kinds[k].is_open;
        broken += answers->kinds[k].out.error != 0;
    }
    return open > 0 && broken == open;
}

static chd_status predict_rows(work *job) {
    chd_matched_rows *rows = &job->rows;
    chd_status status = CHD_OK;
    while (!status && !is_abandoned(&job->answers) && !(status = chd_matched_rows_next(rows)) &&
           !rows->has_ended) {
        status = predict_row(job);
    }
    /* What stopped this job may have stopped the writer of its rows too, and so ended them. */
    if (!status && !chd_progress(job->predictor.reporter, "predicting", 1, NAN)) {
        return CHD_FAIL(job->predictor.reporter, CHD_ERROR_CANCELLED,
                        "%s: stopped while predicting", rows->name);
    }
    if (!status && rows->has_ended && job->prediction.possible + job->prediction.impossible == 0) {
        return CHD_FAIL(
            job->predictor.reporter, CHD_ERROR_DATA, "%s has no rows %s", rows->name,
            rows->row == 0
                ? "of data"
                : "that have a weight, and any covariates and earlier rows that the model needs");
    }
    return status;
}

/* Ends the lists. */
static void warn_of_rows(const chd_context *context, const work *job) {
    size_t impossible = job->impossible->items, unscored = job->unscored->items;
    if (impossible > 0) {
        chd_warn(&context->reporter,
                 "The model finds row%s %s impossible: the probability is zero.%s",
                 chd_plural(impossible), chd_text_end_items(job->impossible),
                 chd_option_is(context, "predictive", "map")
                     ? CHD_SPELL(&context->reporter,
                                 " --predictive half gives every combination of levels a chance.")
                     : "");
    }
    if (unscored > 0) {
        chd_warn(&context->reporter, "No prediction for row%s %s: %s.", chd_plural(unscored),
                 chd_text_end_items(job->unscored),
                 job->predictor.model->lags
                     ? "an earlier row is incomplete, or a covariate is missing"
                     : "a covariate is missing");
    }
}

/* A sum of weights, which is a count if there are none. */
#define WEIGHT(sum) CHD_FIGURE(sum, (sum) == floor(sum) ? 0 : 1)

static void report_likelihood(chd_report *report, const work *job) {
    const chd_prediction *sums = &job->prediction;
    size_t rows = job->rows.row, impossible = job->impossible->items;
    double n = sums->possible + sums->impossible, mean = sums->log_likelihoods / sums->possible;
    chd_add_integer(report, "rows", (double)rows);
    chd_add_number(report, "n", n);
    chd_add_number(report, "mean_log_likelihood", sums->impossible > 0 ? NAN : mean);
    chd_add_number(report, "mean_log_likelihood_of_possible", mean);
    chd_add_integer(report, "impossible_rows", (double)impossible);
    chd_add_integer(report, "unscored_rows", (double)job->unscored->items);
    chd_add_integer(report, "rows_with_gaps", (double)sums->incomplete_rows);
    chd_add_integer(report, "unseen_cells", (double)job->rows.unseen);
    chd_add_integer(report, "absent_variables", job->rows.absent);
    chd_remark_on(report, "Data", "%s row%s, %s with missing values", CHD_FIGURE(rows, 0),
                  chd_plural(rows), CHD_FIGURE(sums->incomplete_rows, 0));
    if (job->rows.absent > 0) {
        chd_remark_more(report, "; no column for %d of the model's variables", job->rows.absent);
    }
    if (n != (double)rows) {
        chd_remark_more(report,
                        job->rows.weight_field < 0
                            ? "; the means are over the %s that can be scored"
                            : "; the means are over a weight of %s",
                        WEIGHT(n));
    }
    if (impossible == 0) {
        chd_remark_on(report, "Fit", "mean log-likelihood %s per row%s", CHD_FIGURE(mean, 4),
                      sums->incomplete_rows ? ", of the values that it has" : "");
        return;
    }
    chd_remark_on(report, "Fit",
                  "%s impossible row%s, so the mean log-likelihood is minus infinity",
                  CHD_FIGURE(impossible, 0), chd_plural(impossible));
    if (!isnan(mean)) {
        chd_remark_more(report, "; over the rest it is %s", CHD_FIGURE(mean, 4));
    }
}

static void report_target(chd_report *report, const chd_prediction *sums) {
    const chd_column *target = &sums->predictor->model->columns[sums->target];
    double seen = sums->compared - sums->unseen, loss = sums->losses / seen,
           error = sums->errors / sums->compared;
    bool has_levels = chd_level_count(target) > 0;
    double figure = has_levels ? 1 - error : sqrt(error);
    chd_add_string(report, "target", target->name);
    chd_add_number(report, "target_n", sums->compared);
    chd_add_number(report, "log_loss", isinf(loss) ? NAN : loss);
    chd_add_number(report, "log_loss_n", seen);
    chd_add_number(report, has_levels ? "accuracy" : "rmse", figure);
    if (chd_is_ordinal(target)) {
        chd_add_number(report, "rmse", sqrt(sums->level_errors / seen));
    }
    chd_remark_on(report, "Target", "%s:", CHD_NAME(target->name));
    if (sums->compared == 0) {
        chd_remark_more(report, "no row has a value to compare with; see --predictions~FILE");
        return;
    }
    chd_remark_more(report, has_levels ? "accuracy %.4f," : "RMSE %.6g,", figure);
    if (sums->unseen > 0) {
        chd_remark_more(
            report,
            "n~=~%s, with %s of classes that training never saw counted as wrong; over the rest,",
            WEIGHT(sums->compared), WEIGHT(sums->unseen));
    }
    chd_remark_more(report, "log loss %s, n~=~%s", isinf(loss) ? "infinite" : CHD_FIGURE(loss, 4),
                    WEIGHT(seen));
}

chd_status chd_predict_rows(chd_context *context, const chd_model *model, const char *path,
                            const chd_table *table, chd_result **result) {
    chd_report *report = chd_begin_model_report(context, model);
    work job = {.impossible = CHD_SHORT_TEXT, .unscored = CHD_SHORT_TEXT};
    job.answers = (chd_answers){.rows = &job.rows,
                                .prediction = &job.prediction,
                                .report = report,
                                .keeps_rows = table != NULL};
    *result = NULL;
    chd_status status = chd_admit_options(context, "predict");
    status = status ? status : chd_open_predictor(context, model, "predicting", &job.predictor);
    status = status ? status : open_rows(context, &job, path, table);
    status = status ? status : chd_answers_open(&job.answers, context);
    if (!status && model->lacks_means &&
        !(job.sums = calloc((size_t)model->count, sizeof *job.sums))) {
        status = CHD_ERROR_MEMORY;
    }
    status = status ? status : predict_rows(&job);
    status = status || !gives_values(&job) ? status : check_centred(&job);
    free(job.sums);
    bool is_whole = !status && job.rows.has_ended;
    status = chd_answers_close(&job.answers, &context->reporter, status);
    if (is_whole && (!status || status == CHD_ERROR_IO)) {
        report_likelihood(report, &job);
        warn_of_rows(context, &job);
        if (job.prediction.target >= 0) {
            report_target(report, &job.prediction);
        }
        status = chd_make_result(context, report, NULL, NULL, result) ? CHD_ERROR_MEMORY : status;
    } else {
        chd_report_free(report);
    }
    chd_matched_rows_close(&job.rows);
    free(job.options.lists);
    chd_known_columns_clear(&job.known);
    chd_prediction_clear(&job.prediction);
    chd_predictor_clear(&job.predictor);
    return chd_finish(&context->reporter, status);
}

static chd_status without_result_on_failure(chd_status status, chd_result **result) {
    if (status) {
        chd_result_free(*result);
        *result = NULL;
    }
    return status;
}

chd_status chd_predict(chd_context *context, const chd_model *model, const char *path,
                       chd_result **result) {
    return without_result_on_failure(chd_predict_rows(context, model, path, NULL, result), result);
}

chd_status chd_predict_table(chd_context *context, const chd_model *model, const chd_table *table,
                             chd_result **result) {
    return without_result_on_failure(chd_predict_rows(context, model, NULL, table, result), result);
}
