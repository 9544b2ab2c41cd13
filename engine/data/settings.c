#include <stdlib.h>

#include "engine/context.h"
#include "engine/data/data.h"
#include "engine/data/regression.h"
#include "engine/memory.h"
#include "engine/options.h"

enum {
    MAX_LAGS = 1000
};

/* The first of the options that is given, or NULL. */
static const char *first_given(const chd_context *context, chd_strings names) {
    while (*names && !chd_option_given(context, *names)) {
        names++;
    }
    return *names;
}

#define FIRST_GIVEN(context, ...) first_given(context, (const char *[]){__VA_ARGS__, NULL})

static const char *option_needing_rows(const chd_context *context) {
    return chd_option_given(context, "missing") && chd_option_is(context, "missing", "em")
               ? "missing em"
           : chd_option_is(context, "missing", "level")
               ? "missing level"
               : FIRST_GIVEN(context, "bootstrap", "by", "bins", "normal-scores", "lags", "counts",
                             "weights", "transpose", "levels", "compositional");
}

static bool needs_tables(const chd_context *context) {
    return chd_option_is(context, "score", "qnml") ||
           FIRST_GIVEN(context, "naive-bayes", "ess", "jeffreys");
}

static chd_status check_regression(chd_context *context) {
    if (chd_option_given(context, "lags") && chd_option_given(context, "counts")) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--lags does not apply to a contingency table (--counts), whose rows have "
                        "no order in time");
    }
    const char *option = chd_option_given(context, "lags") ? "lags" : "covariates";
    if (chd_option_given(context, option) && chd_option_given(context, "bins")) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--%s does not work with --bins, since a discrete variable has no "
                        "residual; for skewed data, use --normal-scores in place of --bins",
                        option);
    }
    return CHD_OK;
}

static chd_status check_options(chd_context *context, chd_data_source source) {
    static const char *const exclusive[][2] = {
        {"counts", "weights"},        {"bins", "normal-scores"},    {"transpose", "no-transpose"},
        {"header-rows", "no-header"}, {"header-rows", "transpose"}, {"header-rows", "matrix"}};
    chd_reporter *reporter = &context->reporter;
    for (size_t i = 0; i < CHD_COUNT_OF(exclusive); i++) {
        if (chd_option_given(context, exclusive[i][0]) &&
            chd_option_given(context, exclusive[i][1])) {
            return CHD_FAIL(reporter, CHD_ERROR_OPTION, "give --%s or --%s, not both",
                            exclusive[i][0], exclusive[i][1]);
        }
    }
    const char *name = FIRST_GIVEN(context, "separator", "decimal", "encoding", "no-header",
                                   "header-rows", "lines", "skip-lines", "transpose", "streaming");
    if (name && source != CHD_SOURCE_FILE) {
        return CHD_FAIL(reporter, CHD_ERROR_OPTION,
                        "--%s is for a file of text, and does not apply to a table in memory",
                        name);
    }
    name =
        FIRST_GIVEN(context, "counts", "weights", "transpose", "missing", "bins", "normal-scores",
                    "lags", "streaming", "by", "paired", "levels", "compositional");
    if (source == CHD_SOURCE_COVARIANCE && chd_option_given(context, "matrix")) {
        return CHD_FAIL(reporter, CHD_ERROR_OPTION,
                        "--matrix does not apply to a matrix that comes with its sample size");
    }
    if (name && (source == CHD_SOURCE_COVARIANCE || chd_option_given(context, "matrix"))) {
        return CHD_FAIL(reporter, CHD_ERROR_OPTION,
                        "--%s does not apply to a covariance or correlation matrix (--matrix)",
                        name);
    }
    chd_status status = check_regression(context);
    if (!status && (name = option_needing_rows(context)) &&
        chd_option_is(context, "streaming", "on")) {
        return CHD_FAIL(reporter, CHD_ERROR_OPTION,
                        "--%s needs the rows, which --streaming on does not keep; leave out one",
                        name);
    }
    return status;
}

static chd_status choose_order(void *context, chd_data *data, const size_t *history, int *best) {
    return chd_choose_order(context, data, history, best);
}

static chd_status read_lags(chd_context *context, chd_data_settings *settings) {
    const char *text = chd_option_text(context, "lags");
    settings->has_lags = text != NULL;
    if (!text || strcmp(text, "auto") == 0) {
        settings->choose_order = text ? choose_order : NULL;
        settings->chooser_user = context;
        return CHD_OK;
    }
    double lags = chd_option_number(context, "lags");
    if (!(lags >= 0 && lags <= MAX_LAGS && lags == floor(lags))) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--lags takes auto or a whole number from 0 to %d, not %s", MAX_LAGS,
                        CHD_QUOTE(text));
    }
    settings->lags = (int)lags;
    return CHD_OK;
}

