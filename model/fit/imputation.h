/* Data with missing values, completed under a graph. */
#ifndef CHD_MODEL_FIT_IMPUTATION_H
#define CHD_MODEL_FIT_IMPUTATION_H

#include "model/fit/drawn_rows.h"
#include "model/missing/normal.h"

/* Of Gaussian data, `completed` is the expected covariance, and they take any graph. Other data,
 * and Gaussian ones too wide for a matrix, have drawn rows, and take a decomposable graph.
 * The imputation borrows `observed`, and owns the rest. */
typedef struct chd_imputation {
    const chd_data *observed;
    chd_data completed;
    const double *means; /* to go with the covariance; NULL if the rows are drawn */
    chd_normal_em normal;
    chd_drawn_rows draws;
    int rounds;         /* of the search for a graph */
    bool has_converged; /* the parameters were no longer changing */
} chd_imputation;

/* Begins with the columns taken as independent. */
chd_status chd_imputation_new(chd_reporter *reporter, const chd_data *observed,
                              chd_draw_settings settings, chd_imputation **imputation);
void chd_imputation_free(chd_imputation *imputation);

/* Whether these data would be completed as a covariance matrix. */
bool chd_imputes_moments(const chd_data *observed);

/* Fits the graph to the completed data and completes them again, until the likelihood stops rising,
 * and sets `has_converged`. The progress callback stops it with CHD_ERROR_CANCELLED. */
chd_status chd_impute(chd_reporter *reporter, chd_imputation *imputation, const chd_edges *graph);

/* Makes the completed data count for that proportion of their observations. */
void chd_discount_completed(chd_imputation *imputation, double proportion);

/* Of the observed cells alone, under the graph's maximum-likelihood fit to the completed data. */
chd_status chd_observed_log_likelihood(chd_reporter *reporter, chd_imputation *imputation,
                                       const chd_edges *graph, double *log_likelihood);

#endif
