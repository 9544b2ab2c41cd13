#include "scoring/determinant.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "base/linalg/dense.h"

enum {
    LARGEST_UNROLLED = 16,
    LARGEST_INLINE = 48, /* past this, LAPACK repays the cost of calling it */
    STRIP_PAIRS = 4
};

/* A product of pivots below this may have lost digits to underflow. */
static const double min_product = 1e-250;

/* Two adjacent numbers, at any address that one could have. */
typedef double pair __attribute__((vector_size(2 * sizeof(double)), aligned(sizeof(double))));

/* |R + ridge · I| as the product of the pivots of L D Lᵀ, or −1 if one of them is too small.
 *
 * This is the hot spot of a Gaussian search. Working row by row, a small set's factorisation is
 * the start of a larger one's, so one unrolled body serves every size and has no loops to
 * mispredict. */
static double small_determinant(const chd_block *block, double ridge) {
    double lower[LARGEST_UNROLLED][LARGEST_UNROLLED];
    double reciprocal[LARGEST_UNROLLED];
    double determinant = 1;
#pragma GCC unroll 16
    for (int i = 0; i < LARGEST_UNROLLED; i++) {
        if (i == block->size) {
            break;
        }
        const double *row = block->values + block->index[i] * block->stride;
        double pivot = row[block->index[i]] + ridge;
        double scaled[LARGEST_UNROLLED]; /* row i of L D */
#pragma GCC unroll 16
        for (int j = 0; j < i; j++) {
            double entry = row[block->index[j]];
#pragma GCC unroll 16
            for (int m = 0; m < j; m++) {
                entry -= scaled[m] * lower[j][m];
            }
            scaled[j] = entry;
            lower[i][j] = entry * reciprocal[j];
            pivot -= entry * entry * reciprocal[j];
        }
        if (!(pivot >= CHD_MIN_RESIDUAL)) {
            return -1;
        }
        reciprocal[i] = 1 / pivot;
        determinant *= pivot;
    }
    return determinant;
}

/* The same, column by column, with a strip of the column held in registers. */
static double medium_determinant(const chd_block *block, double ridge) {
    double scaled[LARGEST_INLINE][LARGEST_INLINE + 2 * STRIP_PAIRS]; /* the columns of L D */
    double reciprocal[LARGEST_INLINE];
    double determinant = 1;
    int size = block->size;
    for (int i = 0; i < size; i++) {
        const double *row = block->values + block->index[i] * block->stride;
        for (int j = 0; j < i; j++) {
            scaled[j][i] = row[block->index[j]];
        }
        scaled[i][i] = row[block->index[i]] + ridge;
        memset(&scaled[i][size], 0, STRIP_PAIRS * sizeof(pair));
    }
    for (int j = 0; j < size; j++) {
        for (int i = j; i < size; i += 2 * STRIP_PAIRS) {
            pair strip[STRIP_PAIRS];
            memcpy(strip, &scaled[j][i], sizeof strip);
            for (int m = 0; m < j; m++) {
                double lower = scaled[m][j] * reciprocal[m];
#pragma GCC unroll 4
                for (int p = 0; p < STRIP_PAIRS; p++) {
                    strip[p] -= lower * *(const pair *)&scaled[m][i + 2 * p];
                }
            }
            memcpy(&scaled[j][i], strip, sizeof strip);
        }
        if (!(scaled[j][j] >= CHD_MIN_RESIDUAL)) {
            return -1;
        }
        reciprocal[j] = 1 / scaled[j][j];
        determinant *= scaled[j][j];
    }
    return determinant;
}

/* As above, or 0 for a block that only LAPACK takes. */
static double inline_determinant(const chd_block *block, double ridge) {
    if (block->size <= LARGEST_UNROLLED) {
        return small_determinant(block, ridge);
    }
    return block->size <= LARGEST_INLINE ? medium_determinant(block, ridge) : 0;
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
    if (chd_cholesky(block->size, factor) != 0) {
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
 * column j of L⁻¹. Back substitution with every sign at its worst bounds those lengths in
 * quadratic time. The bounds are kept in the factor's unused upper triangle. */
static bool surely_leaves_enough_variance(double *factor, size_t size) {
    for (size_t j = size; j-- > 0;) {
        double length = 1;
        for (size_t i = j + 1; i < size; i++) {
            length += fabs(factor[j * size + i]) * factor[i * size];
        }
        length /= factor[j * size + j];
        if (!(length * length * CHD_MIN_RESIDUAL <= 1)) {
            return false;
        }
        if (j > 0) {
            factor[j * size] = length;
        }
    }
    return true;
}

/* Finds the lengths themselves, in cubic time. Destroys the factor. */
static bool leaves_enough_variance(double *factor, size_t size, double fraction) {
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
        if (!(precision * fraction <= 1)) {
            return false;
        }
    }
    return true;
}

/* |R| is one variable's residual times the determinant of the rest, which is at most 1. So no
 * residual is less than |R|, and only a tiny determinant calls for a closer look. */
static double regular_log_determinant(const chd_block *block, double *work) {
    double determinant = inline_determinant(block, 0);
    if (determinant >= CHD_MIN_RESIDUAL) {
        return log(determinant);
    }
    if (determinant < 0) {
        return -INFINITY;
    }
    double logarithm = factorise(block, 0, work);
    if (logarithm >= log(CHD_MIN_RESIDUAL) || isinf(logarithm)) {
        return logarithm;
    }
    size_t size = (size_t)block->size;
    return surely_leaves_enough_variance(work, size) ||
                   leaves_enough_variance(work, size, CHD_MIN_RESIDUAL)
               ? logarithm
               : -INFINITY;
}

static double logarithm_of(double determinant, const chd_block *block, double ridge, double *work) {
    return determinant >= min_product ? log(determinant) : factorise(block, ridge, work);
}

/* If size · ridge ≤ 1, all but the least eigenvalue of R + ridge · I multiply to less than e² < 8.
 * A large determinant then shows that R's least eigenvalue, and so every residual, is large
 * enough, and R itself need not be factorised. */
double chd_log_determinant(const chd_block *block, double ridge, double *work) {
    if (ridge == 0) {
        return regular_log_determinant(block, work);
    }
    double determinant = inline_determinant(block, ridge);
    bool regular = (block->size * ridge <= 1 && determinant >= 8 * (ridge + CHD_MIN_RESIDUAL)) ||
                   !isinf(regular_log_determinant(block, work));
    return regular ? logarithm_of(determinant, block, ridge, work) : -INFINITY;
}

bool chd_leaves_variance(const chd_block *block, double fraction, double *work) {
    return inline_determinant(block, 0) >= fraction ||
           (!isinf(factorise(block, 0, work)) &&
            leaves_enough_variance(work, (size_t)block->size, fraction));
}

double chd_unchecked_log_determinant(const chd_block *block, double ridge, double *work) {
    return logarithm_of(inline_determinant(block, ridge), block, ridge, work);
}

double chd_ridged_inverse(const chd_block *block, double ridge, double *inverse) {
    double logarithm = factorise(block, ridge, inverse);
    return chd_cholesky_invert(block->size, inverse) ? logarithm : -INFINITY;
}
