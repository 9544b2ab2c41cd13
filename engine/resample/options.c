#include "engine/options.h"

static const chd_option bootstrap_options[] = {
    {"bootstrap", CHD_OPTION_WHOLE, "B", NULL,
     "learn again from B resamples, and report how often each edge is chosen", 2, 100000},
    {"subsamples", CHD_OPTION_WHOLE, "N", NULL,
     "for the stability of centralities, draw N subsamples of each of 10 sizes (default: none if B "
     "< 200, else the larger of 20 and B / 40)",
     0, 10000},
};

static const chd_option validation_options[] = {
    {"folds", CHD_OPTION_WHOLE, "K", "5", "the number of folds", 2, 100000},
    {"scores", CHD_OPTION_TEXT, "A,B", NULL, "the scores to compare (default: all that apply)", 0,
     0},
};

const chd_option_group chd_validation_options = {"validation", validation_options,
                                                 CHD_COUNT_OF(validation_options)};
const chd_option_group chd_bootstrap_options = {"bootstrap", bootstrap_options,
                                                CHD_COUNT_OF(bootstrap_options)};
