/* The driver: it runs a strategy in rounds, within a budget, on a crew of threads. */
#include "search/search.h"

#include <math.h>
#include <stdlib.h>

#include "search/budget.h"
#include "search/climb.h"
#include "search/partners.h"
#include "search/top.h"

enum {
    CACHE_BYTES = 128 << 20, /* shared out among the threads */
    LEAST_CACHE_BYTES = 8 << 20
};

typedef struct driver {
    const chd_strategy *strategy;
    void *state;
    chd_space space;
    chd_run run;
    chd_watch watch;
    chd_budget budget;
    chd_crew *crew;
    int workers;
    chd_cache *caches; /* one per worker */
    chd_turn *turns;   /* one per chain */
    chd_outcome *outcome;
} driver;

static int count_chains(const driver *search) {
    const chd_plan *plan = search->run.plan;
    if (!search->strategy->chains) {
        return plan->start_count > 1 && !search->strategy->traits.most_variables
                   ? (int)plan->start_count
                   : 1;
    }
    return plan->chains ? plan->chains
                        : search->strategy->chains(&search->space, search->run.expected_steps);
}

static chd_status make_workers(driver *search) {
    int threads = search->run.plan->threads, chains = search->run.chain_count;
    search->workers = threads < 1 ? 1 : threads < chains ? threads : chains;
    search->caches = calloc((size_t)search->workers, sizeof *search->caches);
    chd_status status =
        search->caches ? chd_crew_new(search->workers, &search->crew) : CHD_ERROR_MEMORY;
    size_t bytes = CACHE_BYTES / (size_t)search->workers;
    for (int i = 0; i < search->workers && !status; i++) {
        status =
            chd_space_cache(&search->space, bytes > LEAST_CACHE_BYTES ? bytes : LEAST_CACHE_BYTES,
                            &search->caches[i]);
    }
    return status;
}

static chd_status make_chains(driver *search) {
    chd_run *run = &search->run;
    run->chains = calloc((size_t)run->chain_count, sizeof *run->chains);
    search->turns = calloc((size_t)run->chain_count, sizeof *search->turns);
    chd_status status = run->chains && search->turns ? CHD_OK : CHD_ERROR_MEMORY;
    for (int i = 0; i < run->chain_count && !status; i++) {
        chd_chain *chain = &run->chains[i];
        status =
            chd_chain_init(chain, &search->space, chd_random_stream(run->plan->seed, (uint64_t)i));
        if (!status) {
            chain->cache = &search->caches[0];
            chd_chain_assign(chain, chd_start_of(run, i));
            status = chain->status;
        }
    }
    return status;
}

static chd_status prepare(driver *search, const chd_plan *plan) {
    chd_status status = chd_space_init(&search->space, &plan->problem);
    if (status) {
        return status;
    }
    bool is_random = search->strategy->chains != NULL;
    search->budget = chd_budget_of(plan, is_random);
    search->run = (chd_run){.plan = plan,
                            .space = &search->space,
                            .expected_steps = search->budget.expected_steps,
                            .may_end_early = !plan->steps && !plan->seconds};
    search->run.chain_count = count_chains(search);
    status = make_workers(search);
    status = status ? status : make_chains(search);
    status = status ? status : search->strategy->make(&search->run, &search->state);
    if (!status && is_random) {
        search->watch.stage = "screening pairs";
        status = chd_find_partners(&search->space, search->crew, search->caches, search->workers,
                                   &search->watch);
        search->watch.stage = "searching";
        search->run.finished |= search->space.variables < 2;
    }
    return status;
}

/* The chain with the best record, with ties going to the first. */
static chd_chain *leader(const chd_run *run) {
    chd_chain *best = run->chains;
    for (chd_chain *chain = best + 1; chain < run->chains + run->chain_count; chain++) {
        best = chain->best.score > best->best.score + CHD_NEGLIGIBLE ? chain : best;
    }
    return best;
}

static chd_status extend_trace(driver *search, bool always) {
    chd_outcome *outcome = search->outcome;
    double score = search->watch.best_score = leader(&search->run)->best.score;
    size_t count = outcome->trace_count;
    if (!always && score <= outcome->trace[count - 1].score) {
        return CHD_OK;
    }
    if ((count & (count - 1)) == 0) { /* room doubles at each power of two */
        chd_trace_point *trace = realloc(outcome->trace, (2 * count + 1) * sizeof *trace);
        if (!trace) {
            return CHD_ERROR_MEMORY;
        }
        outcome->trace = trace;
    }
    outcome->trace[outcome->trace_count++] =
        (chd_trace_point){chd_watch_seconds(&search->watch), search->budget.used, score};
    return CHD_OK;
}

