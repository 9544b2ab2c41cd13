#include "base/linalg/triangular.h"

#include <stddef.h>

#include "base/linalg/blas.h"

void dtrsm_(const char *side, const char *triangle, const char *transpose, const char *diagonal,
            const int *rows, const int *columns, const double *alpha, const double *a,
            const int *lda, double *b, const int *ldb, size_t, size_t, size_t, size_t);

void chd_triangular_solve(int size, const double *upper, bool is_transposed, int count,
                          double *vectors, int stride) {
    if (size > 0) {
        chd_serial_blas_begin();
        dtrsm_("L", "L", is_transposed ? "N" : "T", "N", &size, &count, &(double){1}, upper, &size,
               vectors, &stride, 1, 1, 1, 1);
        chd_serial_blas_end();
    }
}
