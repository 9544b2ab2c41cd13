/* The option --factors, and what a result says of hidden factors. */
#ifndef CHD_ENGINE_LEARN_FACTORS_H
#define CHD_ENGINE_LEARN_FACTORS_H

#include "report/report.h"
#include "search/learn/fit.h"

/* Sets `factors` as chd_learn_settings has it. */
chd_status chd_read_factors(chd_context *context, const chd_data *data, int *factors);

void chd_describe_factors(chd_report *report, const chd_fit *fit);
void chd_remark_on_factors(chd_report *report, const chd_fit *fit);

#endif
