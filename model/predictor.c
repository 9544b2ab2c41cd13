#include "model/predictor.h"

#include <stdlib.h>
#include <string.h>

#include "data/transform.h"

chd_status chd_predictor_init(chd_predictor *predictor, chd_reporter *reporter,
                              const chd_model *model, const chd_predictor_settings *settings) {
    size_t count = (size_t)model->count, regressors = model->covariate_count + count * model->lags;
    *predictor = (chd_predictor){
        .reporter = reporter,
        .model = model,
        .limits = chd_limits_of(reporter, settings->stage, settings->memory),
        .row = calloc(count + regressors, sizeof *predictor->row),
        .shifts = calloc(count, sizeof *predictor->shifts),
        .regressors = calloc(regressors + 1, sizeof *predictor->regressors),
    };
    if (!predictor->row || !predictor->shifts || !predictor->regressors) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t j = 0; j < count + regressors; j++) {
        predictor->row[j] = NAN;
    }
    for (int c = 0; c < model->covariate_count; c++) {
        predictor->regressors[c].levels = model->columns[count + c].levels;
    }
    chd_predictive_settings choice = {settings->predictive, settings->ess, &predictor->limits};
    chd_status status = chd_count_bytes(&predictor->limits, chd_model_bytes(model));
    status = status ? status : chd_predictive_new(reporter, model, choice, &predictor->predictive);
    status = status ? status : chd_inference_new(predictor->predictive, &predictor->inference);
    if (!status) {
        chd_inference_limit(predictor->inference, &predictor->limits);
    }
    return chd_explain_limits(&predictor->limits, status, model->source, "fit a smaller model");
}

void chd_predictor_clear(chd_predictor *predictor) {
    chd_inference_free(predictor->inference);
    chd_predictive_free(predictor->predictive);
    free(predictor->row);
    free(predictor->shifts);
    free(predictor->regressors);
    *predictor = (chd_predictor){0};
}

chd_status chd_know_columns_of(const chd_model *model, chd_known_columns *known) {
    *known = (chd_known_columns){.columns = model->columns,
                                 .variables = model->count,
                                 .factors = model->factor_count,
                                 .count = model->count + model->covariate_count,
                                 .missing_codes = model->missing_codes,
                                 .missing_code_count = model->missing_code_count};
    return chd_known_columns_index(known);
}

bool chd_take_off_regression(chd_predictor *predictor) {
    const chd_model *model = predictor->model;
    if (!model->adjustment.slopes) {
        return true;
    }
    double *row = predictor->row, *earlier = row + model->count + model->covariate_count;
    size_t count = (size_t)model->count;
    int regressors = model->covariate_count + model->lags * model->count;
    bool is_known = true;
    for (int r = 0; r < regressors; r++) {
        is_known = is_known && !isnan(row[count + r]);
    }
    chd_adjustment_shifts(&model->adjustment, predictor->regressors, regressors, row + count,
                          predictor->shifts);
    chd_count_work(&predictor->limits, count * (size_t)model->adjustment.columns);
    if (model->lags > 0) {
        memmove(earlier + count, earlier, count * (model->lags - 1) * sizeof *row);
        memcpy(earlier, row, count * sizeof *row);
    }
    for (size_t v = 0; v < count; v++) {
        is_known = is_known && isfinite(predictor->shifts[v]);
    }
    for (size_t v = 0; is_known && v < count; v++) {
        row[v] -= predictor->shifts[v];
    }
    return is_known;
}

void chd_forget_earlier_rows(chd_predictor *predictor) {
    const chd_model *model = predictor->model;
    for (int i = 0; i < model->lags * model->count; i++) {
        predictor->row[model->count + model->covariate_count + i] = NAN;
    }
}

