/* The distribution over allowed graphs that is proportional to exp(score), as the engine sees it:
 * a plan goes in, and a description comes out. */
#ifndef CHD_SEARCH_SAMPLE_SAMPLE_H
#define CHD_SEARCH_SAMPLE_SAMPLE_H

#include "search/exact/enumeration.h"

/* Everything is borrowed. A count of zero, for the chains or a budget, leaves the choice open. */
typedef struct chd_sampling_plan {
    chd_problem problem; /* for chains, its required edges must be an allowed graph by themselves */
    uint64_t seed;
    int chains, threads;
    uint64_t steps; /* with neither budget, chains run until they agree or reach a cap */
    double seconds;
    int top;   /* how many of the most probable graphs to return */
    int draws; /* how many random graphs to return */
    chd_progress_callback *progress;
    void *user;
    chd_hooks hooks;
} chd_sampling_plan;

/* Pairs less probable than this are left out. */
#define CHD_MIN_PROBABILITY 0.001

typedef struct chd_pair_estimate {
    chd_edge pair;
    double probability;
    double error; /* its Monte Carlo standard error; NaN if there were too few draws to tell */
} chd_pair_estimate;

typedef struct chd_draw {
    chd_edges edges; /* sorted */
    double score;
    int chain;
} chd_draw;

typedef struct chd_trace_mark {
    int chain, edges;
    uint64_t steps; /* of that chain */
    double score;
} chd_trace_mark;

/* A figure that there were too few draws to find is NaN. */
typedef struct chd_diagnosis {
    double disagreement; /* the widest range of one pair's frequency over the chains' draws */
    chd_edge disputed;   /* that pair */
    double largest_error;
    double r_hat;        /* split; the largest over the score, the edge count and the pairs */
    double score_ess;    /* effective sample size */
    double min_edge_ess; /* over the pairs whose probability is from 0.05 to 0.95 */
    bool agree;
} chd_diagnosis;

/* Owns its arrays. */
typedef struct chd_distribution {
    chd_pair_estimate *pairs; /* sorted by (u, v) */
    size_t pair_count;
    double *sizes; /* the probability of each number of edges from 0 */
    size_t size_count;
    chd_scored_graph *graphs; /* the best of all, or of those drawn, best first */
    double *probabilities;    /* of each of those */
    size_t graph_count;
    bool probabilities_are_bounds; /* the graphs were drawn too seldom for more than upper bounds */
    chd_draw *draws;
    size_t draw_count;

    bool is_exact;
    uint64_t graphs_seen; /* all those allowed, or the draws behind the estimates */
    double seconds;

    /* The rest is for chains alone. */
    int chains, levels;
    double hottest; /* temperature */
    uint64_t steps, burn_in, accepted, round_trips;
    chd_ending ending;
    chd_diagnosis diagnosis;
    chd_trace_mark *trace; /* by chain, then in order */
    size_t trace_count;
} chd_distribution;

/* Whether it comes from chains that are not known to agree. */
static inline bool chd_is_in_doubt(const chd_distribution *distribution) {
    return !distribution->is_exact && !distribution->diagnosis.agree;
}

/* By enumeration, which ignores the chains and the budget. It returns CHD_ERROR_LIMIT for too many
 * variables, and CHD_ERROR_GRAPH if no graph is allowed. */
chd_status chd_sample_exactly(const chd_sampling_plan *plan, chd_distribution *distribution);

/* The same for any set of graphs on so few variables, which `enumerate` visits in a fixed order. */
typedef chd_status chd_graph_enumerator(void *graphs, chd_graph_visitor *visit, void *user);
chd_status chd_sum_over_graphs(const chd_sampling_plan *plan, chd_graph_enumerator *enumerate,
                               void *graphs, chd_distribution *distribution);

/* By Markov chains. However soon they are stopped, there is a draw from each. */
chd_status chd_sample_by_chains(const chd_sampling_plan *plan, chd_distribution *distribution);

/* The caller clears a distribution, also on failure. */
void chd_distribution_clear(chd_distribution *distribution);

#endif
