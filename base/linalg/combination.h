/* Linear combinations of the rows of a matrix, under the rules of dense.h. */
#ifndef CHD_BASE_LINALG_COMBINATION_H
#define CHD_BASE_LINALG_COMBINATION_H

/* Subtracts Xᵀ w from `vector`; X is count × length. */
void chd_subtract_combination(int count, int length, const double *x, const double *weights,
                              double *vector);

#endif
