#include "engine/learn/factors.h"

#include "engine/context.h"
#include "engine/memory.h"
#include "engine/options.h"
#include "report/remarks.h"

static chd_status check_data(chd_context *context, const chd_data *data) {
    chd_reporter *reporter = &context->reporter;
    int v = chd_first_discrete(data);
    if (v >= 0) {
        return CHD_FAIL(
            reporter, CHD_ERROR_OPTION,
            "--factors needs continuous or ordinal variables, and %s is discrete; give it "
            "another --type, make it one of the --covariates, or leave it out with --exclude",
            CHD_QUOTE(data->columns[v].name));
    }
    if (data->count > CHD_MAX_FACTOR_VARIABLES) {
        return CHD_FAIL(reporter, CHD_ERROR_LIMIT,
                        "--factors takes at most %d variables; choose fewer with --columns",
                        CHD_MAX_FACTOR_VARIABLES);
    }
    if (chd_option_is(context, "score", "bayes")) {
        return CHD_FAIL(reporter, CHD_ERROR_OPTION,
                        "--score bayes has no closed form with --factors; use --score bic");
    }
    return chd_require_memory(reporter, chd_option_memory(context),
                              32.0 * data->count * data->count,
                              CHD_SPELL(reporter, "--factors needs about"),
                              CHD_SPELL(reporter, "choose fewer variables with --columns"));
}

chd_status chd_read_factors(chd_context *context, const chd_data *data, int *factors) {
    const char *text = chd_option_text(context, "factors");
    double count = CHD_AUTO_FACTORS;
    *factors = 0;
    if (!text) {
        return CHD_OK;
    }
    int max = chd_max_factors(data->count, data->n - 1 - data->regressor_count);
    if (!chd_option_is(context, "factors", "auto") &&
        (!chd_parse_option_number(text, &count) || count < 0 || count > max ||
         count != floor(count))) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--factors takes auto, or a whole number up to %d for %d variable%s and "
                        "%.10g observations; not %s",
                        max, data->count, chd_plural(data->count), data->n, CHD_QUOTE(text));
    }
    *factors = (int)count;
    return *factors ? check_data(context, data) : CHD_OK;
}

void chd_describe_factors(chd_report *report, const chd_fit *fit) {
    size_t p = (size_t)fit->data->count;
    if (fit->factor_gain > 0) {
        chd_add_number(report, "factor_gain", fit->factor_gain);
    }
    if (!fit->allows_factors) {
        return;
    }
    chd_add_integer(report, "factors", fit->factors.count);
    chd_member *table = CHD_TABLE(report, "loadings");
    CHD_COLUMN(table, "variable", CHD_EACH(fit->data->columns, p, .name));
    for (int j = 0; j < fit->factors.count; j++) {
        CHD_COLUMN(table, CHD_FACTOR_NAME(j), CHD_ITEMS(fit->factors.loadings + j * p, p));
    }
}

void chd_remark_on_factors(chd_report *report, const chd_fit *fit) {
    const chd_factors *factors = &fit->factors;
    size_t p = (size_t)fit->data->count;
    if (fit->factor_gain > 0) {
        chd_remark_on(report, "Factors",
                      "At this edge prior one hidden factor would raise the score by %s or more, "
                      "so some edges may "
                      "only reflect a common cause. See --factors~auto.",
                      CHD_FIGURE(fit->factor_gain, 0));
    } else if (fit->allows_factors && factors->count == 0) {
        chd_remark_on(report, "Factors", "None: a hidden factor would lower the score.");
    }
    if (factors->count == 0) {
        return;
    }
    chd_remark_on(report, "Factors",
                  "The graph is what remains given %d hidden factor%s (see --loadings). Variance "
                  "explained:",
                  factors->count, chd_plural(factors->count));
    chd_remark_list(report, ", ", 3);
    for (int j = 0; j < factors->count; j++) {
        double squares = 0;
        for (size_t v = 0; v < p; v++) {
            squares += pow(factors->loadings[j * p + v], 2);
        }
        chd_remark_item(report, "%.1f%%", 100 * squares / (double)p);
    }
}
