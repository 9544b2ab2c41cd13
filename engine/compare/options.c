#include "engine/options.h"

static const chd_option compare_options[] = {
    {"by", CHD_OPTION_TEXT, "COLUMN", NULL, "COLUMN says which group each row is in", 0, 0},
    {"paired", CHD_OPTION_TEXT, "COLUMN", NULL,
     "COLUMN names the subject, who has a row in several groups", 0, 0},
    {"permutations", CHD_OPTION_WHOLE, "N", "1000", "how many times to shuffle the groups", 1, 1e6},
};

const chd_option_group chd_compare_options = {"compare", compare_options,
                                              CHD_COUNT_OF(compare_options)};
