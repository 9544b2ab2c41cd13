/* The options that name columns: --columns, --exclude, --type, --counts, --weights, --covariates
 * and --response. */
#include <stdlib.h>

#include "data/column_names.h"
#include "data/prepare.h"
#include "engine/options.h"

static chd_column_names names_of(const chd_preparation *work, const char *option) {
    return (chd_column_names){work->context, option, work->table->source, &work->table->names};
}

static chd_status assign(chd_preparation *work, int column, chd_role role) {
    chd_role before = work->roles[column];
    bool is_type = role == CHD_ROLE_GAUSSIAN || role == CHD_ROLE_DISCRETE;
    if (is_type && before != CHD_ROLE_UNTYPED && before != role) {
        return CHD_FAIL(&work->context->reporter, CHD_ERROR_OPTION,
                        "--type does not apply to %s, which %s",
                        chd_quote(chd_table_name(work->table, column)).text,
                        chd_is_variable(before)      ? "already has the other type"
                        : before == CHD_ROLE_WEIGHTS ? "holds the counts or weights"
                                                     : "--columns or --exclude leaves out");
    }
    work->roles[column] = role;
    return CHD_OK;
}

static chd_status assign_list(chd_preparation *work, const char *option, const char *list,
                              size_t length, chd_role role) {
    bool *marks = calloc((size_t)work->table->count, sizeof *marks);
    chd_status status =
        marks ? chd_mark_list(names_of(work, option), list, length, marks) : CHD_ERROR_MEMORY;
    for (int j = 0; j < work->table->count && !status; j++) {
        status = marks[j] ? assign(work, j, role) : CHD_OK;
    }
    free(marks);
    return status;
}

static chd_status assign_all(chd_preparation *work, const char *option, chd_role role) {
    chd_status status = CHD_OK;
    const char *list = NULL;
    for (size_t i = 0; !status && (list = chd_option_item(work->context, option, i)); i++) {
        status = assign_list(work, option, list, strlen(list), role);
    }
    return status;
}

/* The columns of a regression need not be repeated in --columns, but cannot be taken away. */
static chd_status mark_regression(chd_preparation *work, const char *option, bool *marks) {
    chd_status status = chd_mark_option(names_of(work, option), marks);
    for (int j = 0; j < work->table->count && !status; j++) {
        if (marks[j] && !chd_is_variable(work->roles[j])) {
            status =
                CHD_FAIL(&work->context->reporter, CHD_ERROR_OPTION,
                         "%s is in --%s, but it also %s; take it out of one",
                         chd_quote(chd_table_name(work->table, j)).text, option,
                         j == work->weights ? "holds the counts or weights" : "is in --exclude");
        }
    }
    return status;
}

static void replace_roles(chd_preparation *work, chd_role from, chd_role to) {
    for (int j = 0; j < work->table->count; j++) {
        work->roles[j] = work->roles[j] == from ? to : work->roles[j];
    }
}

static chd_status choose_weights(chd_preparation *work) {
    const char *option = chd_option_given(work->context, "counts") ? "counts" : "weights";
    const char *name = chd_option_text(work->context, option);
    chd_status status =
        name ? chd_find_column(names_of(work, option), name, &work->weights) : CHD_OK;
    if (work->weights >= 0) {
        work->roles[work->weights] = CHD_ROLE_WEIGHTS;
        work->data->layout = *option == 'c' ? CHD_LAYOUT_COUNTS : CHD_LAYOUT_WEIGHTED;
    }
    return status;
}

/* A type stated by name holds over one stated for all columns, in whichever order they come. */
static chd_status choose_types(chd_preparation *work) {
    chd_role common = CHD_ROLE_UNTYPED;
    chd_status status = CHD_OK;
    const char *value = NULL;
    for (size_t i = 0; !status && (value = chd_option_item(work->context, "type", i)); i++) {
        const char *equals = strrchr(value, '='), *kind = equals ? equals + 1 : value;
        chd_role role = strcmp(kind, "gaussian") == 0   ? CHD_ROLE_GAUSSIAN
                        : strcmp(kind, "discrete") == 0 ? CHD_ROLE_DISCRETE
                                                        : CHD_ROLE_UNTYPED;
        if (role == CHD_ROLE_UNTYPED) {
            status = CHD_FAIL(&work->context->reporter, CHD_ERROR_OPTION,
                              "--type takes gaussian or discrete, alone or after names as in "
                              "A,B=discrete, not %s",
                              chd_quote(value).text);
        } else if (equals) {
            status = assign_list(work, "type", value, (size_t)(equals - value), role);
        } else if (common != CHD_ROLE_UNTYPED && common != role) {
            status = CHD_FAIL(&work->context->reporter, CHD_ERROR_OPTION,
                              "--type gives every column both types; name the exceptions, as in "
                              "A,B=discrete");
        } else {
            common = role;
        }
    }
    replace_roles(work, CHD_ROLE_UNTYPED, common);
    return status;
}

chd_status chd_choose_columns(chd_preparation *work) {
    if (chd_option_given(work->context, "columns")) {
        replace_roles(work, CHD_ROLE_UNTYPED, CHD_ROLE_EXCLUDED);
    }
    chd_status status = CHD_OK;
    if ((status = assign_all(work, "columns", CHD_ROLE_UNTYPED)) ||
        (status = assign_all(work, "covariates", CHD_ROLE_UNTYPED)) ||
        (status = assign_all(work, "response", CHD_ROLE_UNTYPED)) ||
        (status = assign_all(work, "exclude", CHD_ROLE_EXCLUDED)) ||
        (status = choose_weights(work)) ||
        (status = mark_regression(work, "covariates", work->is_covariate)) ||
        (status = mark_regression(work, "response", work->is_response))) {
        return status;
    }
    work->data->is_adjusted =
        chd_option_given(work->context, "covariates") || chd_option_given(work->context, "lags");
    work->data->is_regressed =
        work->data->is_adjusted || chd_option_given(work->context, "response");
    return choose_types(work);
}
