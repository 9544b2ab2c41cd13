#include "scoring/cross_products.h"

#include <cblas.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "scoring/blas.h"

enum {
    BLOCK_ROWS = 256, /* fixed, since the order of the sums decides their rounding */
    TILE = 32
};

static chd_status allocate(chd_cross_products *products, int count) {
    products->count = (size_t)count;
    products->moments = calloc(products->count, sizeof *products->moments);
    products->correlations = calloc(products->count * products->count, sizeof(double));
    return products->moments && products->correlations ? chd_reserve_blas() : CHD_ERROR_MEMORY;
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

static void accumulate(chd_cross_products *products, const chd_variable *variables, size_t rows,
                       const double *weights, double *block) {
    int count = (int)products->count;
    chd_serial_blas_begin();
    for (size_t first = 0; first < rows; first += BLOCK_ROWS) {
        size_t height = rows - first < BLOCK_ROWS ? rows - first : BLOCK_ROWS;
        double roots[BLOCK_ROWS];
        for (size_t row = 0; row < height; row++) {
            roots[row] = weights ? sqrt(weights[first + row]) : 1;
        }
        for (int v = 0; v < count; v++) {
            if (variables[v].values && products->moments[v].spread > 0) {
                fill_column(&products->moments[v], variables[v].values + first, roots, height,
                            block + (size_t)v * BLOCK_ROWS);
            }
        }
        cblas_dsyrk(CblasRowMajor, CblasLower, CblasNoTrans, count, (int)height, 1, block,
                    BLOCK_ROWS, 1, products->correlations, count);
    }
    chd_serial_blas_end();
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
    bool finite = true;
    for (size_t u = 0; u < count; u++) {
        double *row = products->correlations + u * count;
        chd_moments *moments = &products->moments[u];
        moments->spread *= sqrt(row[u]);
        moments->log_spread = moments->spread > 0 ? log(moments->spread) : 0;
        scales[u] = moments->spread > 0 ? 1 / sqrt(row[u]) : 0;
        for (size_t v = 0; v < u; v++) {
            row[v] = row[v] * scales[u] * scales[v];
        }
        row[u] = moments->spread > 0;
        finite = finite && isfinite(moments->spread) && isfinite(moments->offset);
    }
    free(scales);
    mirror(products->correlations, count);
    return finite ? CHD_OK : CHD_ERROR_DATA;
}

chd_status chd_cross_products_from_rows(chd_cross_products *products, const chd_variable *variables,
                                        int count, size_t rows, const double *weights) {
    double *block = calloc((size_t)count * BLOCK_ROWS, sizeof *block);
    if (!block || allocate(products, count) != CHD_OK) {
        free(block);
        return CHD_ERROR_MEMORY;
    }
    for (int v = 0; v < count; v++) {
        if (variables[v].values) {
            products->moments[v] = locate(variables[v].values, rows, weights);
        }
    }
    accumulate(products, variables, rows, weights, block);
    free(block);
    return normalise(products);
}

chd_status chd_cross_products_from_sums(chd_cross_products *products, const double *sums,
                                        int count) {
    if (allocate(products, count) != CHD_OK) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t u = 0; u < products->count; u++) {
        products->moments[u].spread = 1;
        for (size_t v = 0; v <= u; v++) {
            products->correlations[u * products->count + v] = sums[u * products->count + v];
        }
    }
    return normalise(products);
}

void chd_cross_products_release(chd_cross_products *products) {
    free(products->moments);
    free(products->correlations);
}
