/* What the sampler over all graphs aims at: the nodewise terms and the prior on graphs. */
#ifndef CHD_SEARCH_POSTERIOR_TARGET_H
#define CHD_SEARCH_POSTERIOR_TARGET_H

#include "scoring/nodewise/nodewise.h"
#include "search/search.h"

typedef struct chd_target_settings {
    chd_nodewise_form form;
    bool learns_prior; /* otherwise edges are independent, with the scorer's prior */
} chd_target_settings;

/* Borrows the problem and owns its table. Threads share it. */
typedef struct chd_target {
    const chd_problem *problem;
    chd_target_settings settings;
    int variables;
    double weight;     /* of the sum of the nodewise terms */
    double free_pairs; /* neither required nor forbidden */
    double *by_degree; /* what a vertex adds to the log prior */
} chd_target;

/* Clearing is safe after a failure, and on all zeros. */
chd_status chd_target_init(chd_target *target, const chd_problem *problem,
                           chd_target_settings settings);
void chd_target_clear(chd_target *target);

/* The rest of the log prior, which depends on the number of edges, and what one more adds to it. */
double chd_size_prior(const chd_target *target, size_t edges);
double chd_size_prior_step(const chd_target *target, size_t edges);

static inline bool chd_target_is_free(const chd_target *target, int u, int v) {
    const chd_problem *problem = target->problem;
    return (!problem->required.count || chd_edges_find(&problem->required, u, v) < 0) &&
           (!problem->forbidden.count || chd_edges_find(&problem->forbidden, u, v) < 0);
}

#endif
