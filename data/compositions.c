/* Rows that carry only relative amounts: proportions of a whole, or counts at a depth that varies
 * from sample to sample. The row's total then joins every pair of columns. */
#include <stdlib.h>

#include "data/checks.h"

/* The limits on depth come from trials. They pass test marks and body measures, which also rise
 * and fall together, but neither so widely nor with such skew. */
enum {
    MIN_PARTS = 3,
    MIN_ROWS = 10,
    MIN_COUNT_COLUMNS = 6,
    MIN_LARGEST_COUNT = 30
};

static const double total_tolerance = 0.01; /* of the total, for parts that were rounded */
static const double min_depth_variance = 0.06, min_depth_correlation = 0.7, min_skewness = 0.4;

static bool is_amount(const chd_preparation *work, int v) {
    return chd_is_measurement(work, v) && work->profiles[v].shape.min >= 0;
}

static bool is_count(const chd_preparation *work, int v) {
    return is_amount(work, v) && work->profiles[v].shape.is_whole;
}

/* Whether the amounts add up to one total, from which they stray far less than any chance sum. */
static bool has_constant_total(const chd_preparation *work, double *totals, chd_text *names,
                               double *total) {
    const chd_data *data = work->data;
    double variance = 0, largest = 0;
    bool are_indicators = true;
    for (int v = 0; v < data->count; v++) {
        if (!is_amount(work, v)) {
            continue;
        }
        const chd_shape *shape = &work->profiles[v].shape;
        for (size_t i = 0; i < data->rows; i++) {
            totals[i] += data->columns[v].values[i];
        }
        variance += shape->sd * shape->sd;
        largest = fmax(largest, shape->sd * shape->sd);
        are_indicators = are_indicators && shape->is_whole && shape->max == 1;
        chd_text_add_quoted_item(names, data->columns[v].name);
    }
    chd_shape shape = chd_shape_of(totals, data->rows);
    *total = shape.mean;
    /* Without the largest part, since it may be half of a reversed pair. */
    return names->items >= MIN_PARTS && shape.count >= MIN_ROWS && !are_indicators &&
           shape.sd <= total_tolerance * shape.mean && shape.sd <= 0.1 * sqrt(variance - largest);
}

/* The mean log count of a row, over each half of the columns. What the two have in common is the
 * log of the depth. Returns its standard deviation, or 0 if there is no sign of it. */
static double depth_spread(const chd_preparation *work, double *halves) {
    const chd_data *data = work->data;
    int counts = 0, measurements = 0, skewed = 0, large = 0;
    for (int v = 0; v < data->count; v++) {
        const chd_shape *shape = &work->profiles[v].shape;
        measurements += chd_is_measurement(work, v);
        counts += is_count(work, v);
        skewed += is_count(work, v) && shape->skewness > min_skewness;
        large += is_count(work, v) && shape->max >= MIN_LARGEST_COUNT;
    }
    if (counts < MIN_COUNT_COLUMNS || 4 * counts < 3 * measurements || 2 * skewed < counts ||
        large < 2 + counts / 100) {
        return 0;
    }
    size_t rows = data->rows < 4096 ? data->rows : 4096, stride = data->rows / rows;
    double *first = memset(halves, 0, 2 * rows * sizeof *halves), *second = first + rows;
    for (int v = 0, k = 0; v < data->count; v++) {
        if (is_count(work, v)) {
            double *half = 2 * k++ < counts ? first : second;
            for (size_t i = 0; i < rows; i++) {
                double value = data->columns[v].values[i * stride];
                half[i] += log1p(isnan(value) ? work->profiles[v].shape.mean : value) * 2 / counts;
            }
        }
    }
    chd_shape a = chd_shape_of(first, rows), b = chd_shape_of(second, rows);
    double covariance = 0;
    for (size_t i = 0; i < rows; i++) {
        covariance += (first[i] - a.mean) * (second[i] - b.mean) / (double)rows;
    }
    /* Many sparse columns move little on this scale, but then the halves agree all the better. */
    double correlation = covariance / a.sd / b.sd;
    bool is_depth = correlation > fmax(min_depth_correlation, tanh(4 / sqrt((double)rows - 3))) &&
                    covariance > min_depth_variance * (correlation > 0.95 ? 0.25 : 1);
    return is_depth ? sqrt(covariance) : 0;
}

chd_status chd_stop_for_proportions(const chd_preparation *work, const char *names, double total) {
    return CHD_FAIL(work->reporter, CHD_ERROR_DATA,
                    "%s: %s add up to %.4g in every row, and parts of a whole must fall as others "
                    "rise. For the graph of their log-ratios, give --compositional, with --exclude "
                    "or --type COLUMN=gaussian for any column that is not a part; to take them as "
                    "they are, give --assume absolute",
                    work->data->source, names, total);
}

static chd_status look_for_composition(const chd_preparation *work, double *room) {
    chd_text *names = CHD_SHORT_TEXT;
    double total = 0;
    if (has_constant_total(work, room, names, &total)) {
        return chd_stop_for_proportions(work, chd_text_end_items(names), total);
    }
    double spread = depth_spread(work, room);
    return spread == 0
               ? CHD_OK
               : CHD_FAIL(work->reporter, CHD_ERROR_DATA,
                          "%s: the counts of a row rise and fall together, typically by a factor "
                          "of %.1f, as with sequencing depth, and that would join unrelated "
                          "columns. If only their ratios matter, give --compositional; if the "
                          "amounts themselves do, give --assume absolute",
                          work->data->source, exp(spread));
}

chd_status chd_check_for_composition(chd_preparation *work) {
    const chd_data_settings *settings = work->settings;
    if (settings->is_compositional) {
        return chd_take_log_ratios(work);
    }
    if (settings->assumes_absolute_amounts || settings->response || work->data->rows < MIN_ROWS) {
        return CHD_OK;
    }
    double *room = calloc(2 * work->data->rows, sizeof *room);
    chd_status status = room ? look_for_composition(work, room) : CHD_ERROR_MEMORY;
    free(room);
    return status;
}
