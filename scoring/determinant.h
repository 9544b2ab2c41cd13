/* Log-determinants of blocks of a correlation matrix, and the test for a singular set. */
#ifndef CHD_SCORING_DETERMINANT_H
#define CHD_SCORING_DETERMINANT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A set is singular if the others leave less than this fraction of some variable's variance. */
#define CHD_MIN_RESIDUAL 1e-10

/* A symmetric matrix with entry (i, j) at values[index[i] · stride + index[j]]. Only j ≤ i is
 * read. */
typedef struct chd_block {
    const double *values;
    size_t stride;
    const uint16_t *index;
    int size;
} chd_block;

/* log|R + ridge · I| for a block R whose diagonal is at most 1; −∞ if R is singular. Here and
 * below, `work` has room for size² numbers. */
double chd_log_determinant(const chd_block *block, double ridge, double *work);

/* Whether the others leave at least this fraction of each variable's variance. */
bool chd_leaves_variance(const chd_block *block, double fraction, double *work);

/* chd_log_determinant for any block that is known not to be singular. */
double chd_unchecked_log_determinant(const chd_block *block, double ridge, double *work);

/* The same, and sets inverse[i · size + j], for j ≥ i, to the entries of (R + ridge · I)⁻¹. */
double chd_ridged_inverse(const chd_block *block, double ridge, double *inverse);

#endif
