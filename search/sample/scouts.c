#include "search/sample/scouts.h"

#include <math.h>

/* The longest search, in steps for each variable. Long searches tend to end on the same few peaks
 * and short ones on poor peaks, so lengths differ. */
static const double most_effort = 8000;

typedef struct errand {
    chd_sampler *sampler;
    double part;
} errand;

typedef struct lookout {
    chd_watch *watch;
    int worker;
} lookout;

static bool may_search(void *user, const char *stage, double done, double best_score) {
    (void)stage, (void)done, (void)best_score;
    const lookout *out = user;
    return chd_watch_allows(out->watch, out->worker);
}

/* With no steps or no time left, the outcome has no graph. The caller clears it. */
static chd_status search(const errand *job, int chain, int worker, int halvings,
                         chd_outcome *outcome) {
    chd_sampler *sampler = job->sampler;
    const chd_problem *problem = &sampler->plan->problem;
    double share = job->part / sampler->chains;
    double steps = fmin(most_effort * sampler->space.variables, share * sampler->expected_steps);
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
                     .user = &(lookout){&sampler->watch, worker}};
    plan.problem.cache_bytes /= sampler->workers;
    *outcome = (chd_outcome){0};
    bool searches = plan.steps > 0 && chd_watch_allows(&sampler->watch, worker);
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
    sampler->statuses[chain] = status ? status
                                      : chd_stack_push(&sampler->stacks[chain], &sampler->space,
                                                       &sampler->caches[worker], start);
    chd_outcome_clear(&outcome);
}

chd_status chd_scout_starts(chd_sampler *sampler, double part) {
    chd_status status = chd_sampler_share(sampler, find_start, &(errand){sampler, part});
    status =
        status ? status : chd_call_roll(&sampler->plan->escort, &sampler->watch, &sampler->roll);
    if (status || !sampler->roll.is_over || chd_inherited(sampler->plan)) {
        return status;
    }
    /* The starts are now all there is to report, and one that was never searched for says nothing.
     */
    chd_edges first = chd_walker_graph(&sampler->stacks->rungs->walker);
    for (int c = 1; c < sampler->chains && !status; c++) {
        if (sampler->stacks[c].steps == 0) {
            status = chd_walker_assign(&sampler->stacks[c].rungs->walker, &first);
        }
    }
    return status;
}

/* Walks about a peak for half as long as it took to find. */
static chd_status survey(chd_sampler *sampler, chd_stack *stack, int worker,
                         const chd_outcome *outcome) {
    chd_walker scout;
    chd_status status = chd_walker_init(&scout, &sampler->space, chd_random_bits(&stack->random));
    if (!status) {
        scout.chain->cache = &sampler->caches[worker];
        status = chd_walker_assign(&scout, &outcome->graphs->edges);
    }
    uint64_t stride = sampler->ladder.stride;
    for (uint64_t turns = outcome->steps / 2 / stride;
         turns > 0 && !status && chd_watch_allows(&sampler->watch, worker); turns--) {
        status = chd_atlas_note(stack->atlas, &scout, &stack->finds);
        chd_metropolis(&scout, sampler->ladder.levels[0], stride);
        stack->steps += stride;
        status = status ? status : scout.chain->status;
    }
    chd_walker_clear(&scout);
    return status;
}

/* A peak that is too low for the atlas, or is in it already, needs no survey. */
static void find_peak(void *job, int chain, int worker) {
    chd_sampler *sampler = ((errand *)job)->sampler;
    chd_stack *stack = &sampler->stacks[chain];
    const chd_shortlist *known = &stack->atlas->set;
    chd_outcome outcome;
    chd_status status = search(job, chain, worker, 1 + (int)(stack->scoutings++ % 3), &outcome);
    const chd_scored_graph *peak = outcome.graphs;
    if (!status && outcome.graph_count && chd_shortlist_admits(known, peak->score) &&
        !chd_shortlist_find(known, &peak->edges, peak->score)) {
        status = survey(sampler, stack, worker, &outcome);
    }
    sampler->statuses[chain] = status;
    chd_outcome_clear(&outcome);
}

chd_status chd_scout_peaks(chd_sampler *sampler, double part) {
    return chd_sampler_share(sampler, find_peak, &(errand){sampler, part});
}
