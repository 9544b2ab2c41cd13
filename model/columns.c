#include "model/columns.h"

#include <stdlib.h>
#include <string.h>

#include "data/transform.h"
#include "model/factor_variables.h"

static bool copy_numbers(const double *numbers, size_t count, double **copy) {
    *copy = numbers ? malloc((count + 1) * sizeof **copy) : NULL;
    if (*copy) {
        memcpy(*copy, numbers, count * sizeof **copy);
    }
    return *copy || !numbers;
}

static bool copy_labels(char *const *labels, size_t count, char ***copy) {
    *copy = labels ? calloc(count + 1, sizeof **copy) : NULL;
    bool done = *copy || !labels;
    for (size_t k = 0; labels && done && k < count; k++) {
        done = ((*copy)[k] = strdup(labels[k])) != NULL;
    }
    return done;
}

static bool copy_margin(const chd_transform *margin, chd_transform *copy) {
    if (margin->weights && margin->count > 0) {
        return chd_smooth_scores(margin, copy) == CHD_OK;
    }
    copy->count = margin->count;
    size_t threshold_count = margin->count > 0 ? margin->count - 1 : 0;
    return copy_numbers(margin->values, margin->count, &copy->values) &&
           copy_numbers(margin->scores, margin->count, &copy->scores) &&
           copy_numbers(margin->thresholds, threshold_count, &copy->thresholds) &&
           copy_labels(margin->labels, margin->count, &copy->labels);
}

static chd_status copy_column(const chd_column *column, chd_column *copy) {
    copy->name = strdup(column->name);
    copy->labels = calloc((size_t)column->levels + 1, sizeof *copy->labels);
    bool done = copy->name && copy->labels && copy_margin(&column->transform, &copy->transform);
    for (; done && copy->levels < column->levels; copy->levels++) {
        done = (copy->labels[copy->levels] = strdup(column->labels[copy->levels])) != NULL;
    }
    return done ? CHD_OK : CHD_ERROR_MEMORY;
}

chd_status chd_copy_columns(const chd_data *data, int factors, chd_model *model) {
    model->source = strdup("the model");
    chd_status status = model->source ? chd_model_reserve(model, (size_t)data->count + factors,
                                                          (size_t)data->covariate_count)
                                      : CHD_ERROR_MEMORY;
    for (int v = 0; !status && v < data->count; v++) {
        status = copy_column(&data->columns[v], &model->columns[v]);
    }
    for (int c = 0; !status && c < data->covariate_count; c++) {
        status = copy_column(&data->regressors[c], &model->columns[model->count + c]);
    }
    for (int j = 0; !status && j < factors; j++) {
        status = chd_name_factor(data, j, &model->columns[data->count + j]);
    }
    model->factor_count = factors;
    model->lags = data->lags;
    model->n = data->n;
    model->degrees_of_freedom = data->n - 1;
    chd_model_set_kind(model);
    return status;
}
