/* Judging the rows of data in memory by a model of the same variables. */
#ifndef CHD_ENGINE_LEARN_LOG_LIKELIHOOD_H
#define CHD_ENGINE_LEARN_LOG_LIKELIHOOD_H

#include "model/inference.h"

/* Owns all three, and borrows the model. */
typedef struct chd_row_judge {
    chd_predictive *predictive;
    chd_inference *inference;
    double *row; /* the one in hand */
} chd_row_judge;

/* The caller clears the judge, also on failure. */
chd_status chd_row_judge_init(chd_context *context, const chd_model *model, const char *predictive,
                              chd_row_judge *judge);
void chd_row_judge_clear(chd_row_judge *judge);

void chd_take_row(chd_row_judge *judge, const chd_data *data, size_t row);

/* The weighted sum over the rows of their log-likelihoods, with gaps integrated out. */
chd_status chd_judge_rows(chd_context *context, chd_row_judge *judge, const chd_data *data,
                          double *log_likelihood);

#endif
