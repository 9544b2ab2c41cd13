/* What the checks have in common: the variables' profiles, and leaving a variable out. */
#include "data/checks.h"

#include <stdlib.h>

/* The powers are of deviations over the range, so that none overflows. */
chd_shape chd_shape_of(const double *values, size_t rows) {
    chd_shape shape = {.min = INFINITY, .max = -INFINITY, .is_whole = true};
    double sum = 0;
    for (size_t i = 0; i < rows; i++) {
        double value = values[i];
        if (!isnan(value)) {
            shape.count++;
            sum += value;
            shape.min = value < shape.min ? value : shape.min;
            shape.max = value > shape.max ? value : shape.max;
            shape.is_whole = shape.is_whole && value == floor(value);
        }
    }
    double n = (double)shape.count, range = shape.max - shape.min;
    shape.mean = sum / n;
    if (!(range > 0)) {
        return shape;
    }
    double squares = 0, cubes = 0, fourths = 0, lagged = 0, last = 0, scale = 1 / range;
    for (size_t i = 0; i < rows; i++) {
        double x = isnan(values[i]) ? 0 : (values[i] - shape.mean) * scale;
        squares += x * x;
        cubes += x * x * x;
        fourths += x * x * x * x;
        lagged += x * last;
        last = isnan(values[i]) ? last : x;
    }
    double variance = squares / n;
    shape.sd = range * sqrt(variance);
    shape.skewness = cubes / n / (variance * sqrt(variance));
    shape.kurtosis = fourths / n / (variance * variance) - 3;
    shape.autocorrelation = lagged / squares;
    return shape;
}

size_t chd_source_row(const chd_data *data, size_t row) {
    size_t source = 0;
    while (!data->is_kept[source] || row-- > 0) {
        source++;
    }
    return source;
}

const char *chd_name_row(chd_text *text, const chd_preparation *work, size_t row) {
    const chd_table *table = work->table;
    size_t source = chd_source_row(work->data, row);
    return table->line_runs && !table->is_transposed
               ? chd_text_add(text, "line %zu", chd_table_line(table, source))
               : chd_text_add(text, "%s %zu", table->is_transposed ? "observation" : "row",
                              source + 1);
}

static void shrink_covariance(chd_data *data, const chd_column_profile *profiles) {
    double *to = data->covariance;
    for (int u = 0; u < data->count; u++) {
        for (int v = 0; v < data->count && !profiles[u].verdict; v++) {
            if (!profiles[v].verdict) {
                *to++ = data->covariance[(size_t)u * data->count + v];
            }
        }
    }
}

void chd_leave_out_variables(chd_preparation *work) {
    chd_data *data = work->data;
    if (data->covariance) {
        shrink_covariance(data, work->profiles);
    }
    int kept = 0;
    for (int v = 0; v < data->count; v++) {
        chd_column_profile profile = work->profiles[v];
        chd_column column = data->columns[v];
        if (!profile.verdict) {
            work->profiles[kept] = profile;
            data->columns[kept++] = column;
            continue;
        }
        for (size_t i = 0; i < data->rows && data->missing_cells > 0; i++) {
            data->missing_cells -= isnan(chd_cell_of(&column, i)) != 0;
        }
        work->roles[profile.source] = profile.verdict;
        data->left_out[data->left_out_count++] =
            (chd_left_out){column.name, chd_reason_for(profile.verdict)};
        column.name = NULL;
        chd_column_clear(&column);
    }
    data->count = kept;
}

chd_status chd_check_values(chd_preparation *work) {
    const chd_data *data = work->data;
    chd_status status = CHD_OK;
    for (int v = 0; v < data->count && !status; v++) {
        if (data->columns[v].values && work->profiles[v].is_checked) {
            work->profiles[v].shape = chd_shape_of(data->columns[v].values, data->rows);
        }
        status = chd_poll_preparation(work->reporter, v, 4 * data->rows);
    }
    status = status ? status : chd_check_for_codes(work);
    status = status ? status : chd_check_for_counts(work);
    status = status ? status : chd_check_for_composition(work);
    status = status ? status : chd_leave_out_nearly_constant(work);
    status = status ? status : chd_check_for_units(work);
    if (!status) {
        chd_leave_out_fine_labels(work);
    }
    status = status ? status : chd_leave_out_derived(work);
    return status ? status : chd_check_for_series(work);
}
