#include "search/sample/mode_search.h"

#include <math.h>

/* The longest search, in steps for each variable. Long searches tend to end on the same few modes
 * and short ones on poor modes, so lengths differ. From experiment: more effort finds higher modes,
 * and fewer. */
static const double max_effort = 8000;

typedef struct mode_search {
    chd_sampler *sampler;
    double part;
} mode_search;

typedef struct outer_timer {
    chd_timer *timer;
    int worker;
} outer_timer;

static bool may_search(void *user, const char *stage, double done, double best_score) {
    (void)stage, (void)done, (void)best_score;
    const outer_timer *out = user;
    return chd_timer_allows(out->timer, out->worker);
}

/* With no steps or no time left, the outcome has no graph. The caller clears it. */
static chd_status search(const mode_search *job, int chain, int worker, int halvings,
                         chd_outcome *outcome) {
    chd_sampler *sampler = job->sampler;
    const chd_problem *problem = &sampler->plan->problem;
    double fraction = job->part / sampler->chains;
    double steps = fmin(max_effort * sampler->space.variables, fraction * sampler->expected_steps);
    chd_plan plan = {.problem = *problem,
                     .strategy = "anneal",
                     .starts = &problem->required,
                     .start_count = 1,
                     .seed = chd_random_bits(&sampler->tempered[chain].random),
                     .chains = 1,
                     .threads = 1,
                     .steps = (uint64_t)steps >> halvings,
                     .seconds = fraction * sampler->plan->seconds,
                     .top = 1,
                     .progress = may_search,
                     .user = &(outer_timer){&sampler->driver.timer, worker}};
    plan.problem.cache_bytes /= sampler->driver.workers;
    *outcome = (chd_outcome){0};
    bool searches = plan.steps > 0 && chd_timer_allows(&sampler->driver.timer, worker);
    chd_status status = searches ? chd_search(&plan, outcome) : CHD_OK;
    outcome->steps = outcome->steps < plan.steps ? outcome->steps : plan.steps;
    sampler->tempered[chain].steps += outcome->steps;
    return status == CHD_ERROR_CANCELLED ? CHD_OK : status;
}

static void find_start(void *job, int chain, int worker) {
    chd_sampler *sampler = ((mode_search *)job)->sampler;
    const chd_snapshot *inherited = chd_inherited(sampler->plan);
    chd_outcome outcome = {0};
    chd_status status = inherited ? CHD_OK : search(job, chain, worker, 2 * (chain % 4), &outcome);
    const chd_edges *start = inherited             ? &inherited->graphs[chain]
                             : outcome.graph_count ? &outcome.graphs->edges
                                                   : &sampler->plan->problem.required;
    sampler->statuses[chain] =
        status ? status
               : chd_tempered_chain_push(&sampler->tempered[chain], &sampler->space,
                                         &sampler->caches[worker], start);
    chd_outcome_clear(&outcome);
}

chd_status chd_sampler_find_starts(chd_sampler *sampler, double part) {
    chd_status status = chd_sampler_for_chains(sampler, find_start, &(mode_search){sampler, part});
    status = status ? status
                    : chd_agree_on_round(&sampler->plan->hooks, &sampler->driver.timer,
                                         &sampler->driver.agreed);
    if (status || !sampler->driver.agreed.is_over || chd_inherited(sampler->plan)) {
        return status;
    }
    /* The starts are now all there is to report, and one that was never searched for says nothing.
     */
    chd_edges first = chd_replica_graph(&sampler->tempered->rungs->replica);
    for (int c = 1; c < sampler->chains && !status; c++) {
        if (sampler->tempered[c].steps == 0) {
            status = chd_replica_assign(&sampler->tempered[c].rungs->replica, &first);
        }
    }
    return status;
}

/* Walks about a mode for half as long as it took to find. */
static chd_status survey(chd_sampler *sampler, chd_tempered_chain *tempered, int worker,
                         const chd_outcome *outcome) {
    chd_replica explorer;
    chd_status status =
        chd_replica_init(&explorer, &sampler->space, chd_random_bits(&tempered->random));
    if (!status) {
        explorer.chain->cache = &sampler->caches[worker];
        status = chd_replica_assign(&explorer, &outcome->graphs->edges);
    }
    uint64_t stride = sampler->ladder.stride;
    for (uint64_t turns = outcome->steps / 2 / stride;
         turns > 0 && !status && chd_timer_allows(&sampler->driver.timer, worker); turns--) {
        status = chd_mode_table_note(tempered->mode_table, &explorer, &tempered->finds);
        chd_metropolis(&explorer, sampler->ladder.levels[0], stride);
        tempered->steps += stride;
        status = status ? status : explorer.chain->status;
    }
    chd_replica_clear(&explorer);
    return status;
}

/* A mode that is too low for the mode table, or is in it already, needs no survey. */
static void find_mode(void *job, int chain, int worker) {
    chd_sampler *sampler = ((mode_search *)job)->sampler;
    chd_tempered_chain *tempered = &sampler->tempered[chain];
    const chd_top_graphs *known = &tempered->mode_table->set;
    chd_outcome outcome;
    chd_status status =
        search(job, chain, worker, 1 + (int)(tempered->mode_searches++ % 3), &outcome);
    const chd_scored_graph *peak = outcome.graphs;
    if (!status && outcome.graph_count && chd_top_graphs_admits(known, peak->score) &&
        !chd_top_graphs_find(known, &peak->edges, peak->score)) {
        status = survey(sampler, tempered, worker, &outcome);
    }
    sampler->statuses[chain] = status;
    chd_outcome_clear(&outcome);
}

chd_status chd_sampler_find_modes(chd_sampler *sampler, double part) {
    return chd_sampler_for_chains(sampler, find_mode, &(mode_search){sampler, part});
}
