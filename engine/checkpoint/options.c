#include "engine/options.h"

static const chd_option checkpoint_options[] = {
    {"checkpoint", CHD_OPTION_TEXT, "FILE", NULL,
     "save the run there every few seconds, and resume from it if it exists", 0, 0},
    {"checkpoint-every", CHD_OPTION_NUMBER, "S", NULL,
     "the seconds between saves (default: 2, or more if saving is slow)", 0, 1e8},
};

const chd_option_group chd_checkpoint_options = {"checkpoint", checkpoint_options,
                                                 CHD_COUNT_OF(checkpoint_options)};
