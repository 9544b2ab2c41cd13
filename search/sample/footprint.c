#include "search/sample/footprint.h"

#include <math.h>

#include "search/sample/sampler.h"

chd_footprint chd_sampling_footprint(const chd_sampling_plan *plan, int variables) {
    int chains = plan->chains ? plan->chains : CHD_DEFAULT_SAMPLING_CHAINS;
    int workers = (int)fmax(fmin(plan->threads, chains), 1);
    double p = variables, graph = fmin(p * CHD_EDGE_BYTES, p * p * sizeof(chd_edge) / 2) + 64;
    double replica = chd_chain_bytes(variables) + p * p / 8 + 160 * p;
    double levels = chd_max_levels(chd_expected_sampling_steps(plan, true), variables, chains);
    double pairs = fmin(p * p / 2, fmax(1 << 19, 64 * p));
    double tally = pairs * (sizeof(chd_pair_tally) + 8),
           sample_store = (fmax(plan->top, 100) + 2.0 * plan->draws / chains) * graph;
    double mode_tables = levels < 2 ? 0 : 2 * CHD_MODE_TABLES * fmin((1 << 14) * graph, 1 << 24);
    chd_plan mode_search = {.strategy = "anneal", .chains = 1};
    return (chd_footprint){chains * (fmax(levels, 1) * replica + tally + sample_store) +
                               mode_tables +
                               workers * chd_search_footprint(&mode_search, variables).bytes,
                           2 * workers};
}
