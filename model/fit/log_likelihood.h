/* The log-likelihood of rows in memory, under a model of the same variables. */
#ifndef CHD_MODEL_FIT_LOG_LIKELIHOOD_H
#define CHD_MODEL_FIT_LOG_LIKELIHOOD_H

#include "model/inference.h"

/* Borrows the model, and owns the rest. */
typedef struct chd_row_inference {
    const chd_model *model;
    chd_predictive *predictive;
    chd_inference *inference;
    double *row; /* the one in hand */
} chd_row_inference;

/* An `ess` of NaN is the default. The caller clears `work`, also on failure. */
chd_status chd_row_inference_init(chd_reporter *reporter, const chd_model *model,
                                  const char *predictive, double ess, chd_row_inference *work);
void chd_row_inference_clear(chd_row_inference *work);

void chd_take_row(chd_row_inference *work, const chd_data *data, size_t row);

/* The weighted sum over the rows of their log-likelihoods, with missing values integrated out. */
chd_status chd_rows_log_likelihood(chd_reporter *reporter, chd_limits *limits,
                                   chd_row_inference *work, const chd_data *data,
                                   double *log_likelihood);

#endif
