#include "engine/options.h"

static const chd_option adjust_options[] = {
    {"covariates", CHD_OPTION_REPEATED, "A,B", NULL,
     "adjust for these columns, numeric or categorical, by regression", 0, 0},
    {"lags", CHD_OPTION_TEXT, "K|auto", NULL,
     "the rows are in time order; model the residuals of an autoregression of order K", 0, 0},
};

static const chd_option regress_options[] = {
    {"response", CHD_OPTION_REPEATED, "Y,Z", NULL,
     "the response columns; all others are candidate predictors", 0, 0},
    {"max-predictors", CHD_OPTION_WHOLE, "K", NULL,
     "choose at most K predictors (default: set by the sample size)", 1, 65535},
};

const chd_option_group chd_adjust_options = {"adjust", adjust_options,
                                             CHD_COUNT_OF(adjust_options)};
const chd_option_group chd_regress_options = {"regress", regress_options,
                                              CHD_COUNT_OF(regress_options)};
