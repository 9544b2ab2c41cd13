#include "engine/options.h"

static const chd_option picture_options[] = {
    {"groups", CHD_OPTION_TEXT, "FILE", NULL, "colour the variables by the groups in FILE", 0, 0},
};

const chd_option_group chd_picture_options = {"picture", picture_options,
                                              CHD_COUNT_OF(picture_options)};
