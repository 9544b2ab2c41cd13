#include "scoring/determinant.h"

#include <lapacke.h>
#include <math.h>
#include <stdbool.h>

#include "scoring/blas.h"

enum {
    LARGEST_INLINE = 20
};

/* |R + ridge · I| as the product of the pivots of L D Lᵀ, or 0 if one of them is too small.
 *
 * This is the hot spot of a Gaussian search. Working row by row, a small set's factorisation is
 * the start of a larger one's, so one unrolled body serves every size and has no loops to
 * mispredict. */
static double small_determinant(const chd_block *block, double ridge) {
    double lower[LARGEST_INLINE][LARGEST_INLINE];
    double reciprocal[LARGEST_INLINE];
    double determinant = 1;
#pragma GCC unroll 20
    for (int i = 0; i < LARGEST_INLINE; i++) {
        if (i == block->size) {
            break;
        }
        const double *row = block->values + block->index[i] * block->stride;
        double pivot = row[block->index[i]] + ridge;
        double scaled[LARGEST_INLINE]; /* row i of L D */
#pragma GCC unroll 20
        for (int j = 0; j < i; j++) {
            double entry = row[block->index[j]];
#pragma GCC unroll 20
            for (int m = 0; m < j; m++) {
                entry -= scaled[m] * lower[j][m];
            }
            scaled[j] = entry;
            lower[i][j] = entry * reciprocal[j];
            pivot -= entry * entry * reciprocal[j];
        }
        if (!(pivot >= CHD_LEAST_RESIDUAL)) {
            return 0;
        }
        reciprocal[i] = 1 / pivot;
        determinant *= pivot;
    }
    return determinant;
}

/* Leaves the Cholesky factor L in the lower triangle of `factor`, by columns. */
static double factorise(const chd_block *block, double ridge, double *factor) {
    size_t size = (size_t)block->size;
    for (size_t i = 0; i < size; i++) {
        const double *row = block->values + block->index[i] * block->stride;
        for (size_t j = 0; j <= i; j++) {
            factor[j * size + i] = row[block->index[j]];
        }
        factor[i * size + i] += ridge;
    }
    chd_serial_blas_begin();
    lapack_int failed =
        LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', block->size, factor, block->size);
    chd_serial_blas_end();
    if (failed) {
        return -INFINITY;
    }
    double logarithm = 0;
    double product = 1;
    for (size_t i = 0; i < size; i++) {
        product *= factor[i * size + i];
        if (product < 1e-100 || product > 1e100) {
            logarithm += log(product);
            product = 1;
        }
    }
    return isnan(product) ? -INFINITY : 2 * (logarithm + log(product));
}

/* The others leave 1 / (R⁻¹)_jj of variable j's variance, and (R⁻¹)_jj is the squared length of
 * column j of L⁻¹. Destroys the factor. */
static bool leaves_enough_variance(double *factor, size_t size) {
    for (size_t j = 0; j < size; j++) {
        double *column = factor + j * size;
        double diagonal = 1 / column[j];
        double precision = diagonal * diagonal;
        for (size_t i = j + 1; i < size; i++) {
            column[i] *= -diagonal;
        }
        for (size_t m = j + 1; m < size; m++) {
            double solved = column[m] / factor[m * size + m];
            precision += solved * solved;
            for (size_t i = m + 1; i < size; i++) {
                column[i] -= solved * factor[m * size + i];
            }
        }
        if (!(precision * CHD_LEAST_RESIDUAL <= 1)) {
            return false;
        }
    }
    return true;
}

/* |R| is one variable's residual times the determinant of the rest, which is at most 1. So no
 * residual is less than |R|, and only a tiny determinant calls for a closer look. */
static double regular_log_determinant(const chd_block *block, double *work) {
    if (block->size <= LARGEST_INLINE) {
        double determinant = small_determinant(block, 0);
        if (determinant >= CHD_LEAST_RESIDUAL) {
            return log(determinant);
        }
        if (determinant == 0) {
            return -INFINITY;
        }
    }
    double logarithm = factorise(block, 0, work);
    if (logarithm >= log(CHD_LEAST_RESIDUAL) || isinf(logarithm)) {
        return logarithm;
    }
    return leaves_enough_variance(work, (size_t)block->size) ? logarithm : -INFINITY;
}

/* If size · ridge ≤ 1, all but the least eigenvalue of R + ridge · I multiply to less than e² < 8.
 * A large determinant then shows that R's least eigenvalue, and so every residual, is large
 * enough, and R itself need not be factorised. */
double chd_log_determinant(const chd_block *block, double ridge, double *work) {
    if (ridge == 0) {
        return regular_log_determinant(block, work);
    }
    if (block->size > LARGEST_INLINE) {
        return isinf(regular_log_determinant(block, work)) ? -INFINITY
                                                           : factorise(block, ridge, work);
    }
    double determinant = small_determinant(block, ridge);
    bool regular = (block->size * ridge <= 1 && determinant >= 8 * (ridge + CHD_LEAST_RESIDUAL)) ||
                   !isinf(regular_log_determinant(block, work));
    return regular ? log(determinant) : -INFINITY;
}

double chd_unchecked_log_determinant(const chd_block *block, double ridge, double *work) {
    return block->size <= LARGEST_INLINE ? log(small_determinant(block, ridge))
                                         : factorise(block, ridge, work);
}

double chd_ridged_inverse(const chd_block *block, double ridge, double *inverse) {
    double logarithm = factorise(block, ridge, inverse);
    chd_serial_blas_begin();
    lapack_int failed =
        LAPACKE_dpotri_work(LAPACK_COL_MAJOR, 'L', block->size, inverse, block->size);
    chd_serial_blas_end();
    return failed ? -INFINITY : logarithm;
}
