#include "model/missing/expectation.h"

#include <stdlib.h>
#include <string.h>

#include "base/linalg/dense.h"
#include "base/moments.h"
#include "data/terms.h"

enum {
    BLOCK = 256 /* rows whose products are added at once */
};

static void measure(const chd_data *data, const chd_column *column, int place, int c,
                    chd_normal_rows *rows) {
    chd_running_moments sums = {0};
    for (size_t row = 0; row < data->rows; row++) {
        double value = chd_term_value(column, place, row), weight = chd_weight_of(data, row);
        if (!isnan(value) && weight > 0) {
            chd_add_observation(&sums, value, weight);
        }
    }
    rows->origins[c] = sums.mean;
    rows->scales[c] = sums.squares > 0 ? sqrt(sums.squares / sums.weight) : 1;
    rows->log_constant -= sums.weight * log(sqrt(2 * M_PI) * rows->scales[c]);
}

/* Standardises a row into `x`, lists its missing columns, and returns their number. */
static int read_row(const chd_data *data, int first, const chd_normal_rows *rows, size_t row,
                    double *x, int *missing) {
    int count = 0;
    for (int i = first, c = 0; c < rows->size; i++) {
        const chd_column *column = chd_data_column(data, i);
        for (int place = 0; place < chd_term_width(column); place++, c++) {
            x[c] = (chd_term_value(column, place, row) - rows->origins[c]) / rows->scales[c];
            if (isnan(x[c])) {
                x[c] = 0;
                missing[count++] = c;
            }
        }
    }
    x[rows->size] = 1;
    return count;
}

/* Each array has room for one more row, which is read before it is known to be complete. */
static bool allocate_rows(const chd_data *data, int first, chd_normal_rows *rows) {
    size_t incomplete = 0, cells = 0, max_missing = 0, width = (size_t)rows->size + 1;
    for (size_t row = 0; row < data->rows; row++) {
        size_t count = 0;
        for (int i = first; i < data->count + data->regressor_count; i++) {
            const chd_column *column = chd_data_column(data, i);
            count += isnan(chd_cell_of(column, row)) ? (size_t)chd_term_width(column) : 0;
        }
        incomplete += count > 0;
        cells += count;
        max_missing = count > max_missing ? count : max_missing;
    }
    rows->products = calloc(width * width, sizeof *rows->products);
    rows->values = calloc((incomplete + 1) * width, sizeof *rows->values);
    rows->weights = calloc(incomplete + 1, sizeof *rows->weights);
    rows->missing = calloc(cells + 1, sizeof *rows->missing);
    rows->first = calloc(incomplete + 1, sizeof *rows->first);
    rows->covariance = calloc(max_missing * max_missing + 1, sizeof *rows->covariance);
    rows->means = calloc(2 * max_missing + 1, sizeof *rows->means);
    return rows->products && rows->values && rows->weights && rows->missing && rows->first &&
           rows->covariance && rows->means;
}

static chd_status take_rows(chd_limits *limits, const chd_data *data, int first,
                            chd_normal_rows *rows) {
    size_t width = (size_t)rows->size + 1;
    double *block = calloc(BLOCK * width, sizeof *block);
    chd_status status = block ? CHD_OK : CHD_ERROR_MEMORY;
    for (size_t row = 0; row < data->rows && !status; row++) {
        double weight = chd_weight_of(data, row), root = sqrt(weight);
        double *x = rows->values + rows->count * width;
        int count = read_row(data, first, rows, row, x, rows->missing + rows->first[rows->count]);
        for (size_t c = 0; c < width; c++) {
            block[row % BLOCK * width + c] = root * x[c];
        }
        if (count > 0 && weight > 0) {
            rows->weights[rows->count++] = weight;
            rows->first[rows->count] = rows->first[rows->count - 1] + (size_t)count;
        }
        if ((row + 1) % BLOCK == 0 || row + 1 == data->rows) {
            chd_add_column_products((int)width, (int)(row % BLOCK) + 1, block, rows->products);
            status = chd_count_arithmetic(limits, BLOCK * (double)width * (double)width / 8, NAN);
        }
    }
    free(block);
    return status;
}

chd_status chd_normal_rows_init(chd_limits *limits, const chd_data *data, int first,
                                chd_normal_rows *rows) {
    *rows = (chd_normal_rows){.n = data->n};
    for (int i = first; i < data->count + data->regressor_count; i++) {
        rows->size += chd_term_width(chd_data_column(data, i));
    }
    rows->origins = calloc((size_t)rows->size + 1, sizeof *rows->origins);
    rows->scales = calloc((size_t)rows->size + 1, sizeof *rows->scales);
    if (!rows->origins || !rows->scales || !allocate_rows(data, first, rows)) {
        return CHD_ERROR_MEMORY;
    }
    for (int i = first, c = 0; c < rows->size; i++) {
        const chd_column *column = chd_data_column(data, i);
        for (int place = 0; place < chd_term_width(column); place++) {
            measure(data, column, place, c++, rows);
        }
    }
    return take_rows(limits, data, first, rows);
}

