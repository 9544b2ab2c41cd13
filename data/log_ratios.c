/* --compositional: each part becomes its logarithm less the centre of its row.
 *
 * The centre is the median over the parts of log x less the part's own mean, as in the median of
 * ratios. Centring on the mean would make the p parts sum to zero, so that their covariance is
 * singular and unrelated ones correlate by −1 / (p − 1). The median leaves under half of that. */
#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

#include "data/checks.h"

enum {
    MIN_PARTS = 3
};

/* A zero is taken as half of the column's smallest amount. Sets whether there was one. */
static chd_status take_logarithms(chd_preparation *work, int v, bool *has_zero) {
    const chd_data *data = work->data;
    double *values = data->columns[v].values, smallest = INFINITY;
    for (size_t i = 0; i < data->rows; i++) {
        if (values[i] < 0) {
            return CHD_FAIL(
                work->reporter, CHD_ERROR_DATA,
                "%s: %s is negative, which --compositional does not allow; if the column is not a "
                "part, give it --type COLUMN=gaussian",
                CHD_CELL_PLACE(work->table, work->profiles[v].source, chd_source_row(data, i)),
                chd_numeral_of(values[i]).text);
        }
        smallest = values[i] > 0 && values[i] < smallest ? values[i] : smallest;
        *has_zero = *has_zero || values[i] == 0;
    }
    for (size_t i = 0; i < data->rows; i++) {
        values[i] = log(values[i] == 0 ? smallest / 2 : values[i]);
    }
    work->profiles[v].shape = chd_shape_of(values, data->rows);
    return chd_poll_preparation(work->reporter, v, 16 * data->rows);
}

/* Parts that have zeros say little of the depth, so they count only if the others are few. */
static chd_status find_centres(const chd_preparation *work, const bool *is_ignored, double *row,
                               double *centres) {
    const chd_data *data = work->data;
    chd_status status = CHD_OK;
    for (size_t i = 0; i < data->rows && !status; i++) {
        size_t count = 0;
        for (int v = 0; v < data->count; v++) {
            if (chd_is_measurement(work, v) && !(is_ignored && is_ignored[v])) {
                row[count] = data->columns[v].values[i] - work->profiles[v].shape.mean;
                count += !isnan(row[count]);
            }
        }
        centres[i] = count ? gsl_stats_median(row, 1, count) : 0;
        status = chd_poll_preparation(work->reporter, i, 16 * (size_t)data->count);
    }
    return status;
}

/* A zero cannot fall with the depth, so a part with zeros follows the centre by less than 1. */
static double slope_on(const double *centres, const double *values, size_t rows, double mean) {
    double n = 0, sum = 0, squares = 0, products = 0;
    for (size_t i = 0; i < rows; i++) {
        if (!isnan(values[i])) {
            n++;
            sum += centres[i];
            squares += centres[i] * centres[i];
            products += centres[i] * (values[i] - mean);
        }
    }
    return fmin(fmax(products / (squares - sum * sum / n), 0), 1);
}

static chd_status centre_rows(chd_preparation *work, const bool *has_zero, bool ignores_zeros) {
    chd_data *data = work->data;
    double *centres = calloc(data->rows + (size_t)data->count, sizeof *centres);
    chd_status status =
        centres ? find_centres(work, ignores_zeros ? has_zero : NULL, centres + data->rows, centres)
                : CHD_ERROR_MEMORY;
    for (int v = 0; v < data->count && !status; v++) {
        if (chd_is_measurement(work, v)) {
            double *values = data->columns[v].values;
            chd_shape *shape = &work->profiles[v].shape;
            double slope = has_zero[v] ? slope_on(centres, values, data->rows, shape->mean) : 1;
            for (size_t i = 0; i < data->rows; i++) {
                values[i] -= slope * centres[i];
            }
            *shape = chd_shape_of(values, data->rows);
            status = chd_poll_preparation(work->reporter, v, 8 * data->rows);
        }
    }
    free(centres);
    return status;
}

chd_status chd_take_log_ratios(chd_preparation *work) {
    chd_data *data = work->data;
    chd_status status = chd_leave_out_nearly_constant(work);
    bool *has_zero = calloc((size_t)data->count + 1, sizeof *has_zero);
    status = has_zero ? status : CHD_ERROR_MEMORY;
    chd_text *names = CHD_SHORT_TEXT;
    size_t without_zeros = 0;
    for (int v = 0; v < data->count && !status; v++) {
        if (chd_is_measurement(work, v)) {
            status = take_logarithms(work, v, &has_zero[v]);
            without_zeros += !has_zero[v];
            chd_text_add_quoted_item(names, data->columns[v].name);
        }
    }
    if (!status && names->items < MIN_PARTS) {
        status = CHD_FAIL(work->reporter, CHD_ERROR_OPTION,
                          "--compositional needs at least %d parts, and %s has %zu; the parts are "
                          "the columns of numbers to which --type gives no type",
                          MIN_PARTS, data->source, names->items);
    }
    status = status ? status : centre_rows(work, has_zero, 2 * without_zeros >= names->items);
    free(has_zero);
    if (!status) {
        data->is_compositional = true;
        chd_note(work->reporter, "Replaced %s by centred log-ratios.", chd_text_end_items(names));
    }
    return status;
}
