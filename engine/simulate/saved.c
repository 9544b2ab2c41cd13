/* The job `simulate` on a saved model. */
#include <stdlib.h>

#include "engine/context.h"
#include "engine/jobs.h"
#include "engine/predict/predictor.h"
#include "engine/simulate/rows.h"

chd_status chd_simulate_model(chd_context *context, const chd_model *model, chd_result **result) {
    chd_predictor predictor = {0};
    *result = NULL;
    chd_status status = chd_admit_options(context, "simulate-model");
    if (!status && model->adjustment.slopes) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "%s takes covariates or earlier rows as given, so it cannot draw rows "
                        "alone; fit it without them",
                        model->source);
    }
    status =
        status ? status : chd_open_predictor(context, model, "preparing the model", &predictor);
    if (!status && chd_option_is(context, "predictive", "evidence")) {
        status = chd_explain_inference(&predictor, CHD_ERROR_OPTION, "simulate");
    }
    chd_drawing *drawing = status ? NULL : malloc(sizeof *drawing);
    if (drawing) {
        double rows = chd_option_number(context, "rows");
        *drawing = (chd_drawing){
            .rows = (uint64_t)rows,
            .stream = chd_random_stream((uint64_t)chd_option_number(context, "seed"), 0),
            .model = model,
            .predictive = predictor.predictive};
        predictor.predictive = NULL;
        chd_report *report = chd_begin_model_report(context, model);
        chd_add_integer(report, "n", rows);
        chd_remark_on(report, "Data", "%s row%s drawn from it", CHD_FIGURE(rows, 0),
                      chd_plural(rows));
        status = chd_make_result(context, report, &chd_drawing_extras, drawing, result);
    }
    chd_predictor_clear(&predictor);
    return chd_finish(&context->reporter, status || drawing ? status : CHD_ERROR_MEMORY);
}
