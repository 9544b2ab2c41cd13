#include "search/footprint.h"

#include <math.h>

#include "search/sample/sampler.h"
#include "search/strategy.h"

/* For each variable. A graph is taken to have four edges a variable, or all that there can be. */
static const double edge_bytes = 4 * sizeof(chd_edge);
static const double partner_bytes = 200;
static const double screening_bytes = 340; /* for each thread */

double chd_chain_bytes(int variables) {
    double tree = sizeof(chd_clique) + 2 * sizeof(chd_end) + 32, journal = 16 * sizeof(chd_edge);
    return (variables + 16.0) * (tree + 2 * sizeof(chd_term) + journal + 4 * edge_bytes);
}

/* A miss on continuous data costs about as much as a fetch from main memory, so their cache pays
 * only while it fits the processor's own. Counting costs more with every row. */
double chd_wanted_cache_bytes(bool is_gaussian, double n, int threads) {
    const double min = 512 << 10, max_in_all = 128 << 20;
    return fmax(is_gaussian ? 0 : fmin(512 * n, max_in_all / threads), min);
}

static int workers_for(int threads, int chains) {
    return (int)fmax(fmin(threads, chains), 1);
}

chd_footprint chd_search_footprint(const chd_plan *plan, int variables) {
    const chd_strategy *strategy = chd_strategy_named(plan->strategy);
    chd_budget budget = chd_budget_new(chd_search_steps(plan, strategy, variables), plan->seconds);
    int chains = plan->chains                 ? plan->chains
                 : strategy->traits.is_random ? chd_default_chains(budget.expected_steps, variables)
                                              : 1;
    int workers = workers_for(plan->threads, chains);
    double own = strategy->bytes ? strategy->bytes(plan, variables, chains) : 0;
    double queue = 16 * fmin(0.5 * variables * variables, 64.0 * variables + (1 << 18));
    return (chd_footprint){
        chains * chd_chain_bytes(variables) + own + queue +
            variables * (partner_bytes + workers * screening_bytes + 2 * plan->top * edge_bytes),
        workers};
}

chd_footprint chd_sampling_footprint(const chd_sampling_plan *plan, int variables) {
    int chains = plan->chains ? plan->chains : CHD_DEFAULT_SAMPLING_CHAINS;
    int workers = workers_for(plan->threads, chains);
    double p = variables, graph = fmin(p * edge_bytes, p * p * sizeof(chd_edge) / 2) + 64;
    double replica = chd_chain_bytes(variables) + p * p / 8 + 160 * p;
    double levels = chd_max_levels(chd_expected_sampling_steps(plan, true), variables, chains);
    double pairs = fmin(p * p / 2, fmax(1 << 19, 64 * p));
    double tally = pairs * (sizeof(chd_pair_tally) + 8),
           sample_store = (fmax(plan->top, 100) + 2.0 * plan->draws / chains) * graph;
    double atlases = levels < 2 ? 0 : 2 * CHD_TEAMS * fmin((1 << 14) * graph, 1 << 24);
    chd_plan scout = {.strategy = "anneal", .chains = 1};
    return (chd_footprint){chains * (fmax(levels, 1) * replica + tally + sample_store) + atlases +
                               workers * chd_search_footprint(&scout, variables).bytes,
                           2 * workers};
}
