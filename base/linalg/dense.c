/* The Fortran interface is the one that every BLAS and LAPACK has. It stores by columns, so it sees
 * each matrix transposed, and it takes the length of each string after the other arguments. */
#include "base/linalg/dense.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef const char *flag;
typedef const int *count_at;

double ddot_(count_at n, const double *x, count_at x_step, const double *y, count_at y_step);
void dtrsv_(flag triangle, flag transpose, flag diagonal, count_at n, const double *a, count_at lda,
            double *x, count_at step, size_t, size_t, size_t);
void dgemv_(flag transpose, count_at m, count_at n, const double *alpha, const double *a,
            count_at lda, const double *x, count_at x_step, const double *beta, double *y,
            count_at y_step, size_t);
void dsyrk_(flag triangle, flag transpose, count_at n, count_at k, const double *alpha,
            const double *a, count_at lda, const double *beta, double *c, count_at ldc, size_t,
            size_t);
void dgemm_(flag transpose_a, flag transpose_b, count_at m, count_at n, count_at k,
            const double *alpha, const double *a, count_at lda, const double *b, count_at ldb,
            const double *beta, double *c, count_at ldc, size_t, size_t);
void dtrsm_(flag side, flag triangle, flag transpose, flag diagonal, count_at m, count_at n,
            const double *alpha, const double *a, count_at lda, double *b, count_at ldb, size_t,
            size_t, size_t, size_t);
void dtrmm_(flag side, flag triangle, flag transpose, flag diagonal, count_at m, count_at n,
            const double *alpha, const double *a, count_at lda, double *b, count_at ldb, size_t,
            size_t, size_t, size_t);
void dtrtri_(flag triangle, flag diagonal, count_at n, double *a, count_at lda, int *info, size_t,
             size_t);
void dpotrf_(flag triangle, count_at n, double *a, count_at lda, int *info, size_t);
void dpotri_(flag triangle, count_at n, double *a, count_at lda, int *info, size_t);
void dpotrs_(flag triangle, count_at n, count_at count, const double *a, count_at lda, double *b,
             count_at ldb, int *info, size_t);
void dpstrf_(flag triangle, count_at n, double *a, count_at lda, int *pivots, int *rank,
             const double *tolerance, double *work, int *info, size_t);
void dsyevd_(flag job, flag triangle, count_at n, double *a, count_at lda, double *values,
             double *work, count_at work_size, int *indices, count_at index_count, int *info,
             size_t, size_t);

static const int unit_step = 1;
static const double one = 1, zero = 0, minus_one = -1;

/* LAPACK prints a complaint about a stride of 0, even for an empty matrix. */
#define STRIDE(stride) (&(int){(stride) > 0 ? (stride) : 1})

int chd_cholesky(int size, double *matrix) {
    int info = 0;
    chd_serial_blas_begin();
    dpotrf_("L", &size, matrix, STRIDE(size), &info, 1);
    chd_serial_blas_end();
    return info;
}

bool chd_cholesky_panel(int size, double *matrix, int first, int count) {
    const double *done = matrix + first;
    double *block = matrix + (size_t)first * size + first;
    int rest = size - first - count, info = 0;
    chd_serial_blas_begin();
    dsyrk_("L", "N", &count, &first, &minus_one, done, &size, &one, block, &size, 1, 1);
    dpotrf_("L", &count, block, &size, &info, 1);
    dgemm_("N", "T", &rest, &count, &first, &minus_one, done + count, &size, done, &size, &one,
           block + count, &size, 1, 1);
    dtrsm_("R", "L", "T", "N", &rest, &count, &one, block, &size, block + count, &size, 1, 1, 1, 1);
    chd_serial_blas_end();
    return info == 0;
}

bool chd_cholesky_invert(int size, double *factor) {
    int info = 0;
    chd_serial_blas_begin();
    dpotri_("L", &size, factor, STRIDE(size), &info, 1);
    chd_serial_blas_end();
    return info == 0;
}

bool chd_invert_factor(int size, double *factor) {
    int info = 0;
    chd_serial_blas_begin();
    dtrtri_("L", "N", &size, factor, STRIDE(size), &info, 1, 1);
    chd_serial_blas_end();
    return info == 0;
}