void chd_normal_rows_clear(chd_normal_rows *rows) {
    free(rows->origins);
    free(rows->scales);
    free(rows->products);
    free(rows->values);
    free(rows->weights);
    free(rows->missing);
    free(rows->first);
    free(rows->covariance);
    free(rows->means);
    *rows = (chd_normal_rows){0};
}

double chd_condition_row(chd_normal_rows *rows, size_t row, int count,
                         const chd_normal_form *form) {
    const int *missing = rows->missing + rows->first[row];
    size_t m = (size_t)count, width = (size_t)rows->size + 1;
    double *block = rows->covariance, log_determinant = 0;
    for (size_t i = 0; i < m; i++) {
        for (size_t j = i; j < m; j++) {
            block[i * m + j] = form->matrix[missing[i] * width + missing[j]];
        }
    }
    if (chd_cholesky(count, block) != 0) {
        return NAN;
    }
    for (size_t i = 0; i < m; i++) {
        log_determinant += 2 * log(block[i * m + i]);
    }
    if (!chd_cholesky_invert(count, block)) {
        return NAN;
    }
    for (size_t i = 0; i < m; i++) {
        for (size_t j = 0; j < i; j++) {
            block[i * m + j] = block[j * m + i];
        }
    }
    return log_determinant;
}

/* With x the row, C the covariance of its missing values and y = −C Q x their means, the row's
 * products gain x yᵀ + y xᵀ + y yᵀ + C. `half` gains what gives that when added to its transpose.
 */
static void add_row(chd_normal_rows *rows, size_t row, const double *form, double *half) {
    const int *missing = rows->missing + rows->first[row];
    size_t m = rows->first[row + 1] - rows->first[row], width = (size_t)rows->size + 1;
    const double *restrict x = rows->values + row * width;
    double *means = rows->means, *slopes = rows->means + m, weight = rows->weights[row];
    for (size_t i = 0; i < m; i++) {
        const double *line = form + missing[i] * width;
        double slope = 0;
        for (size_t c = 0; c < width; c++) {
            slope += line[c] * x[c];
        }
        slopes[i] = slope;
    }
    for (size_t i = 0; i < m; i++) {
        double mean = 0;
        for (size_t j = 0; j < m; j++) {
            mean -= rows->covariance[i * m + j] * slopes[j];
        }
        means[i] = mean;
    }
    for (size_t i = 0; i < m; i++) {
        double *restrict line = half + missing[i] * width, weighted = weight * means[i];
        for (size_t c = 0; c < width; c++) {
            line[c] += weighted * x[c];
        }
        for (size_t j = 0; j < m; j++) {
            line[missing[j]] += (weighted * means[j] + weight * rows->covariance[i * m + j]) / 2;
        }
    }
}

/* The observed cells of a row have the quadratic form tr(Q E[x xᵀ]) − m, and a precision matrix
 * whose determinant is |K| / |K[missing]|. */
chd_status chd_expect_moments(chd_limits *limits, chd_normal_rows *rows,
                              const chd_normal_form *form, double *moments,
                              double *log_likelihood) {
    size_t width = (size_t)rows->size + 1;
    double deviance = -rows->n * form->log_determinant;
    memset(moments, 0, width * width * sizeof *moments);
    for (size_t row = 0; row < rows->count; row++) {
        double m = (double)(rows->first[row + 1] - rows->first[row]);
        deviance += rows->weights[row] * (chd_condition_row(rows, row, (int)m, form) - m);
        chd_status status =
            isnan(deviance)
                ? CHD_ERROR_DATA
                : chd_count_arithmetic(limits, m * (m * m / 8 + (double)width) + 500, NAN);
        if (status) {
            return status;
        }
        add_row(rows, row, form->matrix, moments);
    }
    for (size_t u = 0; u < width; u++) {
        for (size_t v = 0; v <= u; v++) {
            double sum =
                rows->products[u * width + v] + moments[u * width + v] + moments[v * width + u];
            deviance += (u == v ? 1 : 2) * sum * form->matrix[u * width + v];
            moments[u * width + v] = moments[v * width + u] = sum / rows->n;
        }
    }
    *log_likelihood = rows->log_constant - deviance / 2;
    return isfinite(deviance) ? CHD_OK : CHD_ERROR_DATA;
}
