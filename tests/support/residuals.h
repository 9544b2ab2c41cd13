/* Regression by GSL's singular value decomposition, for the tests of the library's own. */
#ifndef CHD_TESTS_SUPPORT_RESIDUALS_H
#define CHD_TESTS_SUPPORT_RESIDUALS_H

#include <stddef.h>

/* Sets `residuals` to what an intercept and the `count` columns leave of `response`. Returns the
 * rank, with the intercept. */
int least_squares_residuals(const double *const *columns, int count, const double *response,
                            size_t rows, double *residuals);

/* The score under bec of one or two responses on those columns, from docs/methods/models.md. */
double regression_score(const double *const *columns, int count, const double *const *responses,
                        int k, size_t rows);

#endif
