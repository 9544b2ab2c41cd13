#include "search/sample/mode_search.h"

#include <math.h>

/* The longest search, in steps for each variable. Long searches tend to end on the same few peaks
 * and short ones on poor peaks, so lengths differ. */
static const double max_effort = 8000;

typedef struct errand {
    chd_sampler *sampler;
    double part;
} errand;

typedef struct lookout {
    chd_timer *timer;
    int worker;
} lookout;

static bool may_search(void *user, const char *stage, double done, double best_score) {
    (void)stage, (void)done, (void)best_score;
    const lookout *out = user;
    return chd_timer_allows(out->timer, out->worker);
}

/* With no steps or no time left, the outcome has no graph. The caller clears it. */
static chd_status search(const errand *job, int chain, int worker, int halvings,
                         chd_outcome *outcome) {
    chd_sampler *sampler = job->sampler;
    const chd_problem *problem = &sampler->plan->problem;
    double share = job->part / sampler->chains;
    double steps = fmin(max_effort * sampler->space.variables, share * sampler->expected_steps);
    chd_plan plan = {.problem = *problem,
                     .strategy = "anneal",
                     .starts = &problem->required,
                     .start_count = 1,
                     .seed = chd_random_bits(&sampler->stacks[chain].random),
                     .chains = 1,
                     .threads = 1,
                     .steps = (uint64_t)steps >> halvings,
                     .seconds = share * sampler->plan->seconds,
                     .top = 1,
                     .progress = may_search,
                     .user = &(lookout){&sampler->driver.timer, worker}};
    plan.problem.cache_bytes /= sampler->driver.workers;
    *outcome = (chd_outcome){0};
    bool searches = plan.steps > 0 && chd_timer_allows(&sampler->driver.timer, worker);
    chd_status status = searches ? chd_search(&plan, outcome) : CHD_OK;
    outcome->steps = outcome->steps < plan.steps ? outcome->steps : plan.steps;
    sampler->stacks[chain].steps += outcome->steps;
    return status == CHD_ERROR_CANCELLED ? CHD_OK : status;
}

static void find_start(void *job, int chain, int worker) {
    chd_sampler *sampler = ((errand *)job)->sampler;
    const chd_snapshot *inherited = chd_inherited(sampler->plan);
    chd_outcome outcome = {0};
    chd_status status = inherited ? CHD_OK : search(job, chain, worker, 2 * (chain % 4), &outcome);
    const chd_edges *start = inherited             ? &inherited->graphs[chain]
                             : outcome.graph_count ? &outcome.graphs->edges
                                                   : &sampler->plan->problem.required;
    sampler->statuses[chain] =
        status ? status
               : chd_tempered_chain_push(&sampler->stacks[chain], &sampler->space,
                                         &sampler->caches[worker], start);
    chd_outcome_clear(&outcome);
}

chd_status chd_scout_starts(chd_sampler *sampler, double part) {
    chd_status status = chd_sampler_share(sampler, find_start, &(errand){sampler, part});
    status = status ? status
                    : chd_agree_on_round(&sampler->plan->hooks, &sampler->driver.timer,
                                         &sampler->driver.agreed);
    if (status || !sampler->driver.agreed.is_over || chd_inherited(sampler->plan)) {
        return status;
    }
    /* The starts are now all there is to report, and one that was never searched for says nothing.
     */
    chd_edges first = chd_replica_graph(&sampler->stacks->rungs->replica);
    for (int c = 1; c < sampler->chains && !status; c++) {
        if (sampler->stacks[c].steps == 0) {
            status = chd_replica_assign(&sampler->stacks[c].rungs->replica, &first);
        }
    }
    return status;
}

/* Walks about a peak for half as long as it took to find. */
static chd_status survey(chd_sampler *sampler, chd_tempered_chain *stack, int worker,
                         const chd_outcome *outcome) {
    chd_replica scout;
    chd_status status = chd_replica_init(&scout, &sampler->space, chd_random_bits(&stack->random));
    if (!status) {
        scout.chain->cache = &sampler->caches[worker];
        status = chd_replica_assign(&scout, &outcome->graphs->edges);
    }
    uint64_t stride = sampler->ladder.stride;
    for (uint64_t turns = outcome->steps / 2 / stride;
         turns > 0 && !status && chd_timer_allows(&sampler->driver.timer, worker); turns--) {
        status = chd_mode_table_note(stack->mode_table, &scout, &stack->finds);
        chd_metropolis(&scout, sampler->ladder.levels[0], stride);
        stack->steps += stride;
        status = status ? status : scout.chain->status;
    }
    chd_replica_clear(&scout);
    return status;
}

/* A peak that is too low for the atlas, or is in it already, needs no survey. */
static void find_peak(void *job, int chain, int worker) {
    chd_sampler *sampler = ((errand *)job)->sampler;
    chd_tempered_chain *stack = &sampler->stacks[chain];
    const chd_top_graphs *known = &stack->mode_table->set;
    chd_outcome outcome;
    chd_status status = search(job, chain, worker, 1 + (int)(stack->scoutings++ % 3), &outcome);
    const chd_scored_graph *peak = outcome.graphs;
    if (!status && outcome.graph_count && chd_top_graphs_admits(known, peak->score) &&
        !chd_top_graphs_find(known, &peak->edges, peak->score)) {
        status = survey(sampler, stack, worker, &outcome);
    }
    sampler->statuses[chain] = status;
    chd_outcome_clear(&outcome);
}

chd_status chd_scout_peaks(chd_sampler *sampler, double part) {
    return chd_sampler_share(sampler, find_peak, &(errand){sampler, part});
}
