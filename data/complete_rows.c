#include "data/complete_rows.h"

#include <stdlib.h>

#include "data/draws.h"
#include "data/limits.h"
#include "data/prepare.h"

/* A copy of the items, of `size` bytes each, of the rows that are complete. NULL stays NULL. */
static void *copy_items(const chd_data *data, const bool *is_complete, const void *items,
                        size_t size, bool *is_whole) {
    char *copy = items ? malloc(data->rows * size) : NULL;
    *is_whole &= copy || !items;
    for (size_t row = 0, kept = 0; copy && row < data->rows; row++) {
        if (is_complete[row]) {
            memcpy(copy + kept++ * size, (const char *)items + row * size, size);
        }
    }
    return copy;
}

static bool copy_rows(const chd_data *data, const bool *is_complete, chd_data *complete) {
    bool is_whole = true;
    complete->weights = copy_items(data, is_complete, data->weights, sizeof(double), &is_whole);
    for (int v = 0; v < data->count + data->regressor_count; v++) {
        chd_column *to = &complete->columns[v];
        *to = *chd_data_column(data, v);
        to->values = copy_items(data, is_complete, to->values, sizeof(double), &is_whole);
        to->codes = copy_items(data, is_complete, to->codes, sizeof(uint16_t), &is_whole);
        to->originals = copy_items(data, is_complete, to->originals, sizeof(double), &is_whole);
    }
    for (size_t i = 0, row = 0; i < data->source_rows; i++) {
        complete->is_kept[i] = data->is_kept[i] && is_complete[row++];
        complete->rows += complete->is_kept[i];
    }
    return is_whole;
}

static chd_status account_for_rows(chd_reporter *reporter, const chd_data *data,
                                   chd_data *complete) {
    size_t dropped = data->rows - complete->rows;
    complete->rows_dropped += dropped;
    chd_measure_sample(complete);
    if (complete->n < CHD_MIN_SAMPLE) {
        return CHD_FAIL(reporter, CHD_ERROR_DATA,
                        "only %zu of the %zu rows of %s are complete, and this analysis needs %d; "
                        "use --exclude for the columns with the most missing values",
                        complete->rows, data->rows, data->source, CHD_MIN_SAMPLE);
    }
    if (dropped > complete->rows / 4) {
        chd_warn(reporter,
                 "Only %zu of %zu rows are used, since this analysis needs complete rows. To keep "
                 "more, use --exclude for the columns with the most missing values.",
                 complete->rows, data->rows);
    } else {
        chd_note(reporter, "Dropped %zu of %zu rows, since this analysis needs complete rows.",
                 dropped, data->rows);
    }
    return chd_check_columns_vary(reporter, complete);
}

chd_status chd_complete_rows(chd_reporter *reporter, const chd_data *data, chd_data *complete) {
    *complete = *data;
    complete->rows = complete->missing_cells = 0;
    complete->needs_complete_rows = true;
    complete->weights = NULL;
    complete->columns = calloc((size_t)data->count + data->regressor_count, sizeof(chd_column));
    complete->regressors = complete->columns ? complete->columns + data->count : NULL;
    complete->is_kept = calloc(data->source_rows, sizeof *complete->is_kept);
    bool *is_complete = calloc(data->rows, sizeof *is_complete);
    for (size_t row = 0; is_complete && row < data->rows; row++) {
        is_complete[row] = chd_row_is_complete(data, row);
    }
    bool is_whole = complete->columns && complete->is_kept && is_complete &&
                    copy_rows(data, is_complete, complete);
    free(is_complete);
    return is_whole ? account_for_rows(reporter, data, complete) : CHD_ERROR_MEMORY;
}

void chd_complete_rows_clear(chd_data *complete) {
    for (int v = 0; complete->columns && v < complete->count + complete->regressor_count; v++) {
        free(complete->columns[v].values);
        free(complete->columns[v].codes);
        free(complete->columns[v].originals);
    }
    free(complete->columns);
    free(complete->weights);
    free(complete->is_kept);
    *complete = (chd_data){0};
}
