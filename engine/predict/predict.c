/* The job `predict`: score each row as it comes, and keep only sums. */
#include <stdlib.h>

#include "data/column_names.h"
#include "engine/context.h"
#include "engine/options.h"
#include "engine/predict/answers.h"
#include "engine/predict/report.h"
#include "report/json.h"

enum {
    CELLS_PER_PROGRESS = 1 << 16
};

/* Rows of one kind, of which the first few are named. */
typedef struct exceptions {
    chd_listing rows;
    double weight;
} exceptions;

typedef struct prediction {
    chd_predictor predictor;
    chd_source source;
    chd_answers answers;
    int target;      /* or -1 */
    bool *is_target; /* by variable */

    size_t rows_with_missing;
    exceptions impossible, unscored;
    double weight, log_likelihood;     /* over the possible rows */
    double target_weight, loss, error; /* over those with a target; squared errors, or misses */
} prediction;

static void except(const prediction *work, exceptions *kind) {
    chd_list(&kind->rows, chd_snippet_of("%zu", work->source.row).text);
    kind->weight += work->source.weight;
}

static chd_status choose_target(prediction *work) {
    const chd_predictor *predictor = &work->predictor;
    const char *name = chd_option_text(predictor->context, "target");
    chd_column_names names = {&predictor->context->reporter, "target", predictor->model->source,
                              &predictor->names};
    chd_status status = name ? chd_find_column(names, name, &work->target) : CHD_OK;
    if (status || work->target < 0) {
        return status;
    }
    if (work->target >= predictor->model->count) {
        return CHD_FAIL(&predictor->context->reporter, CHD_ERROR_OPTION,
                        "--target %s is a covariate, which the model takes as given",
                        chd_quote(name).text);
    }
    work->is_target = calloc((size_t)predictor->model->count, sizeof *work->is_target);
    if (work->is_target) {
        work->is_target[work->target] = true;
    }
    return work->is_target ? CHD_OK : CHD_ERROR_MEMORY;
}

/* The log loss is a difference of log-likelihoods, so it stays finite where the probability would
 * round to zero. A row whose other values are impossible has no prediction, and counts as a miss.
 */
static void judge_target(prediction *work, double log_likelihood, const chd_posterior *posterior) {
    const chd_source *source = &work->source;
    double actual = work->predictor.row[work->target], weight = source->weight;
    if (isnan(actual) || weight == 0) {
        return;
    }
    chd_estimate estimate = chd_estimate_missing(&work->predictor, posterior, work->target);
    work->target_weight += weight;
    work->loss +=
        isinf(log_likelihood) ? INFINITY : weight * (posterior->log_likelihood - log_likelihood);
    if (work->predictor.model->columns[work->target].levels > 0) {
        work->error += weight * (estimate.level != actual);
    } else {
        bool is_missing = false;
        chd_cell cell = chd_source_cell(source, (size_t)source->fields[work->target]);
        work->error +=
            weight *
            pow(chd_cell_value(&source->rows.spelling, cell, &is_missing) - estimate.mean, 2);
    }
}

static chd_status score_row(prediction *work, double *log_likelihood, chd_posterior *of_target) {
    chd_predictor *predictor = &work->predictor;
    chd_status status = chd_infer(predictor->inference, predictor->row, log_likelihood);
    if (!status && work->target >= 0) {
        double actual = predictor->row[work->target];
        predictor->row[work->target] = NAN;
        status =
            chd_infer_missing(predictor->inference, predictor->row, work->is_target, of_target);
        predictor->row[work->target] = actual;
    }
    if (status) {
        return status;
    }
    if (work->target >= 0) {
        judge_target(work, *log_likelihood, of_target);
    }
    if (isfinite(*log_likelihood)) {
        work->weight += work->source.weight;
        work->log_likelihood += work->source.weight * *log_likelihood;
    } else if (work->source.weight > 0) {
        except(work, &work->impossible);
    }
    return CHD_OK;
}

static chd_status predict_row(prediction *work) {
    chd_predictor *predictor = &work->predictor;
    int missing_cells = 0;
    for (int v = 0; v < predictor->model->count; v++) {
        missing_cells += isnan(predictor->row[v]) != 0;
    }
    work->rows_with_missing +=
        missing_cells > (work->target >= 0 && isnan(predictor->row[work->target]));
    double log_likelihood = NAN;
    chd_posterior posterior = {.log_likelihood = NAN};
    chd_status status = CHD_OK;
    if (chd_take_off_regression(predictor)) {
        status = score_row(work, &log_likelihood, &posterior);
    } else {
        except(work, &work->unscored);
    }
    status = status ? status : chd_answer_row(&work->answers, log_likelihood, &posterior);
    if (!status && chd_answers_want_missing(&work->answers)) {
        posterior.log_likelihood = log_likelihood;
        if (missing_cells > 0 && isfinite(log_likelihood)) {
            status = chd_infer_missing(predictor->inference, predictor->row, NULL, &posterior);
        }
        status = status ? status : chd_answer_missing(&work->answers, &posterior);
    }
    return status ? chd_explain_inference(predictor, status, chd_source_place(&work->source).text)
                  : CHD_OK;
}

