/* The driver: it runs a strategy in rounds, within a budget, on a crew of threads. */
#include "search/search.h"

#include <math.h>
#include <stdlib.h>

#include "search/climb.h"
#include "search/driver.h"
#include "search/partners.h"
#include "search/top.h"

static int count_chains(const chd_driver *search) {
    const chd_plan *plan = search->run.plan;
    int chains = search->strategy->traits.is_random
                     ? chd_budget_chains(&search->budget, search->space.variables)
                     : 1;
    return plan->chains ? plan->chains : (int)fmax(chains, (double)plan->start_count);
}

static chd_status make_workers(chd_driver *search) {
    int threads = search->run.plan->threads, chains = search->run.chain_count;
    search->workers = threads < 1 ? 1 : threads < chains ? threads : chains;
    search->caches = calloc((size_t)search->workers, sizeof *search->caches);
    chd_status status =
        search->caches ? chd_thread_pool_new(search->workers, &search->pool) : CHD_ERROR_MEMORY;
    for (int i = 0; i < search->workers && !status; i++) {
        status = chd_space_cache(&search->space, search->workers, &search->caches[i]);
    }
    return status;
}

static chd_status first_failure(const chd_run *run) {
    chd_status status = CHD_OK;
    for (int i = 0; i < run->chain_count && !status; i++) {
        status = run->chains[i].status;
    }
    return status;
}

static chd_status make_chains(chd_driver *search) {
    static const chd_edges no_edges = {0};
    chd_run *run = &search->run;
    const chd_plan *plan = run->plan;
    size_t count = (size_t)run->chain_count;
    run->chains = chd_chains_new(&search->space, run->chain_count, plan->seed);
    run->attempts = calloc(count, sizeof *run->attempts);
    search->turns = calloc(count, sizeof *search->turns);
    if (!run->chains || !run->attempts || !search->turns) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t i = 0; i < count; i++) {
        run->chains[i].cache = &search->caches[0];
        chd_chain_assign(&run->chains[i],
                         plan->start_count ? &plan->starts[i % plan->start_count] : &no_edges);
    }
    return first_failure(run);
}

