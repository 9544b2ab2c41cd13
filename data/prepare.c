#include "data/prepare.h"

#include <stdlib.h>

#include "data/checks.h"
#include "data/limits.h"

const char *chd_reason_for(chd_role role) {
    static const char *const reasons[] = {[CHD_ROLE_EXCLUDED] = "excluded",
                                          [CHD_ROLE_GROUPING] = "grouping",
                                          [CHD_ROLE_EMPTY] = "empty",
                                          [CHD_ROLE_NEARLY_EMPTY] = "nearly empty",
                                          [CHD_ROLE_CONSTANT] = "constant",
                                          [CHD_ROLE_IDENTIFIER] = "identifier",
                                          [CHD_ROLE_DATE] = "date",
                                          [CHD_ROLE_DERIVED] = "derived",
                                          [CHD_ROLE_NEARLY_CONSTANT] = "nearly constant"};
    return reasons[role];
}

static void note_omissions(const chd_preparation *work) {
    for (chd_role role = CHD_ROLE_EMPTY; role <= CHD_ROLE_DATE; role++) {
        chd_text *names = CHD_SHORT_TEXT;
        for (int j = 0; j < work->table->count; j++) {
            if (work->roles[j] == role) {
                chd_text_add_quoted_item(names, chd_table_name(work->table, j));
            }
        }
        if (names->items > 0) {
            chd_note(work->reporter,
                     role == CHD_ROLE_EMPTY ? "Left out %s: no cell has a value."
                     : role == CHD_ROLE_NEARLY_EMPTY
                         ? "Left out %s: nearly empty; to keep such columns, state --missing em or "
                           "--missing drop."
                     : role == CHD_ROLE_CONSTANT ? "Left out %s: constant over the rows used."
                     : role == CHD_ROLE_DATE
                         ? "Left out %s: dates or times; to keep one, use --type COLUMN=discrete."
                         : "Left out %s: row numbers or identifiers; to keep one, state its type "
                           "with --type COLUMN=KIND.",
                     chd_text_end_items(names));
        }
    }
}

chd_status chd_name_columns(chd_preparation *work) {
    const chd_table *table = work->table;
    chd_data *data = work->data;
    note_omissions(work);
    data->columns = calloc((size_t)table->count, sizeof *data->columns);
    data->left_out = calloc((size_t)table->count, sizeof *data->left_out);
    work->profiles = calloc((size_t)table->count, sizeof *work->profiles);
    if (!data->columns || !data->left_out || !work->profiles) {
        return CHD_ERROR_MEMORY;
    }
    for (int j = 0; j < table->count; j++) {
        chd_role role = work->roles[j];
        char *name = strdup(chd_table_name(table, j));
        if (!name) {
            return CHD_ERROR_MEMORY;
        }
        if (chd_is_variable(role)) {
            work->profiles[data->count] =
                (chd_column_profile){.source = j,
                                     .is_checked = !work->stated[j],
                                     .is_covariate = work->is_covariate[j],
                                     .is_response = work->is_response[j]};
            data->columns[data->count++].name = name;
        } else if (role == CHD_ROLE_WEIGHTS) {
            data->weight_name = name;
        } else {
            data->left_out[data->left_out_count++] = (chd_left_out){name, chd_reason_for(role)};
        }
    }
    if (data->count == 0) {
        return CHD_FAIL(work->reporter, CHD_ERROR_DATA,
                        "%s has no column left to model: each is constant, empty, an identifier, a "
                        "date or excluded; state a type with --type%s",
                        table->source,
                        table->line_runs ? CHD_SPELL(work->reporter, ", or check --separator")
                                         : "");
    }
    return CHD_OK;
}

chd_status chd_fail_for_size(chd_reporter *reporter, const char *place, double value) {
    return CHD_FAIL(reporter, CHD_ERROR_LIMIT,
                    "%s: %s is over the limit of 1e100; change the column's units, or use --na if "
                    "it stands for a missing value",
                    place, chd_numeral_of(value).text);
}

