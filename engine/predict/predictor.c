#include "engine/predict/predictor.h"

#include "engine/context.h"
#include "engine/memory.h"
#include "engine/options.h"

chd_status chd_open_predictor(chd_context *context, const chd_model *model, const char *stage,
                              chd_predictor *predictor) {
    chd_predictor_settings settings = {chd_option_text(context, "predictive"),
                                       chd_option_number(context, "ess"),
                                       chd_option_memory(context), stage};
    chd_status status = chd_predictor_init(predictor, &context->reporter, model, &settings);
    bool has_prior = chd_option_is(context, "predictive", "bdeu") ||
                     (model->kind == CHD_MIXED && !chd_option_is(context, "predictive", "map"));
    if (!status && !has_prior && chd_option_given(context, "ess")) {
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
    return status;
}

chd_report *chd_begin_model_report(const chd_context *context, const chd_model *model) {
    chd_report *report = chd_begin_report(context);
    const char *predictive = chd_option_text(context, "predictive");
    if (report) {
        report->variables = chd_add_names(report, CHD_EACH(model->columns, model->count, .name));
    }
    int observed = model->count - model->factor_count;
    CHD_LIST(report, "variables", CHD_EACH(model->columns, observed, .name));
    if (model->factor_count > 0) {
        CHD_LIST(report, "factors",
                 CHD_EACH(model->columns + observed, model->factor_count, .name));
    }
    chd_add_integer(report, "graphs", model->graph_count);
    chd_add_string(report, "predictive", predictive);
    chd_remark_on(report, "Model", "%s variable%s%s, %s graph%s, predictive %s",
                  CHD_FIGURE(observed, 0), chd_plural(observed),
                  model->factor_count ? CHD_FORMAT(" and %d hidden factor%s", model->factor_count,
                                                   chd_plural(model->factor_count))
                                      : "",
                  CHD_FIGURE(model->graph_count, 0), chd_plural(model->graph_count), predictive);
    return report;
}
