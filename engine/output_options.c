#include "engine/options.h"

static const chd_option picture_options[] = {
    {"groups", CHD_OPTION_TEXT, "FILE", NULL,
     "the variables' groups, for colours and bridge centrality; FILE is CSV with a variable and "
     "its group",
     0, 0},
    {"labels", CHD_OPTION_TEXT, "FILE", NULL,
     "explain the variables in the legend; FILE is CSV with a variable and its label on each line",
     0, 0},
    {"layout", CHD_OPTION_CHOICE, "spring|circle", "spring",
     "place the variables by a force-directed layout, or on a circle", 0, 0},
    {"layout-from", CHD_OPTION_TEXT, "FILE", NULL,
     "reuse the positions of an earlier picture; FILE is CSV with a variable, x and y", 0, 0},
    {"strongest", CHD_OPTION_WHOLE, "N", NULL, "draw only the N strongest edges", 1, 1e9},
    {"around", CHD_OPTION_TEXT, "VARIABLE", NULL, "draw only this variable's neighbourhood", 0, 0},
    {"radius", CHD_OPTION_WHOLE, "K", "1", "the radius of that neighbourhood, in edges", 1, 65535},
    {"community", CHD_OPTION_TEXT, "VARIABLE", NULL,
     "draw only the community that holds this variable", 0, 0},
};

static const chd_option matrix_options[] = {
    {"sparse", CHD_OPTION_CHOICE, "auto|on|off", "auto",
     "write matrices as row,column,value; auto does so above 2,000 variables", 0, 0},
};

const chd_option_group chd_matrix_options = {"matrices", matrix_options,
                                             CHD_COUNT_OF(matrix_options)};
const chd_option_group chd_picture_options = {"picture", picture_options,
                                              CHD_COUNT_OF(picture_options)};
