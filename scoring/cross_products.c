#include "scoring/cross_products.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/linalg/dense.h"

enum {
    BLOCK_ROWS = 256, /* fixed, since the order of the sums decides their rounding */
    TILE = 32,
    LARGEST_MATRIX = 4096, /* variables, whose matrix takes 128 MB */
    STRIP_PAIRS = 4,       /* sums kept apart, so that an addition need not wait for the last */
    STRIP = 2 * STRIP_PAIRS
};

typedef double pair __attribute__((vector_size(2 * sizeof(double)), aligned(sizeof(double))));

/* With a length for the columns of wide data, or 0 for a matrix. */
static chd_status allocate(chd_cross_products *products, int count, size_t length) {
    products->count = (size_t)count;
    products->moments = calloc(products->count, sizeof *products->moments);
    products->length = length;
    double *numbers = calloc(products->count * (length ? length : products->count), sizeof(double));
    *(length ? &products->columns : &products->matrix) = numbers;
    return products->moments && numbers ? chd_reserve_blas() : CHD_ERROR_MEMORY;
}

/* Finds the mean. The spread is left as the largest distance from the origin: in that unit no
 * square overflows or vanishes. */
static chd_moments locate(const double *values, size_t rows, const double *weights) {
    chd_moments moments = {0};
    double sum = 0;
    double n = 0;
    for (size_t row = 0; row < rows; row++) {
        double weight = weights ? weights[row] : 1;
        if (weight > 0) {
            moments.origin = n > 0 ? moments.origin : values[row];
            double distance = values[row] - moments.origin;
            moments.spread = fabs(distance) > moments.spread ? fabs(distance) : moments.spread;
            sum += weight * distance;
            n += weight;
        }
    }
    moments.offset = n > 0 ? sum / n : 0;
    moments.spread = moments.spread >= DBL_MIN ? moments.spread : 0;
    return moments;
}

/* Writes one variable's deviations, each times the root of its row's weight. */
static void fill_column(const chd_moments *moments, const double *values, const double *roots,
                        size_t rows, double *column) {
    double scale = 1 / moments->spread;
    for (size_t row = 0; row < rows; row++) {
        column[row] = roots[row] > 0 ? chd_deviation(moments, values[row]) * scale * roots[row] : 0;
    }
}

static void take_roots(const double *weights, size_t first, size_t rows, double *roots) {
    for (size_t row = 0; row < rows; row++) {
        roots[row] = weights ? sqrt(weights[first + row]) : 1;
    }
}

/* Takes the sum of squares, in the unit of the present spread, into the spread. Returns the factor
 * that standardises deviations in that unit. */
static double complete_spread(chd_moments *moments, double squares) {
    moments->spread *= sqrt(squares);
    moments->log_spread = moments->spread > 0 ? log(moments->spread) : 0;
    return moments->spread > 0 ? 1 / sqrt(squares) : 0;
}

static chd_status check_moments(const chd_cross_products *products) {
    for (size_t v = 0; v < products->count; v++) {
        if (!isfinite(products->moments[v].spread) || !isfinite(products->moments[v].offset)) {
            return CHD_ERROR_DATA;
        }
    }
    return CHD_OK;
}

static chd_status accumulate(chd_limits *limits, chd_cross_products *products,
                             const chd_variable *variables, size_t rows, const double *weights,
                             double *block) {
    int count = (int)products->count;
    chd_status status = CHD_OK;
    for (size_t first = 0; first < rows && !status; first += BLOCK_ROWS) {
        size_t height = rows - first < BLOCK_ROWS ? rows - first : BLOCK_ROWS;
        double roots[BLOCK_ROWS];
        take_roots(weights, first, height, roots);
        for (int v = 0; v < count; v++) {
            if (variables[v].values && products->moments[v].spread > 0) {
                fill_column(&products->moments[v], variables[v].values + first, roots, height,
                            block + (size_t)v * BLOCK_ROWS);
            }
        }
        chd_row_products(count, (int)height, block, BLOCK_ROWS, 1, products->matrix);
        status = chd_count_arithmetic(limits, (double)height * count * count / 2,
                                      (double)first / (double)rows);
    }
    return status;
}

/* Tile by tile, so that the column being written stays in the cache. */
static void mirror(double *matrix, size_t count) {
    for (size_t first = 0; first < count; first += TILE) {
        for (size_t u = first; u < count; u++) {
            for (size_t v = first; v < u && v < first + TILE; v++) {
                matrix[v * count + u] = matrix[u * count + v];
            }
        }
    }
}

