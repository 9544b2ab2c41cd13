#include "engine/options.h"

static const chd_option sample_options[] = {
    {"method", CHD_OPTION_CHOICE, "auto|exact|chain", "auto",
     "enumerate every graph, or run Markov chains; auto enumerates up to 7 variables", 0, 0},
    {"keep", CHD_OPTION_WHOLE, "N", "100", "how many sampled graphs to keep", 1, 100000},
};

const chd_option_group chd_sample_options = {"sample", sample_options,
                                             CHD_COUNT_OF(sample_options)};
