#include "engine/options.h"

static const chd_option score_options[] = {
    {"score", CHD_OPTION_CHOICE, "ebec|bec|bic|ebic|aic|bayes|qnml", "ebec",
     "the model selection criterion", 0, 0},
    {"cost", CHD_OPTION_TEXT, "hq|aic|bic|NUMBER", NULL,
     "the penalty per parameter of ebec and bec (default: hq, which is log log n)", 0, 0},
    {"ess", CHD_OPTION_NUMBER, "X", "1",
     "the equivalent sample size of the Dirichlet prior on discrete variables", 1e-6, 1e9},
    {"jeffreys", CHD_OPTION_SWITCH, NULL, NULL,
     "use Jeffreys' prior, half a count per cell, in ebec and bec", 0, 0},
    {"phi", CHD_OPTION_NUMBER, "X", NULL,
     "for the score bayes, the inverse Wishart prior's scale matrix is X times the identity "
     "(default: the variances)",
     1e-100, 1e100},
    {"edge-prior", CHD_OPTION_NUMBER, "Q", NULL,
     "each edge has prior probability Q (default: learn estimates it unless a score is given; "
     "otherwise the score's own prior)",
     1e-100, 1 - 1e-9},
};

static const chd_option constraint_options[] = {
    {"decomposable", CHD_OPTION_SWITCH, NULL, NULL,
     "allow only decomposable (chordal) graphs; some edges may then be there only to keep the "
     "graph chordal",
     0, 0},
    {"max-clique", CHD_OPTION_WHOLE, "K", NULL,
     "at most K variables in a clique (default: set by the sample size)", 1, 65535},
    {"require", CHD_OPTION_EDGES, "EDGES", NULL, "edges that the graph must have", 0, 0},
    {"forbid", CHD_OPTION_EDGES, "EDGES", NULL, "edges that the graph must not have", 0, 0},
};

static const chd_option factor_options[] = {
    {"factors", CHD_OPTION_TEXT, "K|auto", NULL, "find the graph conditional on K hidden factors",
     0, 0},
};

static const chd_option search_options[] = {
    {"strategy", CHD_OPTION_TEXT, "NAME", "auto", "the search algorithm", 0, 0},
    {"set", CHD_OPTION_REPEATED, "NAME=VALUE", NULL, "a tuning parameter of the strategy", 0, 0},
    {"start", CHD_OPTION_EDGES, "EDGES", NULL, "start the search from this graph", 0, 0},
    {"top", CHD_OPTION_WHOLE, "K", "1", "report the K best, with their probabilities", 1, 10000},
    {"chains", CHD_OPTION_WHOLE, "N", NULL,
     "how many chains (default: set by the size of the problem)", 1, 1024},
    {"steps", CHD_OPTION_WHOLE, "N", NULL, "how many moves to propose, over all chains", 1, 1e15},
    {"seconds", CHD_OPTION_NUMBER, "S", NULL, "the time limit of the search", 1e-3, 1e8},
};

static const chd_option stated_graph_options[] = {
    {"graph", CHD_OPTION_EDGES, "EDGES", NULL,
     "the graph: a CSV file of edges, or its cliques, as in [a b c][c d]", 0, 0},
    {"naive-bayes", CHD_OPTION_TEXT, "CLASS", NULL,
     "in place of --graph: join CLASS to every other variable", 0, 0},
    {"triangulate", CHD_OPTION_SWITCH, NULL, NULL, "add edges to make the graph decomposable", 0,
     0},
};

const chd_option_group chd_score_options = {"score", score_options, CHD_COUNT_OF(score_options)};
const chd_option_group chd_constraint_options = {"constraints", constraint_options,
                                                 CHD_COUNT_OF(constraint_options)};
const chd_option_group chd_factor_options = {"factors", factor_options,
                                             CHD_COUNT_OF(factor_options)};
const chd_option_group chd_search_options = {"search", search_options,
                                             CHD_COUNT_OF(search_options)};
const chd_option_group chd_stated_graph_options = {"graph", stated_graph_options,
                                                   CHD_COUNT_OF(stated_graph_options)};
