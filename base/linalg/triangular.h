/* The two halves of chd_cholesky_solve, under the rules of dense.h. */
#ifndef CHD_BASE_LINALG_TRIANGULAR_H
#define CHD_BASE_LINALG_TRIANGULAR_H

#include <stdbool.h>

/* Solves U x = b, or Uᵀ x = b, in place for `count` vectors b that lie `stride` apart. U is the
 * upper triangle of a size × size matrix. */
void chd_triangular_solve(int size, const double *upper, bool is_transposed, int count,
                          double *vectors, int stride);

#endif
