#include "data/read/rehearsal.h"

#include <stdlib.h>

#include "data/read/guess.h"

enum {
    CELLS_CHECKED = 1 << 18
};

/* Well past the limits for ranking, so that a column near them does not make the reading fail. */
static const double max_skewness = 1.5, max_kurtosis = 4;
static const double max_drift = 0.3; /* of the mean and the log of the spread, in normal scores */

/* Text is no variable of a streamed file, so only its name is copied. */
static chd_status copy_start(const chd_table *table, char *const *names, const chd_cells *columns,
                             size_t width, chd_table *start) {
    chd_status status = CHD_OK;
    for (size_t i = 0; i < start->rows && !status; i++) {
        status = chd_table_record_line(start, i, chd_table_line(table, i));
    }
    for (size_t j = 0; j < width && !status; j++) {
        chd_cells cells = {0};
        for (size_t i = 0; i < start->rows && *names[j] && !status; i++) {
            status = chd_cells_add_number(
                &cells, columns[j].first_text ? NAN : chd_cell_number(&columns[j], i));
        }
        if (!status && *names[j]) {
            status = chd_table_add(&(chd_reporter){0}, start, names[j], &cells);
        }
        chd_cells_clear(&cells);
    }
    return status;
}

static chd_status learn_from(const chd_preparation *work, char *const *names,
                             chd_rehearsal *rehearsal) {
    const chd_data *data = work->data;
    chd_status status = CHD_OK;
    rehearsal->has_weights = data->is_downweighted;
    for (size_t f = 0, j = 0, v = 0; f < rehearsal->width && !status; j += *names[f++] != '\0') {
        chd_rehearsed *field = &rehearsal->fields[f];
        if (!*names[f]) {
            continue;
        }
        field->is_derived = work->roles[j] == CHD_ROLE_DERIVED;
        if (!chd_is_variable(work->roles[j])) {
            continue;
        }
        const chd_column *column = &data->columns[v];
        if (chd_is_measurement(work, (int)v++) && !work->settings->response) {
            chd_shape shape = chd_shape_of(column->values, data->rows);
            field->is_checked = shape.sd > 0 && !(shape.is_whole && shape.max - shape.min <= 1);
            field->mean = shape.mean;
            field->scale = field->is_checked ? 1 / shape.sd : 0;
        }
        if (column->is_ranked) {
            rehearsal->has_ranks = true;
            status = chd_smooth_scores(&column->transform, &field->margin);
        }
    }
    return status;
}

/* The whole file will make its own notes, and meet any other fault of the start again. */
static chd_status check_start(chd_reporter *reporter, const chd_data_settings *settings,
                              chd_table *start, char *const *names, chd_rehearsal *rehearsal) {
    chd_reporter quiet = *reporter;
    quiet.on_note = NULL;
    quiet.log = NULL;
    chd_preparation work = {0};
    chd_status status = chd_preparation_begin(&work, &quiet, settings, start);
    status = status ? status : chd_guess_types(&work);
    status = status ? status : chd_take_rows(&work);
    if (!status) {
        status = learn_from(&work, names, rehearsal);
    } else if (work.has_failed_check || status == CHD_ERROR_CANCELLED) {
        chd_record_failure(reporter, "%s", quiet.message);
    } else if (status != CHD_ERROR_MEMORY) {
        status = CHD_OK;
    }
    chd_preparation_clear(&work);
    return status;
}

chd_status chd_rehearse(chd_reporter *reporter, const chd_data_settings *settings,
                        const chd_table *table, char *const *names, const chd_cells *columns,
                        size_t width, chd_rehearsal *rehearsal) {
    double rows = fmin(fmax((double)CELLS_CHECKED / (double)width, CHD_ROWS_FOR_MARGINS),
                       (double)table->rows);
    *rehearsal = (chd_rehearsal){width, calloc(width, sizeof *rehearsal->fields), false, false};
    chd_table *start = chd_table_named(table->source, (size_t)rows);
    chd_status status = start && rehearsal->fields ? copy_start(table, names, columns, width, start)
                                                   : CHD_ERROR_MEMORY;
    status = status ? status : check_start(reporter, settings, start, names, rehearsal);
    chd_table_free(start);
    return status;
}

void chd_rehearsal_clear(chd_rehearsal *rehearsal) {
    for (size_t f = 0; rehearsal->fields && f < rehearsal->width; f++) {
        chd_transform_clear(&rehearsal->fields[f].margin);
    }
    free(rehearsal->fields);
    *rehearsal = (chd_rehearsal){0};
}

bool chd_belies_start(const chd_rehearsed *field, double rows) {
    double a = field->powers[0] / rows, b = field->powers[1] / rows, c = field->powers[2] / rows;
    double variance = b - a * a, third = c - 3 * a * b + 2 * a * a * a;
    double fourth = field->powers[3] / rows - 4 * a * c + 6 * a * a * b - 3 * a * a * a * a;
    if (field->margin.values) {
        return fabs(a) > max_drift || fabs(log(variance) / 2) > max_drift;
    }
    return field->is_checked && !(fabs(third) <= max_skewness * pow(variance, 1.5) &&
                                  fourth <= (3 + max_kurtosis) * variance * variance);
}
