/* The job `regress`: its options become the settings of a choice of predictors. */
#include <stdlib.h>

#include "data/column_names.h"
#include "data/complete_rows.h"
#include "data/read/naming.h"
#include "engine/context.h"
#include "engine/data/data.h"
#include "engine/jobs.h"
#include "engine/learn/plan.h"
#include "engine/learn/setup.h"
#include "engine/memory.h"
#include "engine/regress/tables.h"
#include "engine/result.h"
#include "search/learn/memory_estimate.h"

static chd_status check_response(chd_context *context, const chd_data *data, int index,
                                 const char *name) {
    if (index >= data->count + data->regressor_count) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_DATA,
                        "--response: column %s of %s was left out (%s), so there is nothing to "
                        "explain",
                        CHD_QUOTE(name), data->source, chd_why_left_out(data, name));
    }
    if (index >= data->count) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "%s is in both --response and --covariates; take it out of one",
                        CHD_QUOTE(name));
    }
    if (data->columns[index].levels) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--response %s is discrete, and regress explains continuous responses; if "
                        "its values are amounts, give it --type COLUMN=gaussian, and otherwise "
                        "find its neighbours with learn",
                        CHD_QUOTE(name));
    }
    return CHD_OK;
}

/* `is_response` has room for the variables, the regressors and the columns left out. */
static chd_status mark_responses(chd_context *context, const chd_data *data, bool *is_response) {
    chd_dictionary names = {0};
    chd_status status = CHD_OK;
    int used = data->count + data->regressor_count;
    for (int i = 0; i < used + data->left_out_count && !status; i++) {
        status = chd_dictionary_add(&names, i < used ? chd_data_column(data, i)->name
                                                     : data->left_out[i - used].name);
    }
    status = status ? status
                    : chd_mark_option(
                          context,
                          (chd_column_names){&context->reporter, "response", data->source, &names},
                          is_response);
    for (int i = 0; i < names.count && !status; i++) {
        status = is_response[i] ? check_response(context, data, i, names.words[i]) : CHD_OK;
    }
    chd_dictionary_clear(&names);
    return status;
}

static chd_status check_options(chd_context *context, const chd_data *data) {
    if (!chd_option_given(context, "response")) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "regress needs a response: name its column with --response");
    }
    const chd_score_traits *score = chd_score_named(chd_option_text(context, "score"));
    if (chd_option_given(context, "cost") && !score->takes_cost) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--cost does not apply to --score %s; leave it out, or choose ebec or bec",
                        score->name);
    }
    chd_status status = chd_admit_options(context, "regress");
    return status ? status : chd_check_data_options(context, data);
}

static chd_status check_budget(chd_context *context, const chd_data *data,
                               const bool *is_response) {
    int candidates = 0;
    for (int v = 0; v < data->count; v++) {
        candidates += !is_response[v];
    }
    bool has_steps = chd_option_given(context, "steps");
    if (candidates <= CHD_MAX_EXACT_CANDIDATES &&
        (has_steps || chd_option_given(context, "chains"))) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--%s does not apply to %d or fewer candidates, of which every subset is "
                        "scored; leave it out",
                        has_steps ? "steps" : "chains", CHD_MAX_EXACT_CANDIDATES);
    }
    return CHD_OK;
}

static chd_status regress(chd_context *context, const chd_data *data, chd_regression *regression) {
    bool *is_response =
        calloc((size_t)data->count + data->regressor_count + data->left_out_count, sizeof(bool));
    chd_regression_settings settings = {
        .is_response = is_response,
        .max_predictors = (int)chd_option_or(context, "max-predictors", 0),
        .top = (size_t)chd_option_or(context, "top", CHD_DEFAULT_TOP),
        .run = chd_read_run_settings(context)};
    chd_status status = is_response ? CHD_OK : CHD_ERROR_MEMORY;
    status = status ? status
                    : chd_read_regression_score(
                          context, data->n, "choose ebec, bec, bic, ebic or aic", &settings.score);
    status = status ? status : mark_responses(context, data, is_response);
    status = status ? status : check_budget(context, data, is_response);
    status =
        status
            ? status
            : chd_check_work_fits(&context->reporter, chd_option_memory(context), data,
                                  chd_regression_bytes(data, &settings),
                                  CHD_SPELL(&context->reporter, "use fewer --columns or --chains"));
    status =
        status ? status : chd_select_predictors(&context->reporter, data, &settings, regression);
    free(is_response);
    return status;
}

chd_status chd_regress(chd_context *context, const chd_data *data, chd_result **result) {
    *result = NULL;
    chd_regression regression = {0};
    chd_data complete = {0};
    chd_status status = check_options(context, data);
    status = status ? status : chd_take_complete_rows(context, "regress", &data, &complete);
    status = status ? status : regress(context, data, &regression);
    if (!status) {
        chd_report *report = chd_begin_report(context);
        chd_report_regression(report, &regression);
        status = chd_make_result(context, report, NULL, NULL, result);
    }
    chd_regression_clear(&regression);
    chd_complete_rows_clear(&complete);
    return chd_finish(&context->reporter, status);
}
