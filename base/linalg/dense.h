/* Dense linear algebra, by any BLAS and LAPACK. Matrices are stored by rows, `stride` numbers
 * apart. Each call runs on the calling thread alone, so its rounding does not depend on the cores.
 * A job calls chd_reserve_blas before its first. */
#ifndef CHD_BASE_LINALG_DENSE_H
#define CHD_BASE_LINALG_DENSE_H

#include "base/linalg/blas.h"

/* Factorises A = UᵀU in place, in the upper triangle: entry (i, j ≥ i) is matrix[i · size + j].
 * Returns 0, or the order of the first leading minor that is not positive. NaN may pass for
 * success. */
int chd_cholesky(int size, double *matrix);

/* The same, for `count` rows of U that follow the `first` already done, so that long work can stop
 * between panels. Returns false if a leading minor is not positive. */
bool chd_cholesky_panel(int size, double *matrix, int first, int count);

/* Turns that factor into the upper triangle of A⁻¹. Returns false if it is singular. */
bool chd_cholesky_invert(int size, double *factor);

/* Turns it into U⁻¹ instead. Returns false if it is singular. */
bool chd_invert_factor(int size, double *factor);

/* Solves A x = b with that factor, in place, for `count` vectors b that follow each other. */
void chd_cholesky_solve(int size, const double *factor, int count, double *vectors);

/* Its two halves: solves U x = b, or Uᵀ x = b, for vectors that lie `stride` apart. */
void chd_triangular_solve(int size, const double *upper, bool is_transposed, int count,
                          double *vectors, int stride);

/* Factorises PᵀAP = LLᵀ in place, in the lower triangle, while a pivot exceeds `tolerance`, and
 * returns the rank. Row i of L is variable pivots[i] − 1. `work` holds 2 · size numbers. */
int chd_pivoted_cholesky(int size, double *matrix, double tolerance, int *pivots, double *work);

/* Replaces a symmetric matrix, of which both triangles are stored, by the nearest one that is
 * positive semidefinite. CHD_ERROR_DATA if its eigenvalues cannot be found. */
chd_status chd_drop_negative_eigenvalues(int size, double *matrix);

/* Solves Lᵀ x = b in place, for the first `size` rows of a lower triangle. */
void chd_back_substitute(int size, const double *lower, int stride, double *vector);

/* Replaces x by L x, for `count` vectors that follow each other and a size × size lower triangle.
 */
void chd_multiply_by_lower(int size, const double *lower, int count, double *vectors);

double chd_dot(int length, const double *x, const double *y);

/* Subtracts Xᵀ w from `vector`; X is count × length. */
void chd_subtract_combination(int count, int length, const double *x, const double *weights,
                              double *vector);

/* Sets the lower triangle of `sums`, size × size, to X Xᵀ + keep · sums; X is size × length. */
void chd_row_products(int size, int length, const double *x, int stride, double keep, double *sums);

/* Adds Xᵀ X to the lower triangle of `sums`, size × size; X is length × size. */
void chd_add_column_products(int size, int length, const double *x, double *sums);

/* Sets `product`, rows × columns, to X Yᵀ; X is rows × length and Y is columns × length. */
void chd_multiply_transposed(int rows, int columns, int length, const double *x, const double *y,
                             double *product, int stride);

#endif