void chd_cholesky_solve(int size, const double *factor, int count, double *vectors) {
    int info = 0;
    chd_serial_blas_begin();
    dpotrs_("L", &size, &count, factor, STRIDE(size), vectors, STRIDE(size), &info, 1);
    chd_serial_blas_end();
}

void chd_triangular_solve(int size, const double *upper, bool is_transposed, int count,
                          double *vectors, int stride) {
    chd_serial_blas_begin();
    dtrsm_("L", "L", is_transposed ? "N" : "T", "N", &size, &count, &one, upper, STRIDE(size),
           vectors, STRIDE(stride), 1, 1, 1, 1);
    chd_serial_blas_end();
}

int chd_pivoted_cholesky(int size, double *matrix, double tolerance, int *pivots, double *work) {
    int rank = size, info = 0;
    chd_serial_blas_begin();
    dpstrf_("U", &size, matrix, STRIDE(size), pivots, &rank, &tolerance, work, &info, 1);
    chd_serial_blas_end();
    return rank;
}

void chd_back_substitute(int size, const double *lower, int stride, double *vector) {
    chd_serial_blas_begin();
    dtrsv_("U", "N", "N", &size, lower, STRIDE(stride), vector, &unit_step, 1, 1, 1);
    chd_serial_blas_end();
}

void chd_multiply_by_lower(int size, const double *lower, int count, double *vectors) {
    chd_serial_blas_begin();
    dtrmm_("L", "U", "T", "N", &size, &count, &one, lower, STRIDE(size), vectors, STRIDE(size), 1,
           1, 1, 1);
    chd_serial_blas_end();
}

double chd_dot(int length, const double *x, const double *y) {
    chd_serial_blas_begin();
    double sum = ddot_(&length, x, &unit_step, y, &unit_step);
    chd_serial_blas_end();
    return sum;
}

void chd_subtract_combination(int count, int length, const double *x, const double *weights,
                              double *vector) {
    chd_serial_blas_begin();
    dgemv_("N", &length, &count, &minus_one, x, STRIDE(length), weights, &unit_step, &one, vector,
           &unit_step, 1);
    chd_serial_blas_end();
}

void chd_row_products(int size, int length, const double *x, int stride, double keep,
                      double *sums) {
    chd_serial_blas_begin();
    dsyrk_("U", "T", &size, &length, &one, x, STRIDE(stride), &keep, sums, STRIDE(size), 1, 1);
    chd_serial_blas_end();
}

void chd_add_column_products(int size, int length, const double *x, double *sums) {
    chd_serial_blas_begin();
    dsyrk_("U", "N", &size, &length, &one, x, STRIDE(size), &one, sums, STRIDE(size), 1, 1);
    chd_serial_blas_end();
}

void chd_multiply_transposed(int rows, int columns, int length, const double *x, const double *y,
                             double *product, int stride) {
    chd_serial_blas_begin();
    dgemm_("T", "N", &columns, &rows, &length, &one, y, STRIDE(length), x, STRIDE(length), &zero,
           product, STRIDE(stride), 1, 1);
    chd_serial_blas_end();
}

chd_status chd_drop_negative_eigenvalues(int size, double *matrix) {
    size_t n = (size_t)size;
    int work_size = 1 + 6 * size + 2 * size * size, index_count = 3 + 5 * size, info = 0;
    double *vectors = malloc((n * n + n + (size_t)work_size) * sizeof *vectors);
    int *indices = malloc((size_t)index_count * sizeof *indices), negative = 0;
    chd_status status = vectors && indices ? CHD_OK : CHD_ERROR_MEMORY;
    if (!status) {
        double *values = vectors + n * n;
        memcpy(vectors, matrix, n * n * sizeof *vectors);
        chd_serial_blas_begin();
        dsyevd_("V", "L", &size, vectors, STRIDE(size), values, values + n, &work_size, indices,
                &index_count, &info, 1, 1);
        chd_serial_blas_end();
        for (; info == 0 && negative < size && values[negative] < 0; negative++) {
            for (size_t j = 0; j < n; j++) {
                vectors[negative * n + j] *= sqrt(-values[negative]);
            }
        }
        chd_add_column_products(size, negative, vectors, matrix);
        status = info == 0 ? CHD_OK : CHD_ERROR_DATA;
    }
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < i; j++) {
            matrix[j * n + i] = matrix[i * n + j];
        }
    }
    free(vectors);
    free(indices);
    return status;
}