chd_status chd_check_range(const chd_preparation *work, int column, double min, double max) {
    if (max > min && max - min < CHD_MIN_RANGE) {
        return CHD_FAIL(work->reporter, CHD_ERROR_LIMIT,
                        "%s: column %s varies by less than the limit of 1e-100; change its units",
                        work->table->source, CHD_QUOTE(chd_table_name(work->table, column)));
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
                return chd_fail_for_size(work->reporter, CHD_CELL_PLACE(table, j, i), value);
            }
            min = value < min ? value : min;
            max = value > max ? value : max;
            values[kept++] = value;
        }
        chd_status status = chd_check_range(work, j, min, max);
        if (status || (status = chd_poll_preparation(work->reporter, j, table->rows))) {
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

/* A regression's slopes are those of the columns as they are. */
static chd_status transform(chd_preparation *work) {
    const chd_data_settings *settings = work->settings;
    if (settings->bins || settings->uses_normal_scores) {
        return chd_transform_columns(work);
    }
    return settings->response ? chd_check_for_wild_response(work) : chd_normalise_margins(work);
}

chd_status chd_take_rows(chd_preparation *work) {
    chd_status status = chd_apply_types(work);
    status = status || !work->settings->has_lags ? status : chd_check_for_countdown(work);
    if (status || (status = chd_keep_rows(work)) || (status = chd_name_columns(work)) ||
        (status = move_values(work)) || (status = chd_make_levels(work))) {
        return status;
    }
    if (work->settings->missing == CHD_MISSING_KEEP) {
        count_missing(work->data);
    }
    work->data->source_rows = work->table->rows;
    work->data->is_kept = work->is_kept;
    work->is_kept = NULL;
    status = chd_check_values(work);
    work->has_failed_check = status == CHD_ERROR_DATA;
    status = status ? status : chd_find_ordinal(work);
    return status ? status : transform(work);
}

chd_status chd_reserve_memory(chd_preparation *work, double bytes, const char *what,
                              const char *cure) {
    work->bytes += bytes;
    return chd_table_fits(work->settings->memory, work->bytes)
               ? CHD_OK
               : chd_require_memory(
                     work->reporter, work->settings->memory, work->bytes,
                     CHD_FORMAT("with %s, %s alone needs", what, work->table->source), cure);
}

chd_status chd_preparation_begin(chd_preparation *work, chd_reporter *reporter,
                                 const chd_data_settings *settings, chd_table *table) {
    size_t count = (size_t)table->count;
    if (count == 0 || table->rows == 0) {
        *work = (chd_preparation){0};
        return CHD_FAIL(reporter, CHD_ERROR_DATA, "%s has no %s", table->source,
                        count == 0 ? "named columns" : "rows of data");
    }
    *work = (chd_preparation){.reporter = reporter,
                              .settings = settings,
                              .table = table,
                              .bytes = chd_table_bytes(table, table->columns, count),
                              .roles = calloc(count, sizeof *work->roles),
                              .stated = calloc(count, sizeof *work->stated),
                              .is_covariate = calloc(count, sizeof(bool)),
                              .is_response = calloc(count, sizeof(bool)),
                              .weights = -1,
                              .is_kept = malloc((table->rows + 1) * sizeof *work->is_kept),
                              .data = calloc(1, sizeof *work->data)};
    bool is_whole = work->roles && work->stated && work->is_covariate && work->is_response &&
                    work->is_kept && work->data && (work->data->source = strdup(table->source));
    return is_whole ? chd_choose_columns(work) : CHD_ERROR_MEMORY;
}

void chd_preparation_clear(chd_preparation *work) {
    free(work->roles);
    free(work->stated);
    free(work->is_covariate);
    free(work->is_response);
    free(work->is_kept);
    free(work->summaries);
    free(work->profiles);
    chd_data_free(work->data);
}

chd_status chd_preparation_end(chd_preparation *work, chd_status status, chd_data **data) {
    status = status || !work->data->covariance ? status : chd_leave_out_derived(work);
    status = status ? status : chd_take_covariates(work);
    status = status ? status : chd_take_lags(work);
    if (!status) {
        *data = work->data;
        work->data = NULL;
    }
    chd_preparation_clear(work);
    return status;
}

chd_status chd_prepare(chd_reporter *reporter, const chd_data_settings *settings, chd_table *table,
                       chd_role_guesser *guess, chd_data **data) {
    chd_preparation work;
    chd_status status = chd_preparation_begin(&work, reporter, settings, table);
    if (!status && settings->matrix_n > 0) {
        status = chd_take_matrix(&work);
    } else if (!status && !(status = chd_check_rows_are_observations(&work))) {
        status = guess ? guess(&work) : CHD_OK;
        status = status ? status : chd_take_rows(&work);
    }
    return chd_preparation_end(&work, status, data);
}
