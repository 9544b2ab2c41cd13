/* What the checks of outputs share with the jobs. */
#ifndef CHD_ENGINE_OUTPUTS_H
#define CHD_ENGINE_OUTPUTS_H

#include "chordata.h"

/* Whether `sample` would enumerate the graphs of these data, and so have no chain to trace. */
bool chd_enumerates(const chd_context *context, const chd_data *data);
chd_status chd_refuse_trace(chd_context *context);

/* How many times cases are dropped at each proportion. */
int chd_option_subsamples(const chd_context *context);

#endif
