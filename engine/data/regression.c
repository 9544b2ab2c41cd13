#include "engine/data/regression.h"

#include <string.h>

#include "engine/context.h"
#include "engine/memory.h"
#include "engine/options.h"
#include "model/regression/order.h"
#include "search/learn/memory_estimate.h"

chd_status chd_read_cost(chd_context *context, double n, double *cost) {
    const char *text = chd_option_text(context, "cost");
    *cost = chd_cost_for(text, n, NAN);
    if (text && !chd_is_listed("hq aic bic", text) &&
        (!chd_parse_option_number(text, cost) || *cost < 0 || *cost > 1e9)) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--cost takes hq, aic, bic or a number from 0 to 1e9, not %s",
                        CHD_QUOTE(text));
    }
    return CHD_OK;
}

chd_status chd_read_regression_score(chd_context *context, double n, const char *cure,
                                     chd_score_settings *settings) {
    const chd_score_traits *score = chd_score_named(chd_option_text(context, "score"));
    if (score->is_posterior || score->discrete_only) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--score %s cannot compare regressions, %s; %s", score->name,
                        score->is_posterior ? "since its prior on their coefficients is flat"
                                            : "since it is for discrete data",
                        cure);
    }
    *settings = (chd_score_settings){.name = score->name, .ess = NAN, .edge_probability = NAN};
    return chd_read_cost(context, n, &settings->cost);
}

chd_status chd_choose_order(chd_context *context, chd_data *data, const size_t *history,
                            int *best) {
    double n = 0;
    int longest = chd_longest_order(data, history, &n);
    chd_score_settings score;
    chd_status status = chd_read_regression_score(
        context, n,
        CHD_SPELL(&context->reporter,
                  "find the order with --lags auto under another score, and give it as --lags K"),
        &score);
    double columns = data->regressor_count + (longest + 1.0) * data->count;
    status = status ? status
                    : chd_check_work_fits(
                          &context->reporter, chd_option_memory(context), data,
                          12 * columns * columns + 8 * (double)data->rows,
                          CHD_SPELL(&context->reporter, "give --lags K, or use fewer --columns"));
    return status ? status
                  : chd_compare_orders(&context->reporter, data, history, longest, &score, best);
}
