/* --covariates: columns that are read and cleaned with the variables, and then set aside. */
#include <stdlib.h>
#include <string.h>

#include "data/prepare.h"

/* A constant is no loss, since every regression has an intercept. */
static chd_status check_covariates_stayed(const chd_preparation *work) {
    for (int j = 0; j < work->table->count; j++) {
        chd_role role = work->roles[j];
        if (work->is_covariate[j] && !chd_is_variable(role) && role != CHD_ROLE_CONSTANT) {
            return CHD_FAIL(
                work->reporter, CHD_ERROR_DATA, "--covariates: column %s of %s %s",
                CHD_QUOTE(chd_table_name(work->table, j)), work->table->source,
                role == CHD_ROLE_EMPTY
                    ? "is empty; take it out of the list"
                    : CHD_SPELL(work->reporter,
                                "holds dates or identifiers; for a trend, write it as numbers, "
                                "and for a factor, give it --type COLUMN=discrete"));
        }
    }
    return CHD_OK;
}

/* `from` says where each variable and regressor stood in the covariance matrix. */
static chd_status divide_covariance(chd_data *data, const int *from) {
    size_t count = data->count, all = count + data->regressor_count;
    double *joint = data->joint_covariance = malloc(all * all * sizeof *joint);
    if (!joint) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t i = 0; i < all * all; i++) {
        joint[i] = data->covariance[from[i / all] * all + from[i % all]];
    }
    for (size_t i = 0; i < count * count; i++) {
        data->covariance[i] = joint[i / count * all + i % count];
    }
    return CHD_OK;
}

static chd_status move_covariates(const chd_preparation *work, int covariates) {
    chd_data *data = work->data;
    int variables = data->count - covariates, *from = calloc(data->count, sizeof *from);
    data->regressors = calloc(covariates, sizeof *data->regressors);
    if (!from || !data->regressors) {
        free(from);
        return CHD_ERROR_MEMORY;
    }
    data->count = 0;
    for (int j = 0, v = 0; j < work->table->count; v += chd_is_variable(work->roles[j++])) {
        if (chd_is_variable(work->roles[j]) && work->is_covariate[j]) {
            from[variables + data->regressor_count] = v;
            data->regressors[data->regressor_count++] = data->columns[v];
        } else if (chd_is_variable(work->roles[j])) {
            from[data->count] = v;
            data->columns[data->count++] = data->columns[v];
        }
    }
    data->covariate_count = covariates;
    chd_status status = data->covariance ? divide_covariance(data, from) : CHD_OK;
    free(from);
    return status;
}

chd_status chd_take_covariates(chd_preparation *work) {
    int covariates = 0;
    for (int j = 0; j < work->table->count; j++) {
        covariates += work->is_covariate[j] && chd_is_variable(work->roles[j]);
    }
    chd_status status = check_covariates_stayed(work);
    if (status || covariates == 0) {
        return status;
    }
    if (covariates == work->data->count) {
        return CHD_FAIL(work->reporter, CHD_ERROR_OPTION,
                        "--covariates names every column of %s that is used, so none is left to "
                        "model",
                        work->table->source);
    }
    return move_covariates(work, covariates);
}

chd_status chd_check_adjustable(chd_reporter *reporter, const chd_data *data, const char *option) {
    chd_text *discrete = CHD_SHORT_TEXT;
    for (int v = 0; v < data->count; v++) {
        if (data->columns[v].levels) {
            chd_text_add_quoted_item(discrete, data->columns[v].name);
        }
    }
    if (discrete->items == 0) {
        return CHD_OK;
    }
    if (discrete->items == (size_t)data->count) {
        return CHD_FAIL(
            reporter, CHD_ERROR_OPTION,
            "--%s needs continuous variables, since a discrete one has no residual, and %s has "
            "none to model; if the values are amounts use --type gaussian, and otherwise leave out "
            "--%s and keep %s as variables of the graph, whose edges then allow for them",
            option, data->source, option,
            strcmp(option, "lags") == 0 ? "columns of the earlier values" : "the covariates");
    }
    bool is_one = discrete->items == 1;
    return CHD_FAIL(reporter, CHD_ERROR_OPTION,
                    "--%s needs continuous variables, since a discrete one has no residual, and %s "
                    "%s discrete; name %s in --covariates or in --exclude, or if the values are "
                    "amounts use --type gaussian",
                    option, chd_text_end_items(discrete), is_one ? "is" : "are",
                    is_one ? "it" : "them");
}
