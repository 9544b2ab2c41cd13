/* The matrix is L D Lᵀ, with a unit diagonal in L. Its inverse Σ is found on the pattern of L
 * alone, from the last column to the first (Takahashi, Fagan and Chen 1973):
 *
 *     Σ[I, j] = −Σ[I, I] L[I, j]      Σ[j, j] = 1/D[j] − L[I, j]ᵀ Σ[I, j]
 *
 * where I holds the rows of column j, every two of which are joined in the pattern. */
#include "model/general/sparse_factor.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/linalg/dense.h"

/* From experiment: once a column is this full, LAPACK's speed outweighs the zeros that it skips. */
static const double dense_from = 0.15;

/* One LAPACK call cannot be cancelled, and on a block of this size takes a few seconds. */
enum {
    MAX_DENSE = 6000
};

static double *column_of(const chd_sparse_factor *factor, int j) {
    return factor->entries + factor->pattern.eliminated + factor->pattern.first[j];
}

static double *dense_block(const chd_sparse_factor *factor) {
    return column_of(factor, factor->pattern.eliminated);
}

/* Of the entry at positions j ≤ i. */
static size_t place_of(const chd_sparse_factor *factor, int j, int i) {
    const chd_elimination *pattern = &factor->pattern;
    size_t sparse = (size_t)pattern->eliminated;
    if (j >= pattern->eliminated) {
        return sparse + pattern->first[sparse] + (j - sparse) * factor->dense + (i - sparse);
    }
    size_t place = pattern->first[j];
    while (i != j && pattern->later[place] != i) {
        place++;
    }
    return i == j ? (size_t)j : sparse + place;
}

static void count_work(chd_sparse_factor *factor) {
    double dense = factor->dense;
    factor->work = 500 + dense * dense * (10 + dense / 30);
    for (int j = 0; j < factor->pattern.eliminated; j++) {
        double length = (double)(factor->pattern.first[j + 1] - factor->pattern.first[j]);
        factor->work += 30 + length * (10 + 2 * length);
    }
}

chd_status chd_sparse_factor_init(chd_sparse_factor *factor, int vertices, const chd_edges *edges) {
    *factor = (chd_sparse_factor){.vertices = vertices, .count = (size_t)vertices + edges->count};
    chd_status status = chd_eliminate(vertices, edges, dense_from, &factor->pattern);
    int sparse = factor->pattern.eliminated;
    factor->dense = vertices - sparse;
    if (status || factor->dense > MAX_DENSE) {
        return status ? status : CHD_ERROR_LIMIT;
    }
    factor->size = place_of(factor, vertices - 1, vertices - 1) + 1;
    factor->places = malloc(factor->count * sizeof *factor->places);
    factor->entries = malloc(factor->size * sizeof *factor->entries);
    factor->column = malloc((size_t)vertices * sizeof *factor->column);
    if (!factor->places || !factor->entries || !factor->column) {
        return CHD_ERROR_MEMORY;
    }
    const int *positions = factor->pattern.positions;
    for (int v = 0; v < vertices; v++) {
        factor->places[v] = place_of(factor, positions[v], positions[v]);
    }
    for (size_t e = 0; e < edges->count; e++) {
        int i = positions[edges->items[e].u], j = positions[edges->items[e].v];
        factor->places[vertices + e] = i < j ? place_of(factor, i, j) : place_of(factor, j, i);
    }
    count_work(factor);
    return CHD_OK;
}

void chd_sparse_factor_clear(chd_sparse_factor *factor) {
    chd_elimination_clear(&factor->pattern);
    free(factor->places);
    free(factor->entries);
    free(factor->column);
    *factor = (chd_sparse_factor){0};
}

/* Subtracts scale · values[b] from the entry (rows[b], rows[0]), for each b. */
static void update_column(chd_sparse_factor *factor, const uint16_t *rows, const double *values,
                          int count, double scale) {
    int j = rows[0];
    double *diagonal = factor->entries + place_of(factor, j, j);
    *diagonal -= scale * values[0];
    if (j >= factor->pattern.eliminated) {
        for (int b = 1; b < count; b++) {
            diagonal[rows[b] - j] -= scale * values[b];
        }
        return;
    }
    const uint16_t *own_rows = factor->pattern.later + factor->pattern.first[j];
    double *own = column_of(factor, j);
    for (int b = 1, i = 0; b < count; i++) {
        if (own_rows[i] == rows[b]) {
            own[i] -= scale * values[b++];
        }
    }
}

double chd_sparse_factorise(chd_sparse_factor *factor, const double *matrix) {
    const chd_elimination *pattern = &factor->pattern;
    memset(factor->entries, 0, factor->size * sizeof *factor->entries);
    for (size_t a = 0; a < factor->count; a++) {
        factor->entries[factor->places[a]] = matrix[a];
    }
    double log_determinant = 0;
    for (int j = 0; j < pattern->eliminated; j++) {
        double pivot = factor->entries[j], *values = column_of(factor, j);
        if (!(pivot > 0)) {
            return -INFINITY;
        }
        log_determinant += log(pivot);
        int count = (int)(pattern->first[j + 1] - pattern->first[j]);
        for (int a = 0; a < count; a++) {
            double scale = values[a] / pivot;
            update_column(factor, pattern->later + pattern->first[j] + a, values + a, count - a,
                          scale);
            values[a] = scale;
        }
    }
    double *block = dense_block(factor);
    if (chd_cholesky(factor->dense, block) != 0) {
        return -INFINITY;
    }
    for (size_t i = 0; i < (size_t)factor->dense; i++) {
        log_determinant += 2 * log(block[i * factor->dense + i]);
    }
    return isfinite(log_determinant) ? log_determinant : -INFINITY;
}

/* Adds to `product` the part of −Σ[rows, rows] · values that lies in the first row and column. */
static void multiply_column(const chd_sparse_factor *factor, const uint16_t *rows,
                            const double *values, int count, double *product) {
    int j = rows[0];
    const double *diagonal = factor->entries + place_of(factor, j, j);
    double first = values[0], sum = *diagonal * first;
    if (j >= factor->pattern.eliminated) {
        for (int b = 1; b < count; b++) {
            sum += diagonal[rows[b] - j] * values[b];
            product[b] -= diagonal[rows[b] - j] * first;
        }
    } else {
        const uint16_t *own_rows = factor->pattern.later + factor->pattern.first[j];
        const double *own = column_of(factor, j);
        for (int b = 1, i = 0; b < count; i++) {
            if (own_rows[i] == rows[b]) {
                sum += own[i] * values[b];
                product[b++] -= own[i] * first;
            }
        }
    }
    product[0] -= sum;
}

void chd_sparse_invert(chd_sparse_factor *factor, double *inverse) {
    const chd_elimination *pattern = &factor->pattern;
    chd_cholesky_invert(factor->dense, dense_block(factor));
    for (int j = pattern->eliminated - 1; j >= 0; j--) {
        double *values = column_of(factor, j), *product = factor->column;
        int count = (int)(pattern->first[j + 1] - pattern->first[j]);
        memset(product, 0, (size_t)count * sizeof *product);
        for (int a = 0; a < count; a++) {
            multiply_column(factor, pattern->later + pattern->first[j] + a, values + a, count - a,
                            product + a);
        }
        double diagonal = 1 / factor->entries[j];
        for (int a = 0; a < count; a++) {
            diagonal -= values[a] * product[a];
            values[a] = product[a];
        }
        factor->entries[j] = diagonal;
    }
    for (size_t a = 0; a < factor->count; a++) {
        inverse[a] = factor->entries[factor->places[a]];
    }
}
