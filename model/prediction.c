#include "model/prediction.h"

#include <stdlib.h>

#include "base/order.h"
#include "data/transform.h"

chd_status chd_prediction_init(chd_prediction *prediction, chd_predictor *predictor, int target) {
    bool *is_target = calloc((size_t)predictor->model->count, sizeof *is_target);
    *prediction =
        (chd_prediction){.predictor = predictor, .target = target, .is_target = is_target};
    if (is_target && target >= 0) {
        is_target[target] = true;
    }
    return is_target ? CHD_OK : CHD_ERROR_MEMORY;
}

void chd_prediction_clear(chd_prediction *prediction) {
    free(prediction->is_target);
    *prediction = (chd_prediction){0};
}

/* The log loss is a difference of log-likelihoods, so it stays finite where the probability would
 * round to zero. A row whose other values are impossible has no prediction, and counts as a miss.
 * So does a row of an unseen class, which has no probability and so no log loss. */
static void compare_target(chd_prediction *sums, chd_row_facts facts) {
    const chd_predictor *predictor = sums->predictor;
    double actual = predictor->row[sums->target], weight = facts.weight;
    if (weight == 0 || (isnan(actual) && !facts.has_unseen_class)) {
        return;
    }
    chd_estimate estimate = chd_estimate_missing(predictor, &sums->posterior, sums->target);
    const chd_column *column = &predictor->model->columns[sums->target];
    const chd_transform *margin = &column->transform;
    bool is_discrete = chd_level_count(column) > 0;
    if (margin->thresholds && !isnan(actual)) {
        actual = (double)chd_count_below(margin->thresholds, margin->count - 1,
                                         actual + predictor->shifts[sums->target]);
        sums->level_errors += weight * pow(margin->values[(int)actual] - estimate.mean, 2);
    }
    sums->compared += weight;
    sums->errors += weight * (is_discrete ? estimate.level != actual
                                          : pow(facts.target_number - estimate.mean, 2));
    if (facts.has_unseen_class) {
        sums->unseen += weight;
    } else if (isinf(sums->log_likelihood)) {
        sums->losses = INFINITY;
    } else if (margin->thresholds) {
        sums->losses -= weight * log(chd_level_probability(predictor, &sums->posterior,
                                                           sums->target, (int)actual));
    } else {
        sums->losses += weight * (sums->posterior.log_likelihood - sums->log_likelihood);
    }
}

chd_status chd_predict_row(chd_prediction *prediction, chd_row_facts facts) {
    chd_predictor *predictor = prediction->predictor;
    double *row = predictor->row;
    int target = prediction->target, missing = 0;
    int observed = predictor->model->count - predictor->model->factor_count;
    for (int v = 0; v < observed; v++) {
        missing += isnan(row[v]) != 0;
    }
    prediction->missing_values = missing;
    prediction->incomplete_rows +=
        missing > (target >= 0 && target < observed && isnan(row[target]));
    prediction->log_likelihood = prediction->posterior.log_likelihood = NAN;
    if (!chd_take_off_regression(predictor)) {
        return chd_count_work(&predictor->limits, (size_t)predictor->model->count);
    }
    chd_status status = chd_infer(predictor->inference, row, &prediction->log_likelihood);
    if (!status && target >= 0) {
        double actual = row[target];
        row[target] = NAN;
        status = chd_infer_missing(predictor->inference, row, prediction->is_target,
                                   &prediction->posterior);
        row[target] = actual;
    }
    if (!status && target >= 0) {
        compare_target(prediction, facts);
    }
    if (isfinite(prediction->log_likelihood)) {
        prediction->possible += facts.weight;
        prediction->log_likelihoods += facts.weight * prediction->log_likelihood;
    } else {
        prediction->impossible += facts.weight;
    }
    return status;
}

chd_status chd_impute_row(chd_prediction *prediction) {
    const chd_predictor *predictor = prediction->predictor;
    prediction->posterior.log_likelihood = prediction->log_likelihood;
    return prediction->missing_values > 0 && isfinite(prediction->log_likelihood)
               ? chd_infer_missing(predictor->inference, predictor->row, NULL,
                                   &prediction->posterior)
               : CHD_OK;
}
