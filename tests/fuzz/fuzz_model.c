/* Each input is read as a model file. One that is accepted must also answer without NaN. */
#include <math.h>

#include "engine/predict/predictor.h"
#include "tests/fuzz/harness.h"

/* Draws a row, scores it, and asks about every other variable. */
static void use(chd_predictor *predictor) {
    chd_random random = chd_random_stream(1, 0);
    chd_posterior posterior;
    double log_likelihood = 0, *row = predictor->row;
    if (chd_draw_missing(predictor->inference, row, &random) != CHD_OK) {
        return;
    }
    insist(chd_infer(predictor->inference, row, &log_likelihood) == CHD_OK &&
           !isnan(log_likelihood));
    for (int v = 0; v < predictor->model->count; v += 2) {
        row[v] = NAN;
    }
    if (chd_infer_missing(predictor->inference, row, NULL, &posterior) == CHD_OK) {
        insist(!isnan(posterior.log_likelihood));
        chd_estimate_missing(predictor, &posterior, 0);
    }
    chd_take_off_regression(predictor);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const char *const predictives[] = {"half", "map", "evj", "bdeu"};
    chd_context *context = checking_context();
    chd_model *model = NULL;
    check_outcome(context, chd_model_read(context, file_holding(bytes, size), &model));
    for (size_t i = 0; model && i < sizeof predictives / sizeof *predictives; i++) {
        chd_predictor predictor;
        insist(chd_set(context, "predictive", predictives[i]) == CHD_OK);
        chd_status status = chd_open_predictor(context, model, "predicting", &predictor);
        check_outcome(context, status);
        if (!status) {
            use(&predictor);
        }
        chd_predictor_clear(&predictor);
    }
    chd_model_free(model);
    chd_context_free(context);
    return 0;
}
