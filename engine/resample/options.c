#include "engine/options.h"

static const chd_option bootstrap_options[] = {
    {"bootstrap", CHD_OPTION_WHOLE, "B", NULL,
     "learn again from B resamples, and report how often each edge is chosen", 2, 100000},
};

const chd_option_group chd_bootstrap_options = {"bootstrap", bootstrap_options,
                                                CHD_COUNT_OF(bootstrap_options)};
