/* The options of --lags auto. */
#ifndef CHD_ENGINE_REGRESS_ORDER_H
#define CHD_ENGINE_REGRESS_ORDER_H

#include "data/data.h"

/* Fills data->orders, and sets `best`; see model/regression/order.h. */
chd_status chd_choose_order(chd_context *context, chd_data *data, const size_t *history, int *best);

#endif
