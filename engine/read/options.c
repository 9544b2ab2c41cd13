#include "engine/options.h"

static const chd_option file_options[] = {
    {"counts", CHD_OPTION_TEXT, "COLUMN", NULL,
     "the file is a contingency table with its counts in COLUMN", 0, 0},
};

static const chd_option column_options[] = {
    {"type", CHD_OPTION_CHOICE, "gaussian|discrete", NULL,
     "treat every column so (default: infer each column's type)", 0, 0},
};

const chd_option_group chd_file_options = {"file", file_options, CHD_COUNT_OF(file_options)};
const chd_option_group chd_column_options = {"columns", column_options,
                                             CHD_COUNT_OF(column_options)};