static chd_status prepare(chd_driver *search, const chd_plan *plan) {
    chd_status status = chd_space_init(&search->space, &plan->problem);
    if (status) {
        return status;
    }
    bool is_random = search->strategy->traits.is_random;
    search->budget = chd_budget_of(plan, search->space.variables, is_random);
    search->run = (chd_run){.plan = plan,
                            .space = &search->space,
                            .done = NAN,
                            .may_end_early = !plan->steps && plan->seconds == 0};
    search->run.chain_count = count_chains(search);
    search->run.chain_steps = search->budget.expected_steps / search->run.chain_count;
    status = make_workers(search);
    status = status ? status : make_chains(search);
    status = status ? status : search->strategy->make(&search->run, &search->state);
    if (!status && (is_random || plan->top > 1)) {
        search->timer.stage = "screening pairs";
        status = chd_find_partners(&search->space, search->pool, search->caches, search->workers,
                                   &search->timer);
        search->timer.stage = "searching";
        search->run.finished = is_random && search->space.variables < 2;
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

/* The trace has a point for each better score, and one for the end. */
static chd_status extend_trace(chd_driver *search, double score) {
    chd_outcome *outcome = search->outcome;
    size_t count = outcome->trace_count;
    search->timer.best_score = score;
    if (count == search->trace_room) {
        chd_trace_point *trace = realloc(outcome->trace, (2 * count + 1) * sizeof *trace);
        if (!trace) {
            return CHD_ERROR_MEMORY;
        }
        outcome->trace = trace;
        search->trace_room = 2 * count + 1;
    }
    outcome->trace[outcome->trace_count++] =
        (chd_trace_point){chd_timer_seconds(&search->timer), search->budget.used, score};
    return CHD_OK;
}

static void take_turn(void *job, int index, int worker) {
    chd_driver *search = job;
    chd_chain *chain = &search->run.chains[index];
    if (!chd_ranks_owns(&search->hooks.ranks, index)) {
        return;
    }
    chd_turn turn = search->turns[index]; /* a copy, off the cache lines of other threads' turns */
    turn.worker = worker;
    chain->cache = &search->caches[worker];
    search->strategy->advance(search->state, index, &turn);
    chd_chain_rescore(chain);
    search->turns[index] = turn;
}

static void poll_timer(void *job) {
    chd_timer_allows(&((chd_driver *)job)->timer, 0);
}

static chd_status run_round(chd_driver *search, double now) {
    chd_run *run = &search->run;
    chd_budget_deal(&search->budget, &search->timer, now, search->turns, run->chain_count);
    chd_thread_pool_run(search->pool, take_turn, poll_timer, search, run->chain_count);
    chd_status status = chd_driver_share(search);
    if (status) {
        return status;
    }
    for (int i = 0; i < run->chain_count; i++) {
        search->budget.used += search->turns[i].used;
        run->chains[i].cache = &search->caches[0];
    }
    if (search->strategy->exchange) {
        search->strategy->exchange(search->state, search->budget.progress);
    }
    search->timer.done = search->strategy->traits.is_random ? search->budget.progress : run->done;
    status = first_failure(run);
    double best = leader(run)->best.score;
    return status || best <= search->timer.best_score ? status : extend_trace(search, best);
}

static chd_status run_rounds(chd_driver *search) {
    chd_status status = extend_trace(search, leader(&search->run)->best.score);
    status = status ? status : chd_driver_resume(search);
    while (!status) {
        chd_round_status agreed;
        status = chd_agree_on_round(&search->hooks, &search->timer, &agreed);
        bool is_last =
            search->run.finished || agreed.is_over || search->budget.used >= search->budget.steps;
        if (!status && (agreed.saves || (is_last && !agreed.is_cancelled))) {
            status = chd_driver_save(search);
        }
        if (status || is_last) {
            search->outcome->ending = search->run.finished ? CHD_ENDED_FINISHED
                                      : agreed.is_over     ? CHD_ENDED_SECONDS
                                                           : CHD_ENDED_STEPS;
            break;
        }
        status = run_round(search, agreed.seconds);
    }
    return status;
}

/* A random search can miss a rare flip, so its best graph is climbed to a true local optimum. Under
 * a time limit this gets a little more. */
static chd_status polish(chd_driver *search) {
    chd_chain *chain = leader(&search->run);
    chd_chain_assign(chain, chd_chain_best(chain));
    chd_climb climb;
    chd_status status = chd_climb_init(&climb, chain, CHD_CLIMB_BOTH_WAYS);
    if (!status) {
        chd_climb_advance(&climb, &(chd_turn){.steps = UINT64_MAX, .timer = &search->timer});
    }
    chd_climb_clear(&climb);
    return status ? status : chain->status;
}

static chd_status conclude(chd_driver *search) {
    chd_run *run = &search->run;
    chd_outcome *outcome = search->outcome;
    if (search->strategy->conclude) {
        search->strategy->conclude(search->state);
    }
    if (!run->has_attempts) {
        chd_note_attempts(run);
    }
    search->timer.limit *= 1.05;
    chd_status status = first_failure(run);
    status = status || !search->strategy->traits.is_random ? status : polish(search);
    status = status ? status : chd_collect_graphs(run, leader(run), &search->timer, outcome);
    status = status ? status : extend_trace(search, outcome->graphs[0].score);
    outcome->ending = search->timer.cancelled ? CHD_ENDED_CANCELLED : outcome->ending;
    outcome->strategy = search->strategy->traits.name;
    outcome->proven |= run->proven;
    outcome->steps = search->budget.used;
    outcome->seconds = chd_timer_seconds(&search->timer);
    outcome->chains = run->chain_count;
    for (int i = 0; i < run->chain_count && outcome->steps > 0; i++) {
        outcome->chains_at_best += run->attempts[i] >= search->timer.best_score - CHD_SAME_SCORE;
    }
    return status;
}

static void dismiss(chd_driver *search) {
    search->strategy->free(search->state);
    chd_thread_pool_free(search->pool);
    chd_chains_free(search->run.chains, search->run.chain_count);
    for (int i = 0; search->caches && i < search->workers; i++) {
        chd_cache_clear(&search->caches[i]);
    }
    free(search->run.attempts);
    free(search->turns);
    free(search->caches);
    chd_space_clear(&search->space);
}

chd_status chd_search(const chd_plan *plan, chd_outcome *outcome) {
    *outcome = (chd_outcome){.log_total = NAN};
    chd_driver search = {.strategy = chd_choose_strategy(plan), .outcome = outcome};
    if (!search.strategy) {
        return CHD_ERROR_OPTION;
    }
    search.hooks = plan->hooks;
    if (!search.strategy->archive) {
        search.hooks.ranks = (chd_ranks){0};
    }
    chd_timer_start(&search.timer, plan->seconds, plan->progress, plan->user);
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
