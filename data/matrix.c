/* A square table as a covariance matrix; correlations are the covariances of standard scores. */
#include <stdlib.h>

#include "base/linalg/dense.h"
#include "data/limits.h"
#include "data/prepare.h"

/* On the scale of correlations: what writing the entries to six decimals can change. */
static const double rounding = 1e-6;

static double entry(const chd_table *table, int row, int column) {
    return chd_cell_number(&table->columns[column], (size_t)row);
}

static chd_status check_diagonal(chd_preparation *work, int j) {
    const chd_table *table = work->table;
    double variance = entry(table, j, j);
    if (work->roles[j] == CHD_ROLE_DISCRETE) {
        return CHD_FAIL(work->reporter, CHD_ERROR_OPTION,
                        "--type discrete does not apply to a covariance or correlation matrix");
    }
    if (!(variance >= 0)) {
        return CHD_FAIL(work->reporter, CHD_ERROR_DATA,
                        "%s: the variance on the diagonal is %s; correct it, or use --exclude",
                        CHD_CELL_PLACE(table, j, (size_t)j),
                        variance < 0 ? "negative, so the matrix is not positive semidefinite"
                                     : "missing");
    }
    if (variance > 0 && (sqrt(variance) > CHD_LARGEST_VALUE || sqrt(variance) < CHD_MIN_RANGE)) {
        return CHD_FAIL(work->reporter, CHD_ERROR_LIMIT,
                        "%s: the variance is outside the limits of 1e-200 and 1e200; change the "
                        "variable's units",
                        CHD_CELL_PLACE(table, j, (size_t)j));
    }
    work->roles[j] = variance > 0 ? CHD_ROLE_GAUSSIAN : CHD_ROLE_CONSTANT;
    return CHD_OK;
}

static chd_status find_covariance(const chd_preparation *work, int u, int v, double *covariance) {
    const chd_table *table = work->table;
    double below = entry(table, u, v), above = entry(table, v, u);
    double scale = sqrt(entry(table, u, u)) * sqrt(entry(table, v, v));
    *covariance = isnan(below) ? above : isnan(above) ? below : below + (above - below) / 2;
    if (fabs(above - below) > 2 * rounding * scale) {
        return CHD_FAIL(work->reporter, CHD_ERROR_DATA,
                        "%s: the matrix is not symmetric, with %s here and %s across the diagonal; "
                        "correct one, or leave one triangle empty",
                        CHD_CELL_PLACE(table, v, (size_t)u), chd_numeral_of(below).text,
                        chd_numeral_of(above).text);
    }
    if (!(fabs(*covariance) <= (1 + 2 * rounding) * scale)) {
        return CHD_FAIL(work->reporter, CHD_ERROR_DATA, "%s: %s; correct it, or use --exclude",
                        CHD_CELL_PLACE(table, v, (size_t)u),
                        isnan(*covariance) ? "the entry is missing"
                                           : "the entry means a correlation beyond 1, so the "
                                             "matrix is not positive semidefinite");
    }
    return CHD_OK;
}

/* By panels, so that it can be cancelled. `failed_at` becomes the order of the first leading minor
 * that is not positive, whose pivot is left on the diagonal. */
static chd_status factorise(chd_reporter *reporter, int size, double *matrix, int *failed_at) {
    const int panel_rows = 128;
    chd_status status = CHD_OK;
    for (int first = 0; !status && first < size; first += panel_rows) {
        int end = first + panel_rows < size ? first + panel_rows : size;
        if (!chd_cholesky_panel(size, matrix, first, end - first)) {
            int row = first;
            while (row + 1 < end && matrix[(size_t)row * size + row] > 0) {
                row++;
            }
            *failed_at = row + 1;
            break;
        }
        status = chd_poll_preparation(reporter, first / panel_rows, (size_t)size * size * 8);
    }
    return status;
}

/* Rounding moves an eigenvalue by about `rounding` × √size, so with that much more on the diagonal
 * a semidefinite matrix has a Cholesky factor. */
static chd_status check_semidefinite(const chd_preparation *work, const int *chosen, size_t size) {
    const double *covariance = work->data->covariance;
    double *factor = malloc(size * size * sizeof *factor);
    if (!factor || chd_reserve_blas()) {
        free(factor);
        return CHD_ERROR_MEMORY;
    }
    for (size_t u = 0; u < size; u++) {
        for (size_t v = 0; v < size; v++) {
            double scale = sqrt(covariance[u * size + u]) * sqrt(covariance[v * size + v]);
            factor[u * size + v] =
                u == v ? 1 + rounding * sqrt((double)size) : covariance[u * size + v] / scale;
        }
    }
    int failed_at = 0;
    chd_status status = factorise(work->reporter, (int)size, factor, &failed_at);
    free(factor);
    if (status || !failed_at) {
        return status;
    }
    chd_text *before = CHD_SHORT_TEXT;
    for (int k = 0; k + 1 < failed_at; k++) {
        chd_text_add_quoted_item(before, chd_table_name(work->table, chosen[k]));
    }
    return CHD_FAIL(work->reporter, CHD_ERROR_DATA,
                    "%s is not positive semidefinite: no data can have these correlations of %s "
                    "with %s; check the entries, give more digits, or compute them all from the "
                    "same rows",
                    work->table->source,
                    CHD_QUOTE(chd_table_name(work->table, chosen[failed_at - 1])),
                    chd_text_end_items(before));
}

static chd_status take_chosen(chd_preparation *work, const int *chosen, size_t size) {
    chd_status status =
        chd_reserve_memory(work, 2.0 * sizeof(double) * (double)(size * size),
                           "a copy and its Cholesky factor", "choose fewer columns");
    double *covariance = work->data->covariance =
        status ? NULL : malloc(size * size * sizeof *covariance);
    status = status || covariance ? status : CHD_ERROR_MEMORY;
    for (size_t u = 0; u < size && !status; u++) {
        status = chd_poll_preparation(work->reporter, u, 8 * size);
        for (size_t v = 0; v <= u && !status; v++) {
            status = find_covariance(work, chosen[u], chosen[v], &covariance[u * size + v]);
            covariance[v * size + u] = covariance[u * size + v];
        }
    }
    return status ? status : check_semidefinite(work, chosen, size);
}

chd_status chd_take_matrix(chd_preparation *work) {
    const chd_table *table = work->table;
    if (table->rows != (size_t)table->count) {
        return CHD_FAIL(work->reporter, CHD_ERROR_DATA,
                        "%s has %zu rows and %d columns, but --matrix needs a square",
                        table->source, table->rows, table->count);
    }
    work->data->layout = CHD_LAYOUT_MATRIX;
    work->data->n = work->settings->matrix_n;
    int *chosen = calloc(table->rows, sizeof *chosen);
    size_t size = 0;
    chd_status status = chosen ? CHD_OK : CHD_ERROR_MEMORY;
    for (int j = 0; j < table->count && !status; j++) {
        status = chd_is_variable(work->roles[j]) ? check_diagonal(work, j) : CHD_OK;
        chosen[size] = j;
        size += chd_is_variable(work->roles[j]);
    }
    status = status || size == 0 ? status : take_chosen(work, chosen, size);
    free(chosen);
    return status ? status : chd_name_columns(work);
}
