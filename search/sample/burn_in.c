/* Burn-in, in three stages. Short searches give the starts. Then each chain's top walker runs
 * alone, and levels are added until the chains agree at the top: that is the heat at which they
 * cross what parts them. Last, all the walkers run while the ladder is tuned. */
#include <math.h>
#include <string.h>

#include "search/sample/estimates.h"
#include "search/sample/sampler.h"

/* In steps of one chain for each variable. */
static const double search_effort = 4000;
static const double probe_effort = 3000;
static const double level_effort = 2e4; /* in the whole budget, for each level that it can bear */

/* The part of the budget by which each stage ends. */
static const double search_end = 0.04, heating_end = 0.14, tuning_end = 0.25;

/* A probe is short, so chains that mix well still differ by this much. */
static const double molten_disagreement = 0.25;

static const double most_walker_bytes = 1 << 28;

enum {
    TUNING_ROUNDS = 8
};

typedef struct lookout {
    chd_watch *watch;
    int worker;
} lookout;

static bool may_search(void *user, const char *stage, double done, double best_score) {
    (void)stage, (void)done, (void)best_score;
    const lookout *out = user;
    return chd_watch_allows(out->watch, out->worker);
}

/* Searches of one length tend to end in one valley, so the lengths differ. */
static void find_start(void *job, int chain, int worker) {
    chd_sampler *sampler = job;
    chd_stack *stack = &sampler->stacks[chain];
    const chd_problem *problem = &sampler->plan->problem;
    double steps = fmin(search_effort * sampler->space.variables,
                        search_end * sampler->expected_steps / sampler->chains);
    chd_plan plan = {.problem = *problem,
                     .strategy = "anneal",
                     .starts = &problem->required,
                     .start_count = 1,
                     .seed = chd_random_bits(&stack->random),
                     .chains = 1,
                     .threads = 1,
                     .steps = (uint64_t)steps >> 2 * (chain % 4),
                     .seconds = sampler->plan->seconds * search_end / sampler->chains,
                     .top = 1,
                     .progress = may_search,
                     .user = &(lookout){&sampler->watch, worker}};
    chd_outcome outcome = {0};
    bool searches = plan.steps > 0 && chd_watch_allows(&sampler->watch, worker);
    chd_status status = searches ? chd_search(&plan, &outcome) : CHD_OK;
    if (!status || status == CHD_ERROR_CANCELLED) {
        stack->steps = outcome.steps < plan.steps ? outcome.steps : plan.steps;
        status = chd_stack_push(stack, &sampler->space, &sampler->caches[worker],
                                outcome.graph_count ? &outcome.graphs->edges : &problem->required);
    }
    sampler->statuses[chain] = status;
    chd_outcome_clear(&outcome);
}

static void add_walker(void *job, int chain, int worker) {
    chd_sampler *sampler = job;
    chd_stack *stack = &sampler->stacks[chain];
    chd_edges edges = {0};
    chd_status status = chd_space_extract(
        &sampler->space, &stack->rungs[stack->count - 1].walker.chain->tree, &edges);
    sampler->statuses[chain] =
        status ? status : chd_stack_push(stack, &sampler->space, &sampler->caches[worker], &edges);
    chd_edges_clear(&edges);
}

/* Forgets what has been seen, and lets the levels from `lowest` up move. */
static void begin_stretch(chd_sampler *sampler, int lowest) {
    for (int c = 0; c < sampler->chains; c++) {
        chd_stack *stack = &sampler->stacks[c];
        memset(stack->readings, 0, sizeof stack->readings);
        stack->place = stack->lowest == lowest ? stack->place : 0;
        stack->lowest = lowest;
        stack->accepted = stack->round_trips = 0;
        chd_tally_clear(&sampler->tallies[c]);
    }
}