/* Turns a lower triangle of sums, in units of the present spreads, into correlations. */
static chd_status normalise(chd_cross_products *products) {
    size_t count = products->count;
    double *scales = malloc(count * sizeof *scales);
    if (!scales) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t u = 0; u < count; u++) {
        double *row = products->matrix + u * count;
        scales[u] = complete_spread(&products->moments[u], row[u]);
        for (size_t v = 0; v < u; v++) {
            row[v] = row[v] * scales[u] * scales[v];
        }
        row[u] = products->moments[u].spread > 0;
    }
    free(scales);
    mirror(products->matrix, count);
    return check_moments(products);
}

double chd_column_product(const chd_cross_products *products, int u, int v) {
    const double *x = products->columns + u * products->length;
    const double *y = products->columns + v * products->length;
    pair sums[STRIP_PAIRS] = {0};
    for (size_t row = 0; row < products->length; row += STRIP) {
#pragma GCC unroll 4
        for (size_t p = 0; p < STRIP_PAIRS; p++) {
            sums[p] += *(const pair *)&x[row + 2 * p] * *(const pair *)&y[row + 2 * p];
        }
    }
    pair sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    return sum[0] + sum[1];
}

/* Scales columns of deviations, in units of the present spreads, to a length of 1. */
static chd_status standardise(chd_cross_products *products) {
    for (int v = 0; v < (int)products->count; v++) {
        double scale = complete_spread(&products->moments[v], chd_column_product(products, v, v));
        double *column = products->columns + v * products->length;
        for (size_t row = 0; row < products->length; row++) {
            column[row] *= scale;
        }
    }
    return check_moments(products);
}

static chd_status keep_columns(chd_cross_products *products, const chd_variable *variables,
                               size_t rows, const double *weights) {
    double *roots = malloc(rows * sizeof *roots);
    if (!roots) {
        return CHD_ERROR_MEMORY;
    }
    take_roots(weights, 0, rows, roots);
    for (size_t v = 0; v < products->count; v++) {
        if (variables[v].values && products->moments[v].spread > 0) {
            fill_column(&products->moments[v], variables[v].values, roots, rows,
                        products->columns + v * products->length);
        }
    }
    free(roots);
    return standardise(products);
}

static chd_status keep_matrix(chd_limits *limits, chd_cross_products *products,
                              const chd_variable *variables, size_t rows, const double *weights) {
    double *block = calloc(products->count * BLOCK_ROWS, sizeof *block);
    if (!block) {
        return CHD_ERROR_MEMORY;
    }
    chd_status status = accumulate(limits, products, variables, rows, weights, block);
    free(block);
    return status ? status : normalise(products);
}

bool chd_would_be_wide(int count, size_t rows) {
    return count > LARGEST_MATRIX && rows < (size_t)count;
}

chd_status chd_cross_products_from_rows(chd_reporter *reporter, chd_cross_products *products,
                                        const chd_variable *variables, int count, size_t rows,
                                        const double *weights) {
    bool is_wide = chd_would_be_wide(count, rows);
    if (allocate(products, count, is_wide ? (rows + STRIP - 1) / STRIP * STRIP : 0) != CHD_OK) {
        return CHD_ERROR_MEMORY;
    }
    chd_limits limits = {reporter, "summing products", .done = NAN};
    chd_status status = CHD_OK;
    for (int v = 0; v < count && !status; v++) {
        if (variables[v].values) {
            products->moments[v] = locate(variables[v].values, rows, weights);
            status = chd_count_arithmetic(&limits, 2 * (double)rows, 0);
        }
    }
    return status              ? status
           : products->columns ? keep_columns(products, variables, rows, weights)
                               : keep_matrix(&limits, products, variables, rows, weights);
}

chd_status chd_cross_products_from_sums(chd_cross_products *products, const double *sums,
                                        int count) {
    if (allocate(products, count, 0) != CHD_OK) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t u = 0; u < products->count; u++) {
        products->moments[u].spread = 1;
        for (size_t v = 0; v <= u; v++) {
            products->matrix[u * products->count + v] = sums[u * products->count + v];
        }
    }
    return normalise(products);
}

chd_status chd_cross_products_of_residuals(chd_cross_products *products,
                                           const chd_cross_products *whole, int regressors,
                                           const double *slopes) {
    size_t length = whole->length;
    if (allocate(products, (int)whole->count - regressors, length) != CHD_OK) {
        return CHD_ERROR_MEMORY;
    }
    memcpy(products->columns, whole->columns + regressors * length,
           products->count * length * sizeof(double));
    for (size_t v = 0; v < products->count; v++) {
        double spread = products->moments[v].spread = whole->moments[regressors + v].spread;
        double *column = products->columns + v * length;
        for (int c = 0; c < regressors && spread > 0; c++) {
            double slope = slopes[v * regressors + c] * whole->moments[c].spread / spread;
            for (size_t row = 0; row < length; row++) {
                column[row] -= slope * whole->columns[c * length + row];
            }
        }
    }
    return standardise(products);
}

void chd_cross_products_release(chd_cross_products *products) {
    free(products->moments);
    free(products->matrix);
    free(products->columns);
}
