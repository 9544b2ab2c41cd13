#include "search/learn/validation.h"

#include <stdlib.h>

#include "data/draws.h"
#include "data/transform.h"
#include "model/fit/log_likelihood.h"
#include "model/prediction.h"
#include "search/learn/learn.h"
#include "search/learn/replicates.h"

static chd_status predict_rows(chd_prediction *prediction, const chd_data *rows) {
    chd_predictor *predictor = prediction->predictor;
    const chd_column *target = &rows->columns[prediction->target];
    chd_row_inference filling = {.model = predictor->model, .row = predictor->row};
    chd_status status = CHD_OK;
    for (size_t row = 0; !status && row < rows->rows; row++) {
        chd_row_facts facts = {chd_weight_of(rows, row),
                               .target_number = target->originals ? target->originals[row]
                                                                  : chd_cell_of(target, row)};
        if (facts.weight > 0) {
            chd_take_row(&filling, rows, row);
            status = chd_predict_row(prediction, facts);
        }
    }
    return chd_explain_inference(predictor, status, rows->source);
}

/* As `predict` does, so the errors are in the target's own units. */
static chd_status predict_target(chd_reporter *reporter, double ess, const chd_validation *all,
                                 const chd_model *model, const chd_data *held_out, int p,
                                 chd_fold *fold) {
    chd_predictor_settings settings = {all->predictives.words[p], isnan(ess) ? 1 : ess,
                                       .stage = "predicting"};
    chd_predictor predictor;
    chd_prediction prediction = {0};
    chd_status status = chd_predictor_init(&predictor, reporter, model, &settings);
    status = status ? status : chd_prediction_init(&prediction, &predictor, all->target);
    status = status ? status : predict_rows(&prediction, held_out);
    fold->compared = status ? fold->compared : prediction.compared;
    fold->errors[p] = prediction.errors;
    chd_prediction_clear(&prediction);
    chd_predictor_clear(&predictor);
    return status;
}

/* A predictive that does not suit the model leaves NaN. */
static chd_status predict_fold(chd_reporter *reporter, double ess, const chd_validation *all,
                               const chd_fit *fit, const chd_data *held_out, chd_fold *fold) {
    chd_limits limits = {.reporter = reporter, .stage = "predicting", .done = NAN};
    chd_model *model = NULL;
    chd_status status = chd_fit_model(reporter, fit, NULL, &model);
    for (int p = 0; p < all->predictives.count && !status; p++) {
        chd_row_inference work;
        status = chd_row_inference_init(reporter, model, all->predictives.words[p], ess, &work);
        if (!status) {
            status = chd_rows_log_likelihood(reporter, &limits, &work, held_out,
                                             &fold->log_likelihoods[p]);
        }
        if (!status && all->target >= 0) {
            status = predict_target(reporter, ess, all, model, held_out, p, fold);
        }
        if (status == CHD_ERROR_OPTION) {
            fold->log_likelihoods[p] = NAN;
            status = CHD_OK;
        }
        chd_row_inference_clear(&work);
    }
    chd_model_free(model);
    return status;
}

static chd_status learn_and_predict(chd_reporter *reporter, const chd_learn_settings *settings,
                                    const chd_validation *all, int number, double *weights,
                                    chd_fold *fold) {
    const chd_data *data = all->data;
    double *rest = weights + data->rows;
    chd_draw_fold(data, all->seed, number, all->fold_count, weights);
    for (size_t row = 0; row < data->rows; row++) {
        rest[row] = chd_weight_of(data, row) - weights[row];
        /* A wild row teaches less, but is as much to be predicted as any other. */
        weights[row] = data->is_downweighted ? weights[row] > 0 : weights[row];
    }
    chd_data held_out = chd_reweighted(data, weights), training = chd_reweighted(data, rest);
    chd_fit *fit = NULL;
    chd_column *columns = NULL;
    chd_status status = chd_refit_transforms(&training, &columns);
    training.columns = held_out.columns = columns;
    status = status ? status : chd_learn_replicate(reporter, settings, &training, &fit);
    if (!status) {
        *fold = (chd_fold){.n = held_out.n,
                           .edges = (double)fit->edge_count,
                           .is_stand_in = chd_model_is_stand_in(fit)};
        status = predict_fold(reporter, settings->setup.score.ess, all, fit, &held_out, fold);
    }
    chd_fit_free(fit);
    chd_refitted_columns_free(columns, data->count);
    return status;
}

static chd_status run_fold(chd_reporter *reporter, chd_learn_settings *settings, void *job,
                           int index) {
    const chd_validation *all = job;
    int number = index / all->scores.count;
    double *weights = calloc(2 * all->data->rows, sizeof *weights);
    settings->setup.score.name = all->scores.words[index % all->scores.count];
    chd_status status =
        weights ? learn_and_predict(reporter, settings, all, number, weights, &all->folds[index])
                : CHD_ERROR_MEMORY;
    free(weights);
    return status == CHD_ERROR_DATA || status == CHD_ERROR_GRAPH
               ? CHD_FAIL(reporter, status, "without fold %d, %s", number + 1, reporter->message)
               : status;
}

chd_status chd_run_folds(chd_reporter *reporter, const chd_learn_settings *settings,
                         chd_validation *all) {
    chd_replication work = {.stage = "cross-validating",
                            .run = run_fold,
                            .job = all,
                            .count = all->fold_count * all->scores.count,
                            .variables = all->data->count};
    all->folds = calloc(work.count, sizeof *all->folds);
    int finished = 0;
    chd_status status =
        all->folds ? chd_run_replicates(reporter, settings, &work, &finished) : CHD_ERROR_MEMORY;
    all->finished = finished / all->scores.count;
    if (!status && all->finished < 2) {
        return CHD_FAIL(reporter, CHD_ERROR_CANCELLED, "stopped before two folds were done");
    }
    if (!status && all->finished < all->fold_count) {
        chd_warn(reporter, "Cross-validation was interrupted after %d of its %d folds.",
                 all->finished, all->fold_count);
    }
    return status;
}
