/* The search for the best graph, as the engine sees it: a plan goes in, an outcome comes out.
 * The strategies, and the code that runs them, are in strategies/. */
#ifndef CHD_SEARCH_SEARCH_H
#define CHD_SEARCH_SEARCH_H

#include "graph/edges.h"
#include "scoring/scorer.h"
#include "search/driver.h"

enum {
    CHD_SEARCH_MAX_CLIQUE = 63 /* the most variables that a search puts in one clique */
};

/* The partners of a complete screening (see partners.h). Whoever holds it frees the array. */
typedef struct chd_screened {
    uint16_t *partners; /* NULL until there has been one */
} chd_screened;

/* Which graphs are allowed, and how good each is. Everything is borrowed. For mixed data only
 * graphs admissible under the conditional-Gaussian model are allowed. */
typedef struct chd_problem {
    const chd_scorer *scorer;
    int max_clique;                /* 1 … CHD_SEARCH_MAX_CLIQUE */
    chd_edges required, forbidden; /* sorted */
    double cache_bytes;     /* the most for the caches of all threads together; 0 for no bound */
    chd_screened *screened; /* NULL, or where one search leaves its partners for the next */
} chd_problem;

/* One of a strategy's own settings. */
typedef struct chd_setting {
    const char *name, *help;
    const char *fallback; /* NULL if the strategy works it out */
    double default_value; /* the same as a number, or NaN */
    bool is_whole;
    double min, max;
} chd_setting;

typedef struct chd_setting_value {
    const char *name;
    double value;
} chd_setting_value;

/* Everything is borrowed. A count of zero leaves the choice to the search. */
typedef struct chd_plan {
    chd_problem problem;
    const char *strategy;
    const chd_setting_value *settings; /* each named by the strategy, and within its range */
    size_t setting_count;
    const chd_edges *starts; /* allowed graphs, dealt to the chains in turn; none: no edges */
    size_t start_count;
    bool keep_start; /* the starts are good already: refine them, do not melt them */
    uint64_t seed;
    int chains, threads;
    uint64_t steps; /* with neither budget, counted work that suits the problem */
    double seconds;
    int top; /* how many distinct graphs to return; at least one is */
    chd_progress_callback *progress;
    void *user;
    chd_hooks hooks; /* from a snapshot with no inner state, its graphs should be the starts */
} chd_plan;

typedef struct chd_scored_graph {
    chd_edges edges; /* sorted */
    double score;
} chd_scored_graph;

typedef struct chd_trace_point {
    double seconds;
    uint64_t steps;
    double score; /* the best so far */
} chd_trace_point;

/* Owns its arrays. */
typedef struct chd_outcome {
    chd_scored_graph *graphs; /* best first */
    size_t graph_count;
    double log_total; /* log Σ exp(score) over all allowed graphs if known, otherwise NaN */
    chd_trace_point *trace;
    size_t trace_count;
    const char *strategy; /* the one that ran, which is never "auto" */
    bool proven;          /* no allowed graph scores higher than the first */
    int chains;           /* independent of each other */
    int chains_at_best;
    uint64_t steps;
    double seconds;
    chd_ending ending;
} chd_outcome;

/* Returns CHD_ERROR_LIMIT, at once, for a problem too large for the strategy. */
chd_status chd_search(const chd_plan *plan, chd_outcome *outcome);
void chd_outcome_clear(chd_outcome *outcome);

/* About how much memory a run will take, found before it starts. The plan needs no scorer, and the
 * figure leaves out the caches of scores and the evaluators. */
typedef struct chd_footprint {
    double bytes;
    int evaluators; /* that are in use at once, each with a cache */
} chd_footprint;

chd_footprint chd_search_footprint(const chd_plan *plan, int variables);

/* What a cache would grow to, were there no bound on it. */
double chd_wanted_cache_bytes(bool is_gaussian, double n, int threads);

/* What users are told of a strategy. */
typedef struct chd_strategy_traits {
    const char *name, *help;
    const chd_setting *settings;
    size_t setting_count;
    bool is_random;    /* it runs as many chains as it is told to, until its budget ends */
    int max_variables; /* 0 if there is no limit */
} chd_strategy_traits;

/* NULL past the last strategy. */
const chd_strategy_traits *chd_strategy_at(size_t index);

#endif