/* Makes that many steps, unless the part `end` of the budget is spent first. */
static chd_status run_until(chd_sampler *sampler, double steps, double end, chd_keeping keeping) {
    chd_status status = CHD_OK;
    for (double left = steps; left >= 1 && !status && chd_sampler_spent(sampler) < end;) {
        double round = fmin(left, chd_sampler_round(sampler));
        status = chd_sampler_run(sampler, (uint64_t)round, keeping);
        left -= round;
    }
    return status;
}

static void pool_readings(const chd_sampler *sampler, chd_readings *readings) {
    for (int k = 0; k < sampler->ladder.count; k++) {
        readings[k] = (chd_readings){0};
        for (int c = 0; c < sampler->chains; c++) {
            chd_readings_pool(&readings[k], &sampler->stacks[c].readings[k]);
        }
    }
}

static int most_levels(const chd_sampler *sampler) {
    const chd_walker *walker = &sampler->stacks->rungs->walker;
    double bytes = (double)walker->chain->tree.bytes +
                   8.0 * sampler->space.vertices * (double)walker->adjacent.row_words;
    double levels = fmin(sampler->expected_steps / level_effort / sampler->space.variables,
                         most_walker_bytes / bytes);
    return (int)fmin(levels / sampler->chains, CHD_MOST_LEVELS);
}

static chd_status heat(chd_sampler *sampler, double probe) {
    chd_ladder *ladder = &sampler->ladder;
    for (int most = most_levels(sampler);;) {
        int top = ladder->count - 1;
        begin_stretch(sampler, top);
        chd_status status = run_until(sampler, probe / 4, heating_end, CHD_KEEP_NOTHING);
        begin_stretch(sampler, top);
        status = status ? status : run_until(sampler, probe, heating_end, CHD_KEEP_TALLIES);
        if (status || ladder->count >= most || chd_sampler_spent(sampler) >= heating_end ||
            chd_diagnose(sampler->tallies, sampler->chains).disagreement < molten_disagreement) {
            return status;
        }
        chd_readings readings[CHD_MOST_LEVELS];
        pool_readings(sampler, readings);
        chd_ladder_extend(ladder, &readings[top]);
        status = chd_sampler_share(sampler, add_walker, sampler);
        if (status) {
            return status;
        }
    }
}

static chd_status tune(chd_sampler *sampler, double steps) {
    chd_status status = CHD_OK;
    for (int i = 0; i < TUNING_ROUNDS && !status; i++) {
        begin_stretch(sampler, 0);
        status = run_until(sampler, steps / TUNING_ROUNDS, tuning_end, CHD_KEEP_NOTHING);
        if (chd_sampler_spent(sampler) < tuning_end) {
            chd_readings readings[CHD_MOST_LEVELS];
            pool_readings(sampler, readings);
            chd_ladder_tune(&sampler->ladder, readings);
        }
    }
    begin_stretch(sampler, 0);
    return status;
}

/* A draw costs O(edges), so with as many steps between draws it adds O(1) to a step. Whole rounds
 * of the kinds of proposal fit in it. */
static uint64_t choose_stride(const chd_sampler *sampler) {
    uint64_t size = (uint64_t)sampler->space.variables + sampler->stacks->rungs->walker.edges.count;
    return (size / CHD_PROPOSAL_CYCLE + 1) * CHD_PROPOSAL_CYCLE;
}

chd_status chd_burn_in(chd_sampler *sampler) {
    sampler->watch.stage = "finding starts";
    sampler->watch.done = NAN;
    chd_status status = chd_sampler_share(sampler, find_start, sampler);
    if (status) {
        return status;
    }
    sampler->watch.stage = "sampling";
    sampler->stride = choose_stride(sampler);
    double probe = probe_effort * sampler->space.variables * sampler->chains;
    status = chd_sampler_run(sampler, 0, CHD_KEEP_NOTHING); /* to count the searches' steps */
    status = status ? status : heat(sampler, probe);
    return status ? status : tune(sampler, probe * sampler->ladder.count);
}
