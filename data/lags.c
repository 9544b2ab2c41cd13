/* --lags: the earlier values of the variables become regressors. A row that was dropped breaks the
 * series, and no lag reaches across a break. */
#include <stdio.h>
#include <stdlib.h>

#include "data/prepare.h"

enum {
    MIN_COUNTDOWN = 8
};

static bool counts_down(const chd_cells *cells) {
    bool falls = cells->rows >= MIN_COUNTDOWN;
    for (size_t row = 1; row < cells->rows && falls; row++) {
        double value = chd_cell_number(cells, row);
        falls = value == floor(value) && value < chd_cell_number(cells, row - 1);
    }
    return falls;
}

/* Where there are dates, their reader has checked them instead. */
chd_status chd_check_for_countdown(const chd_preparation *work) {
    const chd_table *table = work->table;
    int countdown = -1;
    for (int j = 0; j < table->count; j++) {
        if (work->roles[j] == CHD_ROLE_DATE) {
            return CHD_OK;
        }
        if (countdown < 0 && work->roles[j] != CHD_ROLE_EXCLUDED && !work->stated[j] &&
            counts_down(&table->columns[j])) {
            countdown = j;
        }
    }
    return countdown < 0 ? CHD_OK
                         : CHD_FAIL(work->reporter, CHD_ERROR_DATA,
                                    "%s: column %s counts down, but lags take the rows oldest "
                                    "first. If it is their time, sort them; if not, leave it out "
                                    "with --exclude, or state its --type",
                                    table->source, CHD_QUOTE(chd_table_name(table, countdown)));
}

/* Sets history[i] to how many rows come before row i without a break. The reader passes over empty
 * lines and rows of bare separators, but in a series such a row is a time with no values. */
static void trace_history(const chd_preparation *work, size_t *history) {
    const chd_table *table = work->table;
    const bool *is_kept = work->data->is_kept;
    for (size_t i = 0, row = 0; i < table->rows; row += is_kept[i++]) {
        if (is_kept[i]) {
            bool follows = i > 0 && is_kept[i - 1] && !chd_table_breaks_at(table, i);
            history[row] = follows ? history[row - 1] + 1 : 0;
            work->data->breaks += row > 0 && !follows;
        }
    }
}

static chd_status add_lags(chd_reporter *reporter, chd_data *data, const size_t *history,
                           size_t usable) {
    size_t count = (size_t)data->regressor_count + (size_t)data->lags * data->count;
    chd_column *regressors = realloc(data->regressors, count * sizeof *regressors);
    if (!regressors) {
        return CHD_ERROR_MEMORY;
    }
    data->regressors = regressors;
    for (int lag = 1; lag <= data->lags; lag++) {
        for (const chd_column *of = data->columns; of < data->columns + data->count; of++) {
            chd_status status = chd_poll_preparation(reporter, data->regressor_count, data->rows);
            if (status) {
                return status;
            }
            size_t size = strlen(of->name) + sizeof "[t-2147483647]";
            chd_column *column = &regressors[data->regressor_count++];
            *column = (chd_column){.name = malloc(size), .values = calloc(usable, sizeof(double))};
            if (!column->name || !column->values) {
                return CHD_ERROR_MEMORY;
            }
            snprintf(column->name, size, "%s[t-%d]", of->name, lag);
            for (size_t row = 0, kept = 0; row < data->rows; row++) {
                if (history[row] >= (size_t)data->lags) {
                    column->values[kept++] = of->values[row - lag];
                }
            }
        }
    }
    return CHD_OK;
}

/* Keeps the items, of `size` bytes each, of the rows that have all their lags. */
static void keep_usable(const chd_data *data, const size_t *history, void *items, size_t size) {
    for (size_t row = 0, kept = 0; items && row < data->rows; row++) {
        if (history[row] >= (size_t)data->lags) {
            memmove((char *)items + kept++ * size, (char *)items + row * size, size);
        }
    }
}

static void drop_early_rows(chd_data *data, const size_t *history, size_t usable) {
    for (int i = 0; i < data->count + data->covariate_count; i++) {
        const chd_column *column = chd_data_column(data, i);
        keep_usable(data, history, column->values, sizeof *column->values);
        keep_usable(data, history, column->codes, sizeof *column->codes);
        keep_usable(data, history, column->originals, sizeof *column->originals);
    }
    keep_usable(data, history, data->weights, sizeof *data->weights);
    for (size_t i = 0, row = 0; i < data->source_rows; i++) {
        data->is_kept[i] = data->is_kept[i] && history[row++] >= (size_t)data->lags;
    }
    data->rows_as_history = data->rows - usable;
    data->rows = usable;
    chd_measure_sample(data);
}

static chd_status apply_order(chd_preparation *work, const size_t *history, int order) {
    chd_data *data = work->data;
    size_t usable = 0, columns = (size_t)order * data->count;
    for (size_t row = 0; row < data->rows; row++) {
        usable += history[row] >= (size_t)order;
    }
    if (usable < 3 || usable - 3 < columns) {
        return CHD_FAIL(work->reporter, CHD_ERROR_DATA,
                        "%s has %zu row%s with %d row%s just before, too few for the %zu "
                        "lagged columns; give fewer --lags, or choose fewer variables with "
                        "--columns",
                        data->source, usable, chd_plural(usable), order, chd_plural(order),
                        columns);
    }
    if (data->breaks) {
        chd_note(work->reporter,
                 "Dropped or empty rows break the series in %zu place%s. No lag reaches across a "
                 "break, so after each, as at the start, the first %d row%s only as history.",
                 data->breaks, chd_plural(data->breaks), order, order == 1 ? " serves" : "s serve");
    }
    data->lags = order;
    chd_status status = chd_reserve_memory(
        work, sizeof(double) * ((double)columns * (double)usable + (double)data->rows), "its lags",
        "use fewer lags or columns");
    status = status ? status : add_lags(work->reporter, data, history, usable);
    if (!status) {
        drop_early_rows(data, history, usable);
    }
    return status;
}

chd_status chd_take_lags(chd_preparation *work) {
    const chd_data_settings *settings = work->settings;
    if (!settings->has_lags) {
        return CHD_OK;
    }
    int order = settings->lags;
    size_t *history = calloc(work->data->rows, sizeof *history);
    chd_status status =
        history ? chd_check_adjustable(work->reporter, work->data, "lags") : CHD_ERROR_MEMORY;
    if (!status) {
        trace_history(work, history);
    }
    if (!status && settings->choose_order) {
        status = settings->choose_order(settings->chooser_user, work->data, history, &order);
    }
    if (!status && order > 0) {
        status = apply_order(work, history, order);
    }
    free(history);
    return status;
}