/* The moments of a normal score once it is back in its own units, by the trapezium rule. */
static void undo_normal_scores(const chd_column *column, chd_estimate *estimate) {
    enum {
        STEPS = 100
    }; /* each way, to five standard deviations */
    double median = chd_untransformed(&column->transform, estimate->mean), total = 0, sum = 0,
           squares = 0;
    for (int step = -STEPS; step <= STEPS; step++) {
        double z = 5.0 * step / STEPS, weight = exp(-z * z / 2);
        double offset =
            chd_untransformed(&column->transform, estimate->mean + z * estimate->sd) - median;
        total += weight;
        sum += weight * offset;
        squares += weight * offset * offset;
    }
    estimate->mean = median + sum / total;
    estimate->sd = sqrt(fmax(0, squares / total - pow(sum / total, 2)));
}

double chd_level_probability(const chd_predictor *predictor, const chd_posterior *posterior, int v,
                             int level) {
    const chd_transform *margin = &predictor->model->columns[v].transform;
    if (!margin->thresholds) {
        return posterior->probabilities[v][level];
    }
    double mean = posterior->means[v] + predictor->shifts[v];
    double scale = sqrt(2 * posterior->variances[v]);
    double low = level > 0 ? (margin->thresholds[level - 1] - mean) / scale : -INFINITY;
    double high =
        (size_t)level + 1 < margin->count ? (margin->thresholds[level] - mean) / scale : INFINITY;
    return (low > 0 ? erfc(low) - erfc(high) : erfc(-high) - erfc(-low)) / 2;
}

/* The mean and deviation of the levels' own values. */
static void average_levels(const chd_predictor *predictor, const chd_posterior *posterior, int v,
                           chd_estimate *estimate) {
    const chd_transform *margin = &predictor->model->columns[v].transform;
    double sum = 0, squares = 0;
    for (size_t k = 0; k < margin->count; k++) {
        double probability = chd_level_probability(predictor, posterior, v, (int)k);
        double offset = margin->values[k] - margin->values[0];
        sum += probability * offset;
        squares += probability * offset * offset;
    }
    estimate->mean = margin->values[0] + sum;
    estimate->sd = sqrt(fmax(0, squares - sum * sum));
}

chd_estimate chd_estimate_missing(const chd_predictor *predictor, const chd_posterior *posterior,
                                  int v) {
    const chd_column *column = &predictor->model->columns[v];
    chd_estimate estimate = {-1, NAN, NAN, NAN};
    if (!isfinite(posterior->log_likelihood)) {
        return estimate;
    }
    for (int level = 0; level < chd_level_count(column); level++) {
        double probability = chd_level_probability(predictor, posterior, v, level);
        if (!(probability <= estimate.probability)) {
            estimate.level = level;
            estimate.probability = probability;
        }
    }
    if (column->levels == 0) {
        estimate.mean = posterior->means[v] + predictor->shifts[v];
        estimate.sd = sqrt(posterior->variances[v]);
    }
    if (chd_is_ordinal(column)) {
        average_levels(predictor, posterior, v, &estimate);
    } else if (column->transform.scores) {
        undo_normal_scores(column, &estimate);
    }
    return estimate;
}

chd_status chd_explain_inference(const chd_predictor *predictor, chd_status status,
                                 const char *place) {
    const chd_limits *limits = &predictor->limits;
    if (status == CHD_ERROR_LIMIT && chd_fits_memory(limits->memory, limits->bytes)) {
        return CHD_FAIL(
            predictor->reporter, status,
            "%s: the unknown variables that share cliques have more than the limit of %d cells; "
            "give more values, or learn the model with a smaller --max-clique",
            place, CHD_MAX_MISSING_CELLS);
    }
    if (status == CHD_ERROR_OPTION) {
        return CHD_FAIL(
            predictor->reporter, status,
            "%s: --predictive evidence only scores complete rows, with no missing value, target, "
            "query or simulation; use --predictive half",
            place);
    }
    return chd_explain_limits(limits, status, place,
                              "give more values, or fit a model with smaller cliques");
}
