#include "engine/options.h"
#include "search/search.h"

static const chd_option score_options[] = {
    {"score", CHD_OPTION_CHOICE, "ebec|bec|bic|ebic|aic|bayes|qnml", "ebec", "what to maximise", 0,
     0},
};

static const chd_option constraint_options[] = {
    {"max-clique", CHD_OPTION_WHOLE, "K", NULL, "at most K variables in a clique", 1, 65535},
};

static const chd_option search_options[] = {
    {"strategy", CHD_OPTION_TEXT, "NAME", "auto", "how to search", 0, 0},
    {"steps", CHD_OPTION_WHOLE, "N", NULL, "the budget, in proposals over all chains", 1, 1e15},
    {"seconds", CHD_OPTION_NUMBER, "S", NULL, "the budget, in wall time for the search", 1e-3, 1e8},
};

static const chd_option stated_graph_options[] = {
    {"graph", CHD_OPTION_EDGES, "EDGES", NULL, "the graph, as an edge file or in bracket form", 0,
     0},
};

const chd_option_group chd_score_options = {"score", score_options, CHD_COUNT_OF(score_options)};
const chd_option_group chd_constraint_options = {"constraints", constraint_options,
                                                 CHD_COUNT_OF(constraint_options)};
const chd_option_group chd_search_options = {"search", search_options,
                                             CHD_COUNT_OF(search_options)};
const chd_option_group chd_stated_graph_options = {"graph", stated_graph_options,
                                                   CHD_COUNT_OF(stated_graph_options)};
