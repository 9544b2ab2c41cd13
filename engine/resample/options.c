#include "engine/options.h"

static const chd_option bootstrap_options[] = {
    {"bootstrap", CHD_OPTION_WHOLE, "B", NULL,
     "learn again from B resamples, and report how often each edge is chosen", 2, 100000},
    {"subsamples", CHD_OPTION_WHOLE, "N", NULL,
     "drop cases N times at each of 10 proportions (default: from B = 200, 20 or B / 40)", 0,
     10000},
};

static const chd_option validation_options[] = {
    {"folds", CHD_OPTION_WHOLE, "K", "5", "how many parts to hold out in turn", 2, 100000},
    {"scores", CHD_OPTION_TEXT, "A,B", NULL, "the scores to compare (default: all that apply)", 0,
     0},
};

const chd_option_group chd_validation_options = {"validation", validation_options,
                                                 CHD_COUNT_OF(validation_options)};
const chd_option_group chd_bootstrap_options = {"bootstrap", bootstrap_options,
                                                CHD_COUNT_OF(bootstrap_options)};
