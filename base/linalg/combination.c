#include "base/linalg/combination.h"

#include <stddef.h>

#include "base/linalg/blas.h"

void dgemv_(const char *transpose, const int *rows, const int *columns, const double *alpha,
            const double *a, const int *lda, const double *x, const int *x_step, const double *beta,
            double *y, const int *y_step, size_t);

void chd_subtract_combination(int count, int length, const double *x, const double *weights,
                              double *vector) {
    if (count > 0 && length > 0) {
        chd_serial_blas_begin();
        dgemv_("N", &length, &count, &(double){-1}, x, &length, weights, &(int){1}, &(double){1},
               vector, &(int){1}, 1);
        chd_serial_blas_end();
    }
}
