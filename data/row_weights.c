/* Rows that differ in scale: a failed sample, a crash, a volatile month. Every column is extreme in
 * such a row at once, which ranks alone do not mend.
 *
 * Under a multivariate t with ν degrees of freedom, a row of m values at a squared Mahalanobis
 * distance d weighs (ν + m) / (ν + d). The distances are summed over blocks of neighbouring
 * columns, which keeps the cost linear and serves data with more columns than rows. */
#include <stdlib.h>

#include "base/linalg/dense.h"
#include "data/checks.h"

enum {
    DEGREES_OF_FREEDOM = 4,
    MIN_COLUMNS = 3,
    MIN_ROWS = 20,
    MAX_BLOCK = 48,
    ROWS_A_COLUMN = 6, /* of a block, at least */
    CHUNK_ROWS = 256,
    ROWS_NAMED = 3
};

/* From trials: the variance of the rows' scale that is worth weights, and its standard errors. */
static const double min_scale_variance = 0.05, min_errors = 3;
static const double ridge = 0.01; /* so that a near copy does not make distances of rounding */

/* Owns its arrays. */
typedef struct distances {
    const chd_data *data;
    int count, *variables;
    double *means, *scales;  /* of each of those */
    double *squares, *cells; /* of each row: d and m */
    double fourth_moments;   /* of the whitened values, less their squared variances, summed */
    double *factor, *chunk;
} distances;

/* Standardises some rows of a block's columns, with 0 for a missing value. Returns how many. */
static int fill_chunk(const distances *all, int first, int size, size_t start) {
    size_t left = all->data->rows - start;
    int rows = left < CHUNK_ROWS ? (int)left : CHUNK_ROWS;
    for (int a = 0; a < size; a++) {
        const double *values = all->data->columns[all->variables[first + a]].values + start;
        double mean = all->means[first + a], scale = all->scales[first + a];
        for (int i = 0; i < rows; i++) {
            all->chunk[a * CHUNK_ROWS + i] = isnan(values[i]) ? 0 : (values[i] - mean) * scale;
        }
    }
    return rows;
}

/* With R = UᵀU, solves Uᵀ y = z for each row z of the chunk. */
static void whiten(const distances *all, int size, int rows) {
    for (int a = 0; a < size; a++) {
        double *restrict y = all->chunk + a * CHUNK_ROWS, inverse = 1 / all->factor[a * size + a];
        for (int b = 0; b < a; b++) {
            const double *restrict earlier = all->chunk + b * CHUNK_ROWS;
            double entry = all->factor[b * size + a];
            for (int i = 0; i < rows; i++) {
                y[i] -= entry * earlier[i];
            }
        }
        for (int i = 0; i < rows; i++) {
            y[i] *= inverse;
        }
    }
}

static chd_status factorise(chd_reporter *reporter, distances *all, int first, int size) {
    chd_status status = CHD_OK;
    for (size_t start = 0; start < all->data->rows && !status; start += CHUNK_ROWS) {
        int rows = fill_chunk(all, first, size, start);
        chd_row_products(size, rows, all->chunk, CHUNK_ROWS, start > 0, all->factor);
        status = chd_poll_preparation(reporter, start / CHUNK_ROWS + 1, CHUNK_ROWS * size * size);
    }
    for (int a = 0; a < size; a++) {
        for (int b = 0; b <= a; b++) {
            all->factor[b * size + a] =
                all->factor[a * size + b] / (double)all->data->rows + (a == b ? ridge : 0);
        }
    }
    chd_cholesky(size, all->factor); /* which the ridge makes positive definite */
    return status;
}

static chd_status add_block(chd_reporter *reporter, distances *all, int first, int size) {
    double n = (double)all->data->rows, squares[MAX_BLOCK] = {0};
    chd_status status = factorise(reporter, all, first, size);
    for (size_t start = 0; start < all->data->rows && !status; start += CHUNK_ROWS) {
        int rows = fill_chunk(all, first, size, start);
        whiten(all, size, rows);
        for (int a = 0; a < size; a++) {
            const double *values = all->data->columns[all->variables[first + a]].values + start;
            for (int i = 0; i < rows; i++) {
                double y = isnan(values[i]) ? 0 : all->chunk[a * CHUNK_ROWS + i];
                all->squares[start + i] += y * y;
                all->cells[start + i] += !isnan(values[i]);
                all->fourth_moments += y * y * y * y / n;
                squares[a] += y * y / n;
            }
        }
        status = chd_poll_preparation(reporter, start / CHUNK_ROWS + 1, CHUNK_ROWS * size * size);
    }
    for (int a = 0; a < size; a++) {
        all->fourth_moments -= squares[a] * squares[a];
    }
    return status;
}

