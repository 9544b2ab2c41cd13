#include "engine/predict/predictor.h"

#include <math.h>
#include <stdlib.h>

#include "data/limits.h"
#include "data/transform.h"
#include "engine/options.h"
#include "report/csv.h"

static chd_status choose_predictive(chd_predictor *predictor) {
    chd_context *context = predictor->context;
    const chd_model *model = predictor->model;
    chd_status status =
        chd_predictive_new(&context->reporter, model,
                           (chd_predictive_settings){chd_option_text(context, "predictive"),
                                                     chd_option_number(context, "ess"), NULL},
                           &predictor->predictive);
    bool has_use = chd_option_is(context, "predictive", "bdeu") ||
                   (model->kind == CHD_MIXED && !chd_option_is(context, "predictive", "map"));
    if (!status && !has_use && chd_option_given(context, "ess")) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--ess does not apply here: it sets the prior of --predictive bdeu, and of "
                        "a mixed model's cell means");
    }
    if (!status && model->lacks_means) {
        chd_warn(&context->reporter,
                 "%s was fitted to a matrix, which has no means, so they are taken as 0. Its "
                 "values are centred, and standardised too if the matrix held correlations.",
                 model->source);
    }
    return status ? status : chd_inference_new(predictor->predictive, &predictor->inference);
}

static chd_status index_labels(const chd_column *column, chd_labels *labels) {
    labels->missing = NAN;
    labels->numbers = calloc((size_t)column->levels + 1, sizeof *labels->numbers);
    chd_status status = labels->numbers ? CHD_OK : CHD_ERROR_MEMORY;
    for (int level = 0; !status && level < column->levels; level++) {
        labels->numbers[level] = chd_read_number(column->labels[level], CHD_PLAIN_NOTATION);
        labels->missing =
            strcmp(column->labels[level], CHD_MISSING_LABEL) == 0 ? level : labels->missing;
        status = chd_dictionary_add(&labels->words, column->labels[level]);
    }
    return status;
}

chd_status chd_predictor_init(chd_predictor *predictor, chd_context *context,
                              const chd_model *model) {
    size_t count = (size_t)model->count, width = count + model->covariate_count;
    size_t length = width + count * model->lags;
    *predictor = (chd_predictor){
        .context = context,
        .model = model,
        .width = (int)width,
        .labels = calloc(width, sizeof *predictor->labels),
        .row = calloc(length, sizeof *predictor->row),
        .shifts = calloc(count, sizeof *predictor->shifts),
        .regressors = calloc(length - count + 1, sizeof *predictor->regressors),
    };
    if (!predictor->labels || !predictor->row || !predictor->shifts || !predictor->regressors) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t j = 0; j < length; j++) {
        predictor->row[j] = NAN;
    }
    chd_status status = CHD_OK;
    for (size_t j = 0; !status && j < width; j++) {
        if (j >= count) {
            predictor->regressors[j - count].levels = model->columns[j].levels;
        }
        status = chd_dictionary_add(&predictor->names, model->columns[j].name);
        status = status ? status : index_labels(&model->columns[j], &predictor->labels[j]);
    }
    return status ? status : choose_predictive(predictor);
}

void chd_predictor_clear(chd_predictor *predictor) {
    for (int j = 0; predictor->labels && j < predictor->width; j++) {
        chd_dictionary_clear(&predictor->labels[j].words);
        free(predictor->labels[j].numbers);
    }
    chd_dictionary_clear(&predictor->names);
    chd_inference_free(predictor->inference);
    chd_predictive_free(predictor->predictive);
    free(predictor->labels);
    free(predictor->row);
    free(predictor->shifts);
    free(predictor->regressors);
    *predictor = (chd_predictor){0};
}

double chd_cell_value(const chd_spelling *spelling, chd_cell cell, bool *is_missing) {
    double number = cell.text ? chd_read_number(cell.text, spelling->notation) : cell.number;
    *is_missing = isnan(number)
                      ? !cell.text || chd_is_missing_text(spelling, cell.column, cell.text)
                      : chd_is_missing_number(spelling, cell.column, number);
    return *is_missing ? NAN : number;
}

chd_snippet chd_quote_cell(chd_cell cell) {
    return chd_quote(cell.text ? cell.text : chd_numeral_of(cell.number).text);
}

