/* The options that name columns: --columns, --exclude, --type, --counts, --weights, --covariates
 * and --response. */
#include <stdlib.h>

#include "data/column_names.h"
#include "data/grouping.h"
#include "data/prepare.h"

static chd_column_names names_of(const chd_preparation *work, const char *option) {
    return (chd_column_names){work->reporter, option, work->table->source, &work->table->names};
}

static chd_status assign_all(chd_preparation *work, const char *option, chd_strings lists,
                             chd_role role) {
    bool *marks = calloc((size_t)work->table->count, sizeof *marks);
    chd_status status =
        marks ? chd_mark_lists(names_of(work, option), lists, marks) : CHD_ERROR_MEMORY;
    for (int j = 0; j < work->table->count && !status; j++) {
        work->roles[j] = marks[j] ? role : work->roles[j];
    }
    free(marks);
    return status;
}

/* The columns of a regression need not be repeated in --columns, but cannot be taken away. */
static chd_status mark_regression(chd_preparation *work, const char *option, chd_strings lists,
                                  bool *marks) {
    chd_status status = chd_mark_lists(names_of(work, option), lists, marks);
    for (int j = 0; j < work->table->count && !status; j++) {
        if (marks[j] && !chd_is_variable(work->roles[j])) {
            status = CHD_FAIL(work->reporter, CHD_ERROR_OPTION,
                              "%s is in --%s, but it also %s; take it out of one",
                              CHD_QUOTE(chd_table_name(work->table, j)), option,
                              j == work->weights ? "holds the counts or weights"
                                                 : CHD_SPELL(work->reporter, "is in --exclude"));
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
    const char *option = work->settings->weights_are_counts ? "counts" : "weights";
    const char *name = work->settings->weights;
    chd_status status =
        name ? chd_find_column(names_of(work, option), name, &work->weights) : CHD_OK;
    if (work->weights >= 0) {
        work->roles[work->weights] = CHD_ROLE_WEIGHTS;
        work->data->layout =
            work->settings->weights_are_counts ? CHD_LAYOUT_COUNTS : CHD_LAYOUT_WEIGHTED;
    }
    return status;
}

/* A column that labels the rows is no variable. */
static chd_status take_grouping(chd_preparation *work, const char *option, const char *name,
                                chd_group_column **grouping) {
    int j = -1;
    chd_status status = name ? chd_find_column(names_of(work, option), name, &j) : CHD_OK;
    if (status || j < 0) {
        return status;
    }
    const chd_group_column *other = work->data->groups;
    if (j == work->weights || work->is_covariate[j] ||
        (other && strcmp(other->name, chd_table_name(work->table, j)) == 0)) {
        return CHD_FAIL(work->reporter, CHD_ERROR_OPTION,
                        "%s is in --%s, but another option names it too; take it out of one",
                        CHD_QUOTE(name), option);
    }
    work->roles[j] = CHD_ROLE_GROUPING;
    return chd_group_column_new(work->reporter, work->table, j, grouping);
}

static chd_type type_named(const char *name) {
    static const char *const names[] = {[CHD_TYPE_GAUSSIAN] = "gaussian",
                                        [CHD_TYPE_DISCRETE] = "discrete",
                                        [CHD_TYPE_BINARY] = "binary",
                                        [CHD_TYPE_ORDINAL] = "ordinal"};
    chd_type type = CHD_TYPE_ORDINAL;
    while (type != CHD_TYPE_UNSTATED && strcmp(name, names[type]) != 0) {
        type--;
    }
    return type;
}

static chd_status state_type(chd_preparation *work, const char *list, size_t length,
                             chd_type type) {
    bool *marks = calloc((size_t)work->table->count, sizeof *marks);
    chd_status status =
        marks ? chd_mark_list(names_of(work, "type"), list, length, marks) : CHD_ERROR_MEMORY;
    for (int j = 0; j < work->table->count && !status; j++) {
        chd_role role = work->roles[j];
        if (marks[j] && (!chd_is_variable(role) || (work->stated[j] && work->stated[j] != type))) {
            status =
                CHD_FAIL(work->reporter, CHD_ERROR_OPTION, "--type does not apply to %s, which %s",
                         CHD_QUOTE(chd_table_name(work->table, j)),
                         chd_is_variable(role)      ? "already has the other type"
                         : role == CHD_ROLE_WEIGHTS ? "holds the counts or weights"
                         : role == CHD_ROLE_GROUPING
                             ? "labels the rows"
                             : CHD_SPELL(work->reporter, "--columns or --exclude leaves out"));
        }
        work->stated[j] = marks[j] ? type : work->stated[j];
    }
    free(marks);
    return status;
}

/* A covariate has no latent scale, so a type that asks for one everywhere passes it over. */
static void give_roles(chd_preparation *work, chd_type common) {
    for (int j = 0; j < work->table->count; j++) {
        if (!chd_is_variable(work->roles[j])) {
            continue;
        }
        if (!work->stated[j] && !(work->is_covariate[j] && common >= CHD_TYPE_BINARY)) {
            work->stated[j] = common;
        }
        work->roles[j] = !work->stated[j]                       ? CHD_ROLE_UNTYPED
                         : work->stated[j] == CHD_TYPE_GAUSSIAN ? CHD_ROLE_GAUSSIAN
                                                                : CHD_ROLE_DISCRETE;
    }
}

/* A type stated by name holds over one stated for all columns, in whichever order they come. */
static chd_status choose_types(chd_preparation *work) {
    chd_type common = CHD_TYPE_UNSTATED;
    chd_status status = CHD_OK;
    for (chd_strings stated = work->settings->type; stated && *stated && !status; stated++) {
        const char *value = *stated, *equals = strrchr(value, '=');
        chd_type type = type_named(equals ? equals + 1 : value);
        if (!type) {
            status = CHD_FAIL(work->reporter, CHD_ERROR_OPTION,
                              "--type takes gaussian or discrete, or binary or ordinal, alone or "
                              "after names as in A,B=discrete, not %s",
                              CHD_QUOTE(value));
        } else if (equals) {
            status = state_type(work, value, (size_t)(equals - value), type);
        } else if (common && common != type) {
            status = CHD_FAIL(work->reporter, CHD_ERROR_OPTION,
                              "--type gives every column both types; name the exceptions, as in "
                              "A,B=discrete");
        } else {
            common = type;
        }
    }
    give_roles(work, common);
    return status;
}

chd_status chd_choose_columns(chd_preparation *work) {
    const chd_data_settings *settings = work->settings;
    if (settings->columns) {
        replace_roles(work, CHD_ROLE_UNTYPED, CHD_ROLE_EXCLUDED);
    }
    chd_status status = CHD_OK;
    if ((status = assign_all(work, "columns", settings->columns, CHD_ROLE_UNTYPED)) ||
        (status = assign_all(work, "covariates", settings->covariates, CHD_ROLE_UNTYPED)) ||
        (status = assign_all(work, "response", settings->response, CHD_ROLE_UNTYPED)) ||
        (status = assign_all(work, "exclude", settings->exclude, CHD_ROLE_EXCLUDED)) ||
        (status = choose_weights(work)) ||
        (status = mark_regression(work, "covariates", settings->covariates, work->is_covariate)) ||
        (status = mark_regression(work, "response", settings->response, work->is_response))) {
        return status;
    }
    if ((status = take_grouping(work, "by", settings->by, &work->data->groups)) ||
        (status = take_grouping(work, "paired", settings->paired, &work->data->subjects))) {
        return status;
    }
    work->data->is_adjusted = settings->covariates || settings->has_lags;
    work->data->needs_complete_rows = settings->response != NULL;
    return choose_types(work);
}
