/* The E-step: data with missing values, completed under a graph. */
#ifndef CHD_MODEL_FIT_IMPUTATION_H
#define CHD_MODEL_FIT_IMPUTATION_H

#include "base/reporter.h"
#include "data/data.h"
#include "graph/edges.h"

typedef struct chd_imputation_settings {
    uint64_t seed;
    double ess;             /* of the prior that smooths tables; NaN for the default */
    const char *class_name; /* borrowed, and as in chd_model_source */
} chd_imputation_settings;

/* Of Gaussian data, `completed` has the expected covariance. Otherwise each row with missing values
 * becomes several random completions that share its weight. It borrows the names and levels of
 * `observed`, and the imputation owns the rest. */
typedef struct chd_imputation {
    const chd_data *observed;
    chd_data completed;
    double *means; /* to go with the covariance, or NULL */
    chd_imputation_settings settings;
    int rounds;         /* of the search for a graph */
    bool has_converged; /* neither the graph nor its parameters were still changing */
} chd_imputation;

/* Begins with each missing value filled by one of its column's own values. */
chd_status chd_imputation_new(const chd_data *observed, chd_imputation_settings settings,
                              chd_imputation **imputation);
void chd_imputation_free(chd_imputation *imputation);

/* For Gaussian data the next two take any graph, and otherwise a decomposable one. */

/* Fits the graph to the completed data and completes them again, until the likelihood stops rising,
 * and sets `has_converged`. The progress callback stops it with CHD_ERROR_CANCELLED. */
chd_status chd_impute(chd_reporter *reporter, chd_imputation *imputation, const chd_edges *graph);

/* Of the observed cells alone, under the graph's maximum-likelihood fit to the completed data. */
chd_status chd_observed_log_likelihood(chd_reporter *reporter, const chd_imputation *imputation,
                                       const chd_edges *graph, double *log_likelihood);

#endif
