/* The likelihood-ratio test of any fitted graph against the saturated model. */
#ifndef CHD_MODEL_FIT_DEVIANCE_H
#define CHD_MODEL_FIT_DEVIANCE_H

#include "model/fit/setup.h"

/* NaN where the saturated model cannot be fitted, or is too large to matter. */
typedef struct chd_deviance {
    double value, df, p_value;
} chd_deviance;

chd_status chd_compare_with_saturated(chd_setup *setup, double fit_log_likelihood,
                                      double fit_parameters, chd_deviance *test);

#endif