static chd_status read_assumptions(chd_context *context, chd_data_settings *settings) {
    const char *item = NULL;
    for (size_t i = 0; (item = chd_option_item(context, "assume", i)); i++) {
        if (strcmp(item, "independent") == 0) {
            settings->assumes_independent_rows = true;
        } else if (strcmp(item, "absolute") == 0) {
            settings->assumes_absolute_amounts = true;
        } else if (strcmp(item, "measured") == 0) {
            settings->assumes_measured_values = true;
        } else {
            return CHD_FAIL(
                &context->reporter, CHD_ERROR_OPTION,
                "--assume takes independent, absolute or measured, not %s; repeat it for several",
                CHD_QUOTE(item));
        }
    }
    return CHD_OK;
}

static chd_status read_lists(const chd_context *context, chd_data_options *options) {
    static const char *const names[] = {"na",      "type",       "levels",  "columns",
                                        "exclude", "covariates", "response"};
    chd_data_settings *to = &options->settings;
    chd_strings *lists[] = {&to->na,      &to->type,       &to->levels,  &to->columns,
                            &to->exclude, &to->covariates, &to->response};
    size_t count = CHD_COUNT_OF(names);
    for (size_t k = 0; k < CHD_COUNT_OF(names); k++) {
        for (size_t i = 0; chd_option_item(context, names[k], i); i++) {
            count++;
        }
    }
    const char **next = options->lists = calloc(count, sizeof *next);
    for (size_t k = 0; next && k < CHD_COUNT_OF(names); k++, next++) {
        *lists[k] = chd_option_given(context, names[k]) ? next : NULL;
        for (size_t i = 0; (*next = chd_option_item(context, names[k], i)); i++) {
            next++;
        }
    }
    return next ? CHD_OK : CHD_ERROR_MEMORY;
}

/* Regression chooses among subsets on complete rows, and sums that were streamed keep no others. */
static chd_missing_policy missing_policy(const chd_context *context) {
    if (!chd_option_given(context, "missing") &&
        (chd_option_given(context, "response") || chd_option_is(context, "streaming", "on"))) {
        return CHD_MISSING_DROP;
    }
    return chd_option_is(context, "missing", "em")      ? CHD_MISSING_KEEP
           : chd_option_is(context, "missing", "level") ? CHD_MISSING_LEVEL
                                                        : CHD_MISSING_DROP;
}

chd_status chd_read_data_options(chd_context *context, chd_data_source source,
                                 chd_data_options *options) {
    bool has_counts = chd_option_given(context, "counts");
    bool keeps_rows = option_needing_rows(context) || chd_option_is(context, "streaming", "off");
    options->lists = NULL;
    options->settings = (chd_data_settings){
        .format = {.separator = chd_option_text(context, "separator"),
                   .encoding = chd_option_text(context, "encoding"),
                   .lines = chd_option_text(context, "lines"),
                   .skipped_lines = chd_option_text(context, "skip-lines"),
                   .header_rows = (int)chd_option_or(context, "header-rows", 0),
                   .is_upright = chd_option_given(context, "no-transpose"),
                   .decimal = chd_option_is(context, "decimal", "comma") ? ','
                              : chd_option_given(context, "decimal")     ? '.'
                                                                         : 0,
                   .has_no_header = chd_option_given(context, "no-header"),
                   .is_transposed = chd_option_given(context, "transpose")},
        .streaming = keeps_rows                                  ? CHD_STREAMING_OFF
                     : chd_option_is(context, "streaming", "on") ? CHD_STREAMING_ON
                                                                 : CHD_STREAMING_AUTO,
        .memory = chd_option_memory(context),
        .weights = chd_option_text(context, has_counts ? "counts" : "weights"),
        .by = chd_option_text(context, "by"),
        .paired = chd_option_text(context, "paired"),
        .weights_are_counts = has_counts,
        .matrix_n = chd_option_or(context, "matrix", 0),
        .missing = missing_policy(context),
        .leaves_out_nearly_empty = !chd_option_given(context, "missing"),
        .needs_tables = needs_tables(context),
        .uses_normal_scores = chd_option_given(context, "normal-scores"),
        .is_compositional = chd_option_given(context, "compositional"),
        .bins = (int)chd_option_or(context, "bins", 0)};
    chd_status status = check_options(context, source);
    status = status ? status : read_lags(context, &options->settings);
    status = status ? status : read_assumptions(context, &options->settings);
    return status ? status : read_lists(context, options);
}

chd_status chd_mark_option(const chd_context *context, chd_column_names among, bool *marks) {
    chd_status status = CHD_OK;
    const char *list = NULL;
    for (size_t i = 0; !status && (list = chd_option_item(context, among.option, i)); i++) {
        status = chd_mark_list(among, list, strlen(list), marks);
    }
    return status;
}