static chd_reading take_any_cell(chd_predictor *predictor, const chd_spelling *spelling, int column,
                                 chd_cell cell) {
    const chd_transform *transform = &predictor->model->columns[column].transform;
    const chd_labels *labels = &predictor->labels[column];
    double *value = &predictor->row[column];
    bool is_missing = false;
    double number = chd_cell_value(spelling, cell, &is_missing);
    *value = is_missing ? labels->missing : NAN;
    if (is_missing) {
        return CHD_READ;
    }
    if (labels->words.count > 0 && !transform->values) {
        for (int level = 0; level < labels->words.count && isnan(*value); level++) {
            *value = labels->numbers[level] == number ? (double)level : NAN;
        }
        return isnan(*value) ? CHD_UNSEEN_LEVEL : CHD_READ;
    }
    if (!(fabs(number) <= CHD_LARGEST_VALUE)) {
        return CHD_NOT_A_NUMBER;
    }
    *value = chd_transformed(transform, number);
    return CHD_READ;
}

chd_reading chd_take_cell(chd_predictor *predictor, const chd_spelling *spelling, int column,
                          const chd_cell *cell) {
    const chd_dictionary *words = &predictor->labels[column].words;
    if (cell->text && words->count > 0) {
        int level = chd_dictionary_find(words, cell->text, cell->length);
        if (level >= 0 && !(predictor->has_missing_labels &&
                            chd_is_missing_text(spelling, cell->column, cell->text))) {
            predictor->row[column] = level;
            return CHD_READ;
        }
    } else if (cell->text && !predictor->model->columns[column].transform.values) {
        double number = predictor->row[column] = chd_read_number(cell->text, spelling->notation);
        if (fabs(number) <= CHD_LARGEST_VALUE &&
            !chd_is_missing_number(spelling, cell->column, number)) {
            return CHD_READ;
        }
    }
    return take_any_cell(predictor, spelling, column, *cell);
}

bool chd_take_off_regression(chd_predictor *predictor) {
    const chd_model *model = predictor->model;
    if (!model->adjustment.slopes) {
        return true;
    }
    double *row = predictor->row, *earlier = row + predictor->width;
    size_t count = (size_t)model->count;
    int regressors = model->covariate_count + model->lags * model->count;
    bool is_known = true;
    for (int r = 0; r < regressors; r++) {
        is_known = is_known && !isnan(row[count + r]);
    }
    chd_adjustment_shifts(&model->adjustment, predictor->regressors, regressors, row + count,
                          predictor->shifts);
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
    for (int i = 0; i < predictor->model->lags * predictor->model->count; i++) {
        predictor->row[predictor->width + i] = NAN;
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

chd_estimate chd_estimate_missing(const chd_predictor *predictor, const chd_posterior *posterior,
                                  int v) {
    const chd_column *column = &predictor->model->columns[v];
    chd_estimate estimate = {-1, NAN, NAN, NAN};
    if (!isfinite(posterior->log_likelihood)) {
        return estimate;
    }
    for (int level = 0; level < column->levels; level++) {
        if (!(posterior->probabilities[v][level] <= estimate.probability)) {
            estimate.level = level;
            estimate.probability = posterior->probabilities[v][level];
        }
    }
    if (column->levels == 0) {
        estimate.mean = posterior->means[v] + predictor->shifts[v];
        estimate.sd = sqrt(posterior->variances[v]);
    }
    if (column->transform.scores) {
        undo_normal_scores(column, &estimate);
    }
    return estimate;
}

chd_status chd_explain_inference(const chd_predictor *predictor, chd_status status,
                                 const char *place) {
    if (status == CHD_ERROR_LIMIT) {
        return CHD_FAIL(
            &predictor->context->reporter, status,
            "%s: the unknown variables that share cliques have more than the limit of %d cells; "
            "give more values, or learn the model with a smaller --max-clique",
            place, CHD_MAX_MISSING_CELLS);
    }
    if (status == CHD_ERROR_OPTION) {
        return CHD_FAIL(&predictor->context->reporter, status,
                        "%s: --predictive evidence only scores complete rows, with no gap, target, "
                        "query or simulation; use --predictive half",
                        place);
    }
    return status;
}

void chd_csv_label(FILE *stream, const char *text) {
    if (isnan(chd_read_number(text, CHD_PLAIN_NOTATION))) {
        chd_csv_text(stream, text);
    } else {
        fputs(text, stream);
    }
}
