#include "data/data.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "data/read/stream.h"
#include "engine/options.h"

static chd_status refuse_options(chd_context *context, const char *const *names, size_t count,
                                 const char *what) {
    for (size_t i = 0; i < count; i++) {
        if (chd_option_given(context, names[i])) {
            return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION, "--%s does not apply to %s",
                            names[i], what);
        }
    }
    return CHD_OK;
}

static chd_status check_regression(chd_context *context) {
    if (chd_option_given(context, "lags") && chd_option_given(context, "counts")) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--lags does not apply to a contingency table (--counts), whose rows have "
                        "no order in time");
    }
    const char *option = chd_option_given(context, "lags") ? "lags" : "covariates";
    if (chd_option_given(context, option) && chd_option_is(context, "missing", "em")) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--%s does not work with --missing em, since the regression needs complete "
                        "rows; leave out --missing em, and rows with gaps are dropped",
                        option);
    }
    if (chd_option_given(context, option) && chd_option_given(context, "bins")) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--%s does not work with --bins, since a discrete variable has no "
                        "residual; for skewed data, use --normal-scores in place of --bins",
                        option);
    }
    return CHD_OK;
}

static chd_status check_options(chd_context *context, bool is_file) {
    static const char *const of_files[] = {"separator", "decimal",   "encoding",
                                           "no-header", "transpose", "streaming"};
    static const char *const of_rows[] = {"counts", "weights",       "transpose", "missing",
                                          "bins",   "normal-scores", "lags",      "streaming"};
    static const char *const rivals[][2] = {{"counts", "weights"}, {"bins", "normal-scores"}};
    for (size_t i = 0; i < CHD_COUNT_OF(rivals); i++) {
        if (chd_option_given(context, rivals[i][0]) && chd_option_given(context, rivals[i][1])) {
            return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION, "give --%s or --%s, not both",
                            rivals[i][0], rivals[i][1]);
        }
    }
    chd_status status = check_regression(context);
    if (status) {
        return status;
    }
    status = is_file
                 ? CHD_OK
                 : refuse_options(context, of_files, CHD_COUNT_OF(of_files), "a table in memory");
    if (!status && chd_option_given(context, "matrix")) {
        status = refuse_options(context, of_rows, CHD_COUNT_OF(of_rows),
                                "a covariance or correlation matrix (--matrix)");
    }
    return status ? status : chd_check_streaming(context);
}

/* Frees `table`, after making data of it if `status` says that it was made whole. */
static chd_status finish_data(chd_context *context, chd_status status, chd_table *table,
                              chd_data **data) {
    *data = NULL;
    status = status ? status : chd_prepare(context, table, data);
    chd_table_free(table);
    return chd_finish(&context->reporter, status);
}

static bool can_be_read_again(const char *path) {
    struct stat facts;
    return strcmp(path, "-") != 0 && stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
}

static chd_status read_rows(chd_context *context, const char *path, chd_data **data) {
    chd_table *table = NULL;
    chd_status status = chd_table_read(context, path, true, &table);
    status = status ? status : chd_prepare(context, table, data);
    bool was_misled = table && table->stream && *table->stream->surprise.text;
    if (was_misled && chd_option_is(context, "streaming", "auto") && can_be_read_again(path)) {
        chd_note(&context->reporter, "%s. Reading it again, to keep the rows.",
                 table->stream->surprise.text);
        chd_table_free(table);
        status = chd_table_read(context, path, false, &table);
        status = status ? status : chd_prepare(context, table, data);
    }
    chd_table_free(table);
    return status;
}

chd_status chd_data_read(chd_context *context, const char *path, chd_data **data) {
    *data = NULL;
    chd_status status = check_options(context, true);
    if (status || !chd_option_given(context, "matrix")) {
        return chd_finish(&context->reporter, status ? status : read_rows(context, path, data));
    }
    chd_table *table = NULL;
    status = chd_table_read_matrix(context, path, &table);
    return finish_data(context, status, table, data);
}

chd_status chd_data_new(chd_context *context, const chd_table *table, chd_data **data) {
    chd_table *copy = NULL;
    chd_status status = check_options(context, false);
    status = status ? status : chd_table_copy(context, table, &copy);
    return finish_data(context, status, copy, data);
}

chd_status chd_refuse_streamed(chd_context *context, const chd_data *data, const char *what) {
    if (data->layout != CHD_LAYOUT_STREAMED) {
        return CHD_OK;
    }
    return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                    "%s needs the rows, and those of %s were summed and not kept; read it with "
                    "--streaming off",
                    what, data->source);
}

void chd_column_clear(chd_column *column) {
    for (int k = 0; k < column->levels; k++) {
        free(column->labels[k]);
    }
    free(column->labels);
    free(column->name);
    free(column->values);
    free(column->codes);
    free(column->originals);
    free(column->transform.values);
    free(column->transform.scores);
}

void chd_data_free(chd_data *data) {
    if (!data) {
        return;
    }
    for (int j = 0; j < data->count; j++) {
        chd_column_clear(&data->columns[j]);
    }
    for (int j = 0; j < data->left_out_count; j++) {
        free(data->left_out[j].name);
    }
    for (int j = 0; j < data->regressor_count; j++) {
        chd_column_clear(&data->regressors[j]);
    }
    free(data->regressors);
    free(data->joint_covariance);
    free(data->columns);
    free(data->left_out);
    free(data->is_kept);
    free(data->weights);
    free(data->weight_name);
    free(data->covariance);
    free(data->source);
    free(data);
}

size_t chd_data_variables(const chd_data *data) {
    return (size_t)data->count;
}

const char *chd_data_name(const chd_data *data, size_t variable) {
    return variable < (size_t)data->count ? data->columns[variable].name : NULL;
}

int chd_data_find(const chd_data *data, const char *name) {
    for (int j = 0; j < data->count; j++) {
        if (strcmp(data->columns[j].name, name) == 0) {
            return j;
        }
    }
    return -1;
}
