/* The regression of every variable on the data's regressors: its covariates and lags. A graph is
 * then a model of what remains. */
#ifndef CHD_MODEL_REGRESSION_ADJUSTMENT_H
#define CHD_MODEL_REGRESSION_ADJUSTMENT_H

#include "data/data.h"
#include "scoring/statistics.h"

/* A number is one column of the design, and a factor is an indicator for each level but its first.
 * Variable v has the mean
 *
 *     (its mean over the rows) + Σ_c slopes[v · columns + c] · (column c − centres[c])
 *
 * Owns its arrays. All zeros is no adjustment. */
typedef struct chd_adjustment {
    int variables, columns;
    int rank;        /* of the columns; one that the earlier ones determine has slopes of 0 */
    double *centres; /* NaN if the data are a matrix */
    double *slopes;
} chd_adjustment;

/* Fits it by weighted least squares, and makes the statistics of the residuals, which have
 * ν = n − 1 − rank. The data must have regressors, and continuous variables alone. The caller
 * clears `adjustment`, also on failure.
 */
chd_status chd_adjust(chd_reporter *reporter, const chd_data *data, chd_adjustment *adjustment,
                      chd_statistics **residuals);
void chd_adjustment_clear(chd_adjustment *adjustment);

/* Sets shifts[v] to the sum above, for one row. `row` has a value or a level's code for each of
 * the `count` regressors, of which only `levels` is read. */
void chd_adjustment_shifts(const chd_adjustment *adjustment, const chd_column *regressors,
                           int count, const double *row, double *shifts);

#endif
