#include "engine/options.h"
#include "model/simulate/network.h"

static const chd_option simulate_options[] = {
    {"rows", CHD_OPTION_WHOLE, "N", "1000", "how many rows to draw", 1, 1e12},
    {"variables", CHD_OPTION_WHOLE, "N", "20", "how many variables the model has", 1, 65535},
    {"shape", CHD_OPTION_CHOICE, "chordal|cycle|grid|random|cluster|scale-free|lattice", "chordal",
     "the kind of graph", 0, 0},
    {"clique-size", CHD_OPTION_WHOLE, "K", "4", "at most K variables in a chordal graph's cliques",
     1, CHD_SIMULATE_MAX_CLIQUE},
    {"degree", CHD_OPTION_NUMBER, "D", NULL,
     "the mean number of neighbours (default: the clique size)", 0, 65534},
    {"effect", CHD_OPTION_NUMBER, "R", "0.4", "the strength of a typical edge, as a correlation",
     0.01, 0.99},
    {"wishart", CHD_OPTION_SWITCH, NULL, NULL,
     "draw the strengths from a G-Wishart, as BDgraph does", 0, 0},
};

const chd_option_group chd_simulate_options = {"simulate", simulate_options,
                                               CHD_COUNT_OF(simulate_options)};
