/* The job `simulate` on a saved model. The rows are drawn as they are written. */
#include <math.h>
#include <stdlib.h>

#include "data/transform.h"
#include "engine/options.h"
#include "engine/predict/predictor.h"
#include "report/csv.h"
#include "report/json.h"

enum {
    CELLS_PER_PROGRESS = 1 << 16
};

typedef struct drawing {
    const chd_model *model;
    chd_predictive *predictive;
    uint64_t rows, seed;
} drawing;

static void put_row(const chd_model *model, const double *row, FILE *stream) {
    for (int v = 0; v < model->count; v++) {
        const chd_column *column = &model->columns[v];
        if (!row) {
            chd_csv_text(stream, column->name);
        } else if (column->levels > 0) {
            chd_csv_label(stream, column->labels[(int)row[v]]);
        } else {
            chd_csv_number(stream, chd_untransformed(&column->transform, row[v]));
        }
        fputc(v + 1 < model->count ? ',' : '\n', stream);
    }
}

static chd_status write_rows(chd_context *context, const void *body, const char *path,
                             FILE *stream) {
    (void)path;
    const drawing *plan = body;
    const chd_model *model = plan->model;
    chd_random random = chd_random_stream(plan->seed, 0);
    chd_inference *inference = NULL;
    double *row = calloc((size_t)model->count, sizeof *row);
    chd_status status = row ? chd_inference_new(plan->predictive, &inference) : CHD_ERROR_MEMORY;
    uint64_t period = CELLS_PER_PROGRESS / model->count;
    put_row(model, NULL, stream);
    for (uint64_t i = 1; !status && i <= plan->rows && !ferror(stream); i++) {
        for (int v = 0; v < model->count; v++) {
            row[v] = NAN;
        }
        if (!(status = chd_draw_missing(inference, row, &random))) {
            put_row(model, row, stream);
        }
        if (i % period == 0 && !chd_progress(&context->reporter, "drawing rows",
                                             (double)i / (double)plan->rows, NAN)) {
            status = CHD_FAIL(&context->reporter, CHD_ERROR_CANCELLED, "stopped after %.0f rows",
                              (double)i);
        }
    }
    chd_inference_free(inference);
    free(row);
    return status;
}

static chd_status write_summary(chd_context *context, const void *body, const char *path,
                                FILE *stream) {
    (void)context, (void)path;
    const drawing *plan = body;
    fprintf(stream, "Data    %.0f row%s of the model's %d variable%s\n", (double)plan->rows,
            chd_plural(plan->rows), plan->model->count, chd_plural(plan->model->count));
    return CHD_OK;
}

static void free_drawing(void *body) {
    drawing *plan = body;
    chd_predictive_free(plan->predictive);
    free(plan);
}

static chd_status check_options(chd_context *context, const chd_model *model) {
    for (size_t i = 0; i < chd_simulate_options.count; i++) {
        const char *name = chd_simulate_options.options[i].name;
        if (strcmp(name, "rows") != 0 && chd_option_given(context, name)) {
            return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                            "--%s shapes a random model, and does not apply to a saved one", name);
        }
    }
    if (model->adjustment.slopes) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "%s takes covariates or earlier rows as given, so it cannot draw rows "
                        "alone; fit it without them",
                        model->source);
    }
    return chd_option_is(context, "predictive", "evidence")
               ? chd_explain_inference(&(chd_predictor){.context = context}, CHD_ERROR_OPTION,
                                       "simulate")
               : CHD_OK;
}

chd_status chd_simulate_model(chd_context *context, const chd_model *model, chd_result **result) {
    static const chd_output outputs[] = {{"summary", write_summary}, {"data", write_rows}};
    static const chd_result_kind kind = {outputs, CHD_COUNT_OF(outputs), free_drawing};
    chd_predictor predictor = {0};
    *result = NULL;
    chd_status status = check_options(context, model);
    status = status ? status : chd_predictor_init(&predictor, context, model);
    drawing *plan = status ? NULL : malloc(sizeof *plan);
    if (plan) {
        *plan = (drawing){model, predictor.predictive, (uint64_t)chd_option_number(context, "rows"),
                          (uint64_t)chd_option_number(context, "seed")};
        predictor.predictive = NULL;
        json_t *variables = json_array();
        for (int v = 0; v < model->count; v++) {
            variables = chd_json_append(variables, json_string(model->columns[v].name));
        }
        status = chd_result_new(
            context, &kind, plan,
            json_pack("{sI so}", "n", (json_int_t)plan->rows, "variables", variables), result);
    }
    chd_predictor_clear(&predictor);
    return chd_finish(&context->reporter, status || plan ? status : CHD_ERROR_MEMORY);
}
