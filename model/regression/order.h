/* The order of a vector autoregression. */
#ifndef CHD_MODEL_REGRESSION_ORDER_H
#define CHD_MODEL_REGRESSION_ORDER_H

#include "data/data.h"
#include "scoring/scorer.h"

/* The data have no lags yet, and history[i] says how many rows come before row i without a break.
 */

/* The longest order that keeps half of the sample, and under which all variables may form one set.
 * Sets the size of the sample that it keeps. */
int chd_longest_order(const chd_data *data, const size_t *history, double *shared_n);

/* Scores the orders up to that one into data->orders, and sets `best`. */
chd_status chd_compare_orders(chd_reporter *reporter, chd_data *data, const size_t *history,
                              int longest, const chd_score_settings *settings, int *best);

#endif