static chd_status predict_rows(prediction *work) {
    chd_context *context = work->predictor.context;
    chd_source *source = &work->source;
    const chd_model *model = work->predictor.model;
    size_t period = CELLS_PER_PROGRESS / model->count / model->graph_count + 1;
    chd_status status = CHD_OK;
    while (!status && !chd_answers_are_stuck(&work->answers) &&
           !(status = chd_source_next(source)) && !source->has_ended) {
        status = predict_row(work);
        if (!status && source->row % period == 0 &&
            !chd_progress(&context->reporter, "predicting", NAN, NAN)) {
            status = CHD_FAIL(&context->reporter, CHD_ERROR_CANCELLED, "stopped after %zu rows",
                              source->row);
        }
    }
    if (!status && source->has_ended && work->weight + work->impossible.weight == 0) {
        return CHD_FAIL(
            &context->reporter, CHD_ERROR_DATA, "%s has no rows %s", source->name,
            source->row == 0
                ? "of data"
                : "that have a weight, and any covariates and earlier rows that the model needs");
    }
    return status;
}

static void warn_of_exceptions(const prediction *work) {
    const chd_context *context = work->predictor.context;
    const chd_listing *impossible = &work->impossible.rows, *unscored = &work->unscored.rows;
    if (impossible->count > 0) {
        chd_warn(&context->reporter,
                 "The model finds row%s %s impossible: the probability is zero.%s",
                 chd_plural(impossible->count), chd_listed(impossible).text,
                 chd_option_is(context, "predictive", "map")
                     ? " --predictive half gives every combination of levels a chance."
                     : "");
    }
    if (unscored->count > 0) {
        chd_warn(&context->reporter, "No answer for row%s %s, for want of %s.",
                 chd_plural(unscored->count), chd_listed(unscored).text,
                 work->predictor.model->lags ? "complete earlier rows, or of a covariate"
                                             : "a covariate");
    }
}

static json_t *prediction_json(const prediction *work) {
    double mean = work->log_likelihood / work->weight, error = work->error / work->target_weight;
    const chd_column *target =
        work->target < 0 ? NULL : &work->predictor.model->columns[work->target];
    json_t *json = json_pack(
        "{sI so so so sI sI sI sI sO* sO*}", "rows", (json_int_t)work->source.row, "n",
        chd_json_number(work->weight + work->impossible.weight), "mean_log_likelihood",
        chd_json_number(work->impossible.weight > 0 ? -INFINITY : mean),
        "mean_log_likelihood_of_possible", chd_json_number(mean), "impossible_rows",
        (json_int_t)work->impossible.rows.count, "unscored_rows",
        (json_int_t)work->unscored.rows.count, "rows_with_gaps",
        (json_int_t)work->rows_with_missing, "unseen_cells", (json_int_t)work->source.unseen,
        "predictions", work->answers.predictions, "gaps", work->answers.missing_cells);
    if (target &&
        json_object_update_new(
            json, json_pack("{ss so so so}", "target", target->name, "target_n",
                            chd_json_number(work->target_weight), "log_loss",
                            chd_json_number(work->loss / work->target_weight),
                            target->levels ? "accuracy" : "rmse",
                            chd_json_number(target->levels ? 1 - error : sqrt(error)))) != 0) {
        json_decref(json);
        return NULL;
    }
    return json;
}

static chd_status predict(chd_context *context, const chd_model *model, const char *path,
                          const chd_table *table, chd_result **result) {
    *result = NULL;
    if (chd_option_given(context, "query") || chd_option_given(context, "given")) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--query and --given do not apply to rows of data; give one or the other");
    }
    prediction work = {.target = -1};
    chd_status status = chd_predictor_init(&work.predictor, context, model);
    status = status ? status : choose_target(&work);
    status =
        status ? status : chd_source_open(&work.source, &work.predictor, path, table, work.target);
    status =
        status ? status : chd_answers_open(&work.answers, &work.source, work.target, table != NULL);
    status = chd_answers_close(&work.answers, status ? status : predict_rows(&work));
    if (!status) {
        warn_of_exceptions(&work);
        status = chd_prediction_result(context, model, prediction_json(&work), result);
    }
    json_decref(work.answers.predictions);
    json_decref(work.answers.missing_cells);
    chd_source_close(&work.source);
    chd_predictor_clear(&work.predictor);
    free(work.is_target);
    return chd_finish(&context->reporter, status);
}

chd_status chd_predict(chd_context *context, const chd_model *model, const char *path,
                       chd_result **result) {
    return predict(context, model, path, NULL, result);
}

chd_status chd_predict_table(chd_context *context, const chd_model *model, const chd_table *table,
                             chd_result **result) {
    return predict(context, model, NULL, table, result);
}
