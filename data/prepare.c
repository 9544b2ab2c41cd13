#include "data/prepare.h"

#include <stdlib.h>

#include "data/limits.h"
#include "engine/options.h"

static const struct {
    const char *reason, *note;
} omissions[] = {
    [CHD_ROLE_EXCLUDED] = {"excluded", NULL},
    [CHD_ROLE_EMPTY] = {"empty", "no cell has a value"},
    [CHD_ROLE_CONSTANT] = {"constant", "constant over the rows used"},
    [CHD_ROLE_IDENTIFIER] = {"identifier", "row numbers or identifiers; to keep one, state its "
                                           "type with --type COLUMN=KIND"},
    [CHD_ROLE_DATE] = {"date", "dates or times; to keep one, use --type COLUMN=discrete"},
};

static void note_omissions(const chd_preparation *work) {
    for (chd_role role = CHD_ROLE_EMPTY; role < CHD_COUNT_OF(omissions); role++) {
        chd_listing names = {0};
        for (int j = 0; j < work->table->count; j++) {
            if (work->roles[j] == role) {
                chd_list_name(&names, chd_table_name(work->table, j));
            }
        }
        if (names.count > 0) {
            chd_note(&work->context->reporter, "Left out %s: %s.", chd_listed(&names).text,
                     omissions[role].note);
        }
    }
}

static chd_status name_columns(chd_preparation *work) {
    const chd_table *table = work->table;
    chd_data *data = work->data;
    note_omissions(work);
    data->columns = calloc((size_t)table->count, sizeof *data->columns);
    data->left_out = calloc((size_t)table->count, sizeof *data->left_out);
    if (!data->columns || !data->left_out) {
        return CHD_ERROR_MEMORY;
    }
    for (int j = 0; j < table->count; j++) {
        chd_role role = work->roles[j];
        char *name = strdup(chd_table_name(table, j));
        if (!name) {
            return CHD_ERROR_MEMORY;
        }
        if (chd_is_variable(role)) {
            data->columns[data->count++].name = name;
        } else if (role == CHD_ROLE_WEIGHTS) {
            data->weight_name = name;
        } else {
            data->left_out[data->left_out_count++] = (chd_left_out){name, omissions[role].reason};
        }
    }
    if (data->count == 0) {
        return CHD_FAIL(&work->context->reporter, CHD_ERROR_DATA,
                        "%s has no column left to model: each is constant, empty, an identifier, a "
                        "date or excluded; state a type with --type, or check --separator",
                        table->source);
    }
    return CHD_OK;
}

chd_status chd_fail_for_size(chd_context *context, chd_snippet place, double value) {
    return CHD_FAIL(&context->reporter, CHD_ERROR_LIMIT,
                    "%s: %s is past the limit of 1e100; change the column's units, or use --na if "
                    "it stands for a missing value",
                    place.text, chd_numeral_of(value).text);
}

chd_status chd_check_range(const chd_preparation *work, int column, double min, double max) {
    if (max > min && max - min < CHD_MIN_RANGE) {
        return CHD_FAIL(&work->context->reporter, CHD_ERROR_LIMIT,
                        "%s: column %s varies by less than the limit of 1e-100; change its units",
                        work->table->source, chd_quote(chd_table_name(work->table, column)).text);
    }
    return CHD_OK;
}

static chd_status move_values(chd_preparation *work) {
    const chd_table *table = work->table;
    chd_column *column = work->data->columns;
    for (int j = 0; j < table->count; column += chd_is_variable(work->roles[j++])) {
        if (work->roles[j] != CHD_ROLE_GAUSSIAN) {
            continue;
        }
        double *values = table->columns[j].values, min = INFINITY, max = -INFINITY;
        for (size_t i = 0, kept = 0; i < table->rows; i++) {
            double value = values[i];
            if (!work->is_kept[i]) {
                continue;
            }
            if (fabs(value) > CHD_LARGEST_VALUE) {
                return chd_fail_for_size(work->context, chd_table_place(table, j, i), value);
            }
            min = value < min ? value : min;
            max = value > max ? value : max;
            values[kept++] = value;
        }
        chd_status status = chd_check_range(work, j, min, max);
        if (status) {
            return status;
        }
        column->values = values;
        table->columns[j].values = NULL;
    }
    return CHD_OK;
}

static void count_missing(chd_data *data) {
    for (int v = 0; v < data->count; v++) {
        for (size_t row = 0; row < data->rows; row++) {
            data->missing_cells += isnan(chd_cell_of(&data->columns[v], row)) != 0;
        }
    }
}

static chd_status prepare_rows(chd_preparation *work) {
    chd_status status = CHD_OK;
    if ((status = chd_check_rows_are_observations(work)) || (status = chd_infer_types(work))) {
        return status;
    }
    chd_check_time_order(work);
    if ((status = chd_keep_rows(work)) || (status = name_columns(work)) ||
        (status = move_values(work)) || (status = chd_make_levels(work))) {
        return status;
    }
    if (chd_option_is(work->context, "missing", "em")) {
        count_missing(work->data);
    }
    work->data->source_rows = work->table->rows;
    work->data->is_kept = work->is_kept;
    work->is_kept = NULL;
    return chd_transform_columns(work->context, work->data);
}

static chd_status prepare_sums(chd_preparation *work) {
    chd_status status = CHD_OK;
    if ((status = chd_check_rows_are_observations(work)) || (status = chd_infer_types(work)) ||
        (status = chd_keep_summed_rows(work)) || (status = name_columns(work))) {
        return status;
    }
    return chd_take_sums(work);
}

static chd_status prepare_matrix(chd_preparation *work) {
    chd_status status = chd_take_matrix(work);
    return status ? status : name_columns(work);
}

chd_status chd_preparation_begin(chd_context *context, chd_table *table, chd_preparation *work) {
    size_t count = (size_t)table->count;
    *work = (chd_preparation){.context = context,
                              .table = table,
                              .roles = calloc(count, sizeof *work->roles),
                              .is_covariate = calloc(count, sizeof(bool)),
                              .is_response = calloc(count, sizeof(bool)),
                              .weights = -1,
                              .is_kept = malloc((table->rows + 1) * sizeof *work->is_kept),
                              .data = calloc(1, sizeof *work->data)};
    bool is_whole = work->roles && work->is_covariate && work->is_response && work->is_kept &&
                    work->data && (work->data->source = strdup(table->source));
    return is_whole ? chd_choose_columns(work) : CHD_ERROR_MEMORY;
}

void chd_preparation_clear(chd_preparation *work) {
    free(work->roles);
    free(work->is_covariate);
    free(work->is_response);
    free(work->is_kept);
    free(work->marks);
    chd_data_free(work->data);
}

chd_status chd_prepare(chd_context *context, chd_table *table, chd_data **data) {
    if (table->count == 0 || table->rows == 0) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_DATA, "%s has no %s", table->source,
                        table->count == 0 ? "named columns" : "rows of data");
    }
    chd_preparation work;
    chd_status status = chd_preparation_begin(context, table, &work);
    if (!status) {
        status = chd_option_given(context, "matrix") ? prepare_matrix(&work)
                 : table->stream                     ? prepare_sums(&work)
                                                     : prepare_rows(&work);
    }
    status = status || work.data->missing_cells ? status : chd_report_relations(&work);
    status = status ? status : chd_take_covariates(&work);
    status = status ? status : chd_take_lags(&work);
    if (!status) {
        *data = work.data;
        work.data = NULL;
    }
    chd_preparation_clear(&work);
    return status;
}
