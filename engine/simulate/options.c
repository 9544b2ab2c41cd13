#include "engine/options.h"

static const chd_option simulate_options[] = {
    {"rows", CHD_OPTION_WHOLE, "N", "1000", "how many rows to draw", 1, 1e12},
};

const chd_option_group chd_simulate_options = {"simulate", simulate_options,
                                               CHD_COUNT_OF(simulate_options)};
