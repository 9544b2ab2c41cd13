#include "model/fit/log_likelihood.h"

#include <math.h>
#include <stdlib.h>

#include "data/transform.h"

chd_status chd_row_inference_init(chd_reporter *reporter, const chd_model *model,
                                  const char *predictive, double ess, chd_row_inference *work) {
    *work = (chd_row_inference){.model = model, .row = calloc(model->count, sizeof *work->row)};
    chd_status status =
        work->row
            ? chd_predictive_new(reporter, model,
                                 (chd_predictive_settings){predictive, isnan(ess) ? 1 : ess, NULL},
                                 &work->predictive)
            : CHD_ERROR_MEMORY;
    return status ? status : chd_inference_new(work->predictive, &work->inference);
}

void chd_row_inference_clear(chd_row_inference *work) {
    chd_inference_free(work->inference);
    chd_predictive_free(work->predictive);
    free(work->row);
    *work = (chd_row_inference){0};
}

void chd_take_row(chd_row_inference *work, const chd_data *data, size_t row) {
    for (int v = data->count; v < work->model->count; v++) {
        work->row[v] = NAN; /* a factor */
    }
    for (int v = 0; v < data->count; v++) {
        work->row[v] = chd_cell_of(&data->columns[v], row);
        if (chd_is_ordinal(&data->columns[v])) {
            work->row[v] = chd_transformed(&work->model->columns[v].transform, work->row[v]);
        }
    }
}

chd_status chd_rows_log_likelihood(chd_reporter *reporter, chd_limits *limits,
                                   chd_row_inference *work, const chd_data *data,
                                   double *log_likelihood) {
    chd_status status = CHD_OK;
    *log_likelihood = 0;
    for (size_t row = 0; row < data->rows && !status; row++) {
        double own = 0;
        if (chd_weight_of(data, row) > 0) {
            chd_take_row(work, data, row);
            status = chd_infer(work->inference, work->row, &own);
        }
        *log_likelihood += chd_weight_of(data, row) * own;
        status = status ? status : chd_count_work(limits, (size_t)data->count);
    }
    if (status == CHD_ERROR_LIMIT) {
        return CHD_FAIL(
            reporter, status,
            "the missing values of a row of %s have over %d joint values within cliques; give a "
            "smaller --max-clique",
            data->source, CHD_MAX_MISSING_CELLS);
    }
    return status == CHD_ERROR_OPTION
               ? CHD_FAIL(reporter, status,
                          "the predictive evidence needs rows without missing values")
               : status;
}