static chd_status measure_distances(chd_reporter *reporter, distances *all) {
    const chd_data *data = all->data;
    for (int a = 0; a < all->count; a++) {
        chd_shape shape = chd_shape_of(data->columns[all->variables[a]].values, data->rows);
        all->means[a] = shape.mean;
        all->scales[a] = shape.sd > 0 ? 1 / shape.sd : 0;
    }
    int width = (int)fmin(MAX_BLOCK, (double)data->rows / ROWS_A_COLUMN);
    chd_status status = chd_reserve_blas();
    for (int first = 0; first < all->count && !status; first += width) {
        status = add_block(reporter, all, first,
                           width < all->count - first ? width : all->count - first);
        status = status ? status
                        : chd_poll_preparation(reporter, first / width, data->rows * width * width);
    }
    return status;
}

/* Independent values, however skewed, would give d the variance `fourth_moments`. What it has
 * beyond that comes from a scale that the whole row has in common. */
static bool differ_in_scale(const distances *all) {
    double n = (double)all->data->rows, cells = 0, squares = 0, variance = 0;
    for (size_t i = 0; i < all->data->rows; i++) {
        cells += all->cells[i];
        squares += all->squares[i];
    }
    for (size_t i = 0; i < all->data->rows; i++) {
        variance += pow(all->squares[i] - all->cells[i] * squares / cells, 2) / n;
    }
    double excess = variance - all->fourth_moments;
    return excess > min_scale_variance * pow(squares / n, 2) &&
           excess > min_errors * all->fourth_moments * sqrt(3 / n);
}

static void note_lightest(const chd_preparation *work) {
    const chd_data *data = work->data;
    chd_text *places = CHD_SHORT_TEXT;
    double last = 0;
    for (int k = 0; k < ROWS_NAMED; k++) {
        size_t row = SIZE_MAX;
        for (size_t i = 0; i < data->rows; i++) {
            bool is_lighter = row == SIZE_MAX || data->weights[i] < data->weights[row];
            row = data->weights[i] > last && is_lighter ? i : row;
        }
        if (row == SIZE_MAX || (k > 0 && data->weights[row] > 0.5)) {
            break;
        }
        last = data->weights[row];
        chd_text_add_item(places,
                          CHD_FORMAT("%s (%.2f)", chd_name_row(CHD_SHORT_TEXT, work, row), last));
    }
    chd_note(work->reporter,
             "The rows differ in scale, so outlying ones were downweighted; the smallest weight "
             "goes to %s.",
             chd_text_end_items(places));
}

/* The weights add up to the number of rows, each of which tells as much once it is scaled. */
static void give_weights(chd_preparation *work, distances *all) {
    chd_data *data = work->data;
    double total = 0;
    data->weights = all->squares;
    all->squares = NULL;
    for (size_t i = 0; i < data->rows; i++) {
        total += data->weights[i] =
            (DEGREES_OF_FREEDOM + all->cells[i]) / (DEGREES_OF_FREEDOM + data->weights[i]);
    }
    for (size_t i = 0; i < data->rows; i++) {
        data->weights[i] *= (double)data->rows / total;
    }
    data->is_downweighted = true;
    note_lightest(work);
}

static chd_status weigh(chd_preparation *work, distances *all) {
    const chd_data *data = work->data;
    for (int v = 0; v < data->count; v++) {
        const chd_column_profile *profile = &work->profiles[v];
        if (!profile->is_covariate &&
            (data->columns[v].codes || chd_is_ordinal(&data->columns[v]))) {
            return CHD_OK; /* weights would distort its counts */
        }
        all->variables[all->count] = v;
        all->count += chd_is_measurement(work, v);
    }
    if (all->count < MIN_COLUMNS) {
        return CHD_OK;
    }
    chd_status status = measure_distances(work->reporter, all);
    if (!status && differ_in_scale(all)) {
        give_weights(work, all);
    }
    return status;
}

chd_status chd_weigh_rows(chd_preparation *work) {
    const chd_data *data = work->data;
    if (data->weights || data->rows < MIN_ROWS) {
        return CHD_OK;
    }
    size_t count = (size_t)data->count;
    distances all = {.data = data,
                     .variables = calloc(count, sizeof(int)),
                     .means = calloc(count, sizeof(double)),
                     .scales = calloc(count, sizeof(double)),
                     .squares = calloc(data->rows, sizeof(double)),
                     .cells = calloc(data->rows, sizeof(double)),
                     .factor = calloc((size_t)MAX_BLOCK * MAX_BLOCK, sizeof(double)),
                     .chunk = calloc((size_t)MAX_BLOCK * CHUNK_ROWS, sizeof(double))};
    chd_status status = all.variables && all.means && all.scales && all.squares && all.cells &&
                                all.factor && all.chunk
                            ? weigh(work, &all)
                            : CHD_ERROR_MEMORY;
    free(all.variables);
    free(all.means);
    free(all.scales);
    free(all.squares);
    free(all.cells);
    free(all.factor);
    free(all.chunk);
    return status;
}
