#include "engine/model_file/of_fit.h"

#include <stdlib.h>

#include "engine/context.h"
#include "engine/options.h"

static chd_status add_missing_codes(const chd_context *context, chd_model *model) {
    chd_status status = CHD_OK;
    const char *code = NULL;
    for (size_t i = 0; !status && (code = chd_option_item(context, "na", i)); i++) {
        status = chd_model_add_missing_code(model, code);
    }
    return status;
}

/* Takes over the model, which is not written after a failure. */
static chd_status render_and_free(const chd_context *context, chd_status status, chd_model *model,
                                  chd_text *out) {
    status = status ? status : add_missing_codes(context, model);
    if (!status) {
        chd_render_model(out, model);
    }
    chd_model_free(model);
    return status;
}

chd_status chd_render_model_of(chd_context *context, chd_model_source source, chd_text *out) {
    chd_model *model = NULL;
    source.class_name = chd_option_text(context, "naive-bayes");
    chd_status status = chd_model_fit(&context->reporter, &source, &model);
    return render_and_free(context, status, model, out);
}

chd_status chd_render_fit_model(chd_context *context, const chd_fit *fit, chd_text *out) {
    chd_model *model = NULL;
    chd_status status =
        chd_fit_model(&context->reporter, fit, chd_option_text(context, "naive-bayes"), &model);
    if (!status && chd_model_is_stand_in(fit)) {
        chd_note(&context->reporter,
                 "With discrete variables a saved model needs decomposable graphs, so it has the "
                 "best such graph%s, and not the one reported.",
                 fit->bootstrap ? " of each resample" : "");
    }
    return render_and_free(context, status, model, out);
}