static void take_turn(void *job, int index, int worker) {
    driver *search = job;
    chd_chain *chain = &search->run.chains[index];
    chd_turn turn = search->turns[index]; /* a copy, off the cache lines of other threads' turns */
    turn.worker = worker;
    chain->cache = &search->caches[worker];
    search->strategy->advance(search->state, index, &turn);
    chd_chain_rescore(chain);
    search->turns[index] = turn;
}

static void keep_watch(void *job) {
    chd_watch_allows(&((driver *)job)->watch, 0);
}

static chd_status run_round(driver *search) {
    chd_run *run = &search->run;
    chd_budget_deal(&search->budget, &search->watch, search->turns, run->chain_count);
    chd_crew_run(search->crew, take_turn, keep_watch, search, run->chain_count);
    for (int i = 0; i < run->chain_count; i++) {
        search->budget.used += search->turns[i].used;
        run->chains[i].cache = &search->caches[0];
    }
    search->watch.done = search->strategy->chains ? search->turns[0].to : NAN;
    if (search->strategy->exchange) {
        search->strategy->exchange(search->state, search->turns[0].to);
    }
    for (int i = 0; i < run->chain_count; i++) {
        if (run->chains[i].status) {
            return run->chains[i].status;
        }
    }
    return extend_trace(search, false);
}

static chd_status run_rounds(driver *search) {
    chd_status status = extend_trace(search, true);
    chd_ending *ending = &search->outcome->ending;
    while (!status && !search->run.finished) {
        if (!chd_watch_allows(&search->watch, 0)) {
            *ending = search->watch.cancelled ? CHD_ENDED_CANCELLED : CHD_ENDED_SECONDS;
            break;
        }
        if (search->budget.used >= search->budget.steps) {
            *ending = CHD_ENDED_STEPS;
            break;
        }
        status = run_round(search);
    }
    return status;
}

/* A random search can miss a rare flip, so its best graph is climbed to a true local optimum. Under
 * a time limit this gets a little more. */
static chd_status polish(driver *search) {
    chd_chain *chain = leader(&search->run);
    chd_chain_assign(chain, chd_chain_best(chain));
    chd_climb climb;
    chd_status status = chd_climb_init(&climb, chain, CHD_CLIMB_BOTH_WAYS);
    if (!status) {
        chd_climb_advance(&climb, &(chd_turn){.steps = UINT64_MAX, .watch = &search->watch});
    }
    chd_climb_clear(&climb);
    return status ? status : chain->status;
}

static chd_status conclude(driver *search) {
    chd_run *run = &search->run;
    chd_outcome *outcome = search->outcome;
    search->watch.limit *= 1.05;
    chd_status status = search->strategy->chains ? polish(search) : CHD_OK;
    status = status ? status : extend_trace(search, true);
    outcome->strategy = search->strategy->traits.name;
    outcome->proven = run->proven;
    outcome->steps = search->budget.used;
    outcome->seconds = chd_watch_seconds(&search->watch);
    outcome->chains = run->chain_count;
    for (int i = 0; i < run->chain_count; i++) {
        outcome->chains_at_best += run->chains[i].best.score >= search->watch.best_score - 1e-4;
    }
    return status ? status : chd_collect_graphs(run, leader(run), &search->watch, outcome);
}

static void dismiss(driver *search) {
    search->strategy->free(search->state);
    chd_crew_free(search->crew);
    for (int i = 0; search->run.chains && i < search->run.chain_count; i++) {
        chd_chain_clear(&search->run.chains[i]);
    }
    for (int i = 0; search->caches && i < search->workers; i++) {
        chd_cache_clear(&search->caches[i]);
    }
    free(search->run.chains);
    free(search->turns);
    free(search->caches);
    chd_space_clear(&search->space);
}

chd_status chd_search(const chd_plan *plan, chd_outcome *outcome) {
    *outcome = (chd_outcome){.log_total = NAN};
    driver search = {.strategy = chd_choose_strategy(plan), .outcome = outcome};
    if (!search.strategy) {
        return CHD_ERROR_OPTION;
    }
    chd_watch_start(&search.watch, plan->seconds, plan->progress, plan->user);
    chd_status status = prepare(&search, plan);
    status = status ? status : run_rounds(&search);
    status = status ? status : conclude(&search);
    dismiss(&search);
    if (status) {
        chd_outcome_clear(outcome);
    }
    return status;
}

void chd_outcome_clear(chd_outcome *outcome) {
    for (size_t i = 0; i < outcome->graph_count; i++) {
        chd_edges_clear(&outcome->graphs[i].edges);
    }
    free(outcome->graphs);
    free(outcome->trace);
    *outcome = (chd_outcome){.log_total = NAN};
}
