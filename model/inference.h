/* Exact inference on one row at a time.
 *
 * A row has a number for each variable of the model: the code of its level, or its value after any
 * transform, or NaN for a missing value. Each function below returns CHD_ERROR_LIMIT if the missing
 * values that share cliques have more than CHD_MAX_MISSING_CELLS cells, and CHD_ERROR_OPTION if a
 * row has a missing value under `evidence`. None leaves a message. */
#ifndef CHD_MODEL_INFERENCE_H
#define CHD_MODEL_INFERENCE_H

#include "base/random.h"
#include "model/predictive.h"

enum {
    CHD_MAX_MISSING_CELLS = 1 << 24
};

/* One thread's scratch space. It borrows the predictive. */
typedef struct chd_inference chd_inference;

chd_status chd_inference_new(const chd_predictive *predictive, chd_inference **inference);
void chd_inference_free(chd_inference *inference);

/* From now on each function below may also fail as limits.h says. It borrows the limits. */
void chd_inference_limit(chd_inference *inference, chd_limits *limits);

/* The log density of what is observed, with the missing values integrated out: −∞ if it is
 * impossible, and never NaN. */
chd_status chd_infer(chd_inference *inference, const double *row, double *log_likelihood);

/* The missing values given the rest. The arrays are by variable, belong to the inference, and last
 * until its next call. Only the entries of wanted missing values are set, and none if the row is
 * impossible. */
typedef struct chd_posterior {
    double log_likelihood;
    double *means, *variances; /* of continuous variables */
    double **probabilities;    /* of each level of discrete ones */
} chd_posterior;

/* `wanted` is by variable; NULL wants every missing value. */
chd_status chd_infer_missing(chd_inference *inference, const double *row, const bool *wanted,
                             chd_posterior *posterior);

/* The same, and fills the m × m covariance of the m wanted continuous missing values, in the order
 * of the variables. Off the diagonal it is NaN if a discrete missing value bears on them.
 * O(missing² · clique). */
chd_status chd_infer_covariance(chd_inference *inference, const double *row, const bool *wanted,
                                chd_posterior *posterior, double *covariance);

/* Replaces the missing values by one draw from their joint distribution given the rest. An
 * impossible row is left as it is, and is CHD_ERROR_DATA. */
chd_status chd_draw_missing(chd_inference *inference, double *row, chd_random *random);

/* Draws a whole row from a model without regressors, and undoes any normal scores. */
chd_status chd_draw_row(chd_inference *inference, double *row, chd_random *random);

#endif
