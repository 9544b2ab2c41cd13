/* The order of a vector autoregression. */
#ifndef CHD_ENGINE_REGRESS_ORDER_H
#define CHD_ENGINE_REGRESS_ORDER_H

#include "data/data.h"

/* Fills data->orders, and sets `best`. The data have no lags yet, and history[i] says how many
 * rows come before row i without a break. */
chd_status chd_choose_order(chd_context *context, chd_data *data, const size_t *history, int *best);

/* Fails for a score that cannot compare regressions. `cure` ends the message. */
chd_status chd_check_compares_regressions(chd_context *context, const char *cure);

#endif
