/* The E-step for normal rows with missing values.
 *
 * A row x has `size` standardised numbers and then a 1, so that one matrix E[x xᵀ] holds the first
 * and second moments. A factor is an indicator for each level but its first. */
#ifndef CHD_MODEL_MISSING_EXPECTATION_H
#define CHD_MODEL_MISSING_EXPECTATION_H

#include "base/limits.h"
#include "data/data.h"

/* Owns its arrays. Complete rows are kept in `products` alone. */
typedef struct chd_normal_rows {
    int size;
    double n;
    double *origins, *scales; /* of each column: the mean and deviation of what is observed */
    double log_constant;      /* −Σ log(√(2π) · scale) over the observed cells */
    double *products; /* (size + 1)²: Σ w x xᵀ over all rows, with 0 for a missing value */

    size_t count;    /* of the incomplete rows */
    double *values;  /* count × (size + 1), with 0 for a missing value */
    double *weights; /* count */
    int *missing;    /* row i lacks the rising columns from missing[first[i]] to first[i + 1] */
    size_t *first;
    double *covariance, *means; /* of the missing values of the row in hand */
} chd_normal_rows;

/* A normal distribution, as the (size + 1)² matrix Q with xᵀ Q x = (x − μ)ᵀ K (x − μ). */
typedef struct chd_normal_form {
    double *matrix;
    double log_determinant; /* of K */
} chd_normal_form;

/* Takes the columns from `first` on, numbered as for chd_data_column. The caller clears `rows`,
 * also on failure. */
chd_status chd_normal_rows_init(chd_limits *limits, const chd_data *data, int first,
                                chd_normal_rows *rows);
void chd_normal_rows_clear(chd_normal_rows *rows);

/* Fills rows->covariance, count × count, for the first `count` missing values of a row given all
 * its other values: the inverse of their block of K. Returns the log-determinant of that block, or
 * NaN if it is singular. */
double chd_condition_row(chd_normal_rows *rows, size_t row, int count, const chd_normal_form *form);

/* Fills `moments` with the mean of E[x xᵀ | observed cells], and gives the log-likelihood of those
 * cells in the data's units. CHD_ERROR_DATA is for a singular K. It leaves no message.
 * O(size² + Σ over rows of m · size + m³), for m missing values. */
chd_status chd_expect_moments(chd_limits *limits, chd_normal_rows *rows,
                              const chd_normal_form *form, double *moments, double *log_likelihood);

#endif
