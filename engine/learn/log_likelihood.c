#include "engine/learn/log_likelihood.h"

#include <stdlib.h>

#include "engine/context.h"
#include "engine/options.h"

chd_status chd_row_judge_init(chd_context *context, const chd_model *model, const char *predictive,
                              chd_row_judge *judge) {
    *judge = (chd_row_judge){.row = calloc(model->count, sizeof *judge->row)};
    chd_status status =
        judge->row ? chd_predictive_new(&context->reporter, model,
                                        (chd_predictive_settings){
                                            predictive, chd_option_number(context, "ess"), NULL},
                                        &judge->predictive)
                   : CHD_ERROR_MEMORY;
    return status ? status : chd_inference_new(judge->predictive, &judge->inference);
}

void chd_row_judge_clear(chd_row_judge *judge) {
    chd_inference_free(judge->inference);
    chd_predictive_free(judge->predictive);
    free(judge->row);
    *judge = (chd_row_judge){0};
}

void chd_take_row(chd_row_judge *judge, const chd_data *data, size_t row) {
    for (int v = 0; v < data->count; v++) {
        judge->row[v] = chd_cell_of(&data->columns[v], row);
    }
}

chd_status chd_judge_rows(chd_context *context, chd_row_judge *judge, const chd_data *data,
                          double *log_likelihood) {
    chd_status status = CHD_OK;
    *log_likelihood = 0;
    for (size_t row = 0; row < data->rows && !status; row++) {
        double own = 0;
        if (chd_weight_of(data, row) > 0) {
            chd_take_row(judge, data, row);
            status = chd_infer(judge->inference, judge->row, &own);
        }
        *log_likelihood += chd_weight_of(data, row) * own;
    }
    if (status == CHD_ERROR_LIMIT) {
        return CHD_FAIL(&context->reporter, status,
                        "the gaps of a row of %s have over %d joint values within cliques; give a "
                        "smaller --max-clique",
                        data->source, CHD_MAX_MISSING_CELLS);
    }
    return status == CHD_ERROR_OPTION ? CHD_FAIL(&context->reporter, status,
                                                 "the predictive evidence needs rows without gaps")
                                      : status;
}
