/* The options that score a regression. Making data needs them, for --lags auto. */
#ifndef CHD_ENGINE_DATA_REGRESSION_H
#define CHD_ENGINE_DATA_REGRESSION_H

#include "data/data.h"
#include "scoring/scorer.h"

/* The option "cost" for n observations; NaN if it is not given. */
chd_status chd_read_cost(chd_context *context, double n, double *cost);

/* Fails for a score that cannot compare regressions, with `cure` to end the message. */
chd_status chd_read_regression_score(chd_context *context, double n, const char *cure,
                                     chd_score_settings *settings);

/* Fills data->orders, and sets `best`; see model/regression/order.h. */
chd_status chd_choose_order(chd_context *context, chd_data *data, const size_t *history, int *best);

#endif
