/* The search over decomposable graphs: it gives a strategy its chains, has the driver advance it,
 * and collects the best graphs. */
#include "search/search.h"

#include <math.h>
#include <stdlib.h>

#include "scoring/rounded.h"
#include "search/climb.h"
#include "search/partners.h"
#include "search/strategies/heat.h"
#include "search/strategies/top.h"

typedef struct graph_search {
    chd_driver driver;
    const chd_strategy *strategy;
    void *state; /* the strategy's */
    chd_rounded rounded;
    chd_problem problem; /* the plan's, but with the rounded scorer until the finish */
    chd_space space;
    chd_run run;
    chd_cache *caches; /* one per worker */
    chd_outcome *outcome;
    size_t trace_room;
} graph_search;

static chd_status first_failure(const chd_run *run) {
    chd_status status = CHD_OK;
    for (int i = 0; i < run->chain_count && !status; i++) {
        status = run->chains[i].status;
    }
    return status;
}

static chd_status make_chains(graph_search *search) {
    static const chd_edges no_edges = {0};
    chd_run *run = &search->run;
    const chd_plan *plan = run->plan;
    size_t count = (size_t)run->chain_count;
    run->chains = chd_chains_new(&search->space, run->chain_count, plan->seed);
    run->attempts = calloc(count, sizeof *run->attempts);
    if (!run->chains || !run->attempts) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t i = 0; i < count; i++) {
        run->chains[i].cache = &search->caches[0];
        chd_chain_assign(&run->chains[i],
                         plan->start_count ? &plan->starts[i % plan->start_count] : &no_edges);
    }
    return first_failure(run);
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
static chd_status extend_trace(graph_search *search, double score) {
    chd_outcome *outcome = search->outcome;
    size_t count = outcome->trace_count;
    search->driver.timer.best_score = score;
    if (count == search->trace_room) {
        chd_trace_point *trace = realloc(outcome->trace, (2 * count + 1) * sizeof *trace);
        if (!trace) {
            return CHD_ERROR_MEMORY;
        }
        outcome->trace = trace;
        search->trace_room = 2 * count + 1;
    }
    outcome->trace[outcome->trace_count++] = (chd_trace_point){
        chd_timer_seconds(&search->driver.timer), search->driver.budget.used, score};
    return CHD_OK;
}

static void advance(void *state, int index, chd_turn *turn) {
    graph_search *search = state;
    chd_chain *chain = &search->run.chains[index];
    chain->cache = &search->caches[turn->worker];
    search->strategy->advance(search->state, index, turn);
    chd_chain_rescore(chain);
}

static chd_status exchange(void *state) {
    graph_search *search = state;
    chd_run *run = &search->run;
    for (int i = 0; i < run->chain_count; i++) {
        run->chains[i].cache = &search->caches[0];
    }
    if (search->strategy->exchange) {
        search->strategy->exchange(search->state, search->driver.budget.progress);
    }
    search->driver.finished = run->finished;
    if (!search->strategy->traits.is_random) {
        search->driver.timer.done = run->done;
    }
    chd_status status = first_failure(run);
    double best = leader(run)->best.score;
    return status || best <= search->driver.timer.best_score ? status : extend_trace(search, best);
}

static void archive_chain(void *state, int index, chd_archive *archive) {
    graph_search *search = state;
    chd_chain_archive(&search->run.chains[index], archive);
    search->strategy->archive(search->state, index, archive);
}

static void archive_search(void *state, chd_archive *archive) {
    graph_search *search = state;
    chd_run *run = &search->run;
    chd_outcome *outcome = search->outcome;
    chd_archive_bytes(archive, run->attempts, (size_t)run->chain_count * sizeof *run->attempts);
    if (!search->strategy->archive) {
        return;
    }
    CHD_ARCHIVE(archive, run->has_attempts);
    CHD_ARCHIVE(archive, run->finished);
    CHD_ARCHIVE(archive, run->proven);
    CHD_ARCHIVE(archive, search->driver.budget);
    CHD_ARCHIVE(archive, search->driver.timer.best_score);
    outcome->trace = chd_archive_array(archive, outcome->trace, sizeof *outcome->trace,
                                       &outcome->trace_count, &search->trace_room);
    search->driver.finished = run->finished;
}

static chd_status describe(void *state, chd_snapshot *snapshot) {
    graph_search *search = state;
    for (int i = 0; i < snapshot->chains; i++) {
        snapshot->graphs[i] = *chd_chain_best(&search->run.chains[i]);
    }
    return first_failure(&search->run);
}

static const chd_method resumable = {advance,       exchange,       NULL,
                                     archive_chain, archive_search, describe};
static const chd_method restarting = {advance, exchange, NULL, NULL, archive_search, describe};

/* Two chains that share one thread and too little time both end far short of what one would reach.
 * Only a run by the clock may depend on its threads, and a saved one must keep its chains. */
static bool has_time_for_one_chain_only(const chd_plan *plan, const chd_space *space,
                                        double steps) {
    const chd_hooks *hooks = &plan->hooks;
    bool is_alone =
        plan->threads == 1 && hooks->ranks.count <= 1 && !hooks->save && !hooks->resumed;
    return is_alone && !plan->steps && plan->seconds > 0 &&
           steps < 4 * chd_steps_to_converge(space);
}

static chd_status start_driver(graph_search *search, const chd_plan *plan) {
    const chd_strategy *strategy = search->strategy;
    int variables = search->space.variables;
    chd_run_settings settings = CHD_RUN_SETTINGS_OF(plan);
    settings.steps = chd_search_steps(plan, strategy, variables);
    double steps = chd_budget_new(settings.steps, settings.seconds).expected_steps;
    int chains =
        strategy->traits.is_random && !has_time_for_one_chain_only(plan, &search->space, steps)
            ? chd_default_chains(steps, variables)
            : 1;
    settings.chains = plan->chains ? plan->chains : (int)fmax(chains, (double)plan->start_count);
    search->run = (chd_run){.plan = plan,
                            .space = &search->space,
                            .chain_count = settings.chains,
                            .chain_steps = steps / settings.chains,
                            .done = NAN,
                            .may_end_early = !plan->steps && plan->seconds == 0};
    return chd_driver_init(&search->driver, strategy->archive ? &resumable : &restarting, search,
                           &settings);
}

static chd_status prepare(graph_search *search, const chd_plan *plan) {
    chd_driver *driver = &search->driver;
    bool is_random = search->strategy->traits.is_random;
    chd_status status =
        is_random ? chd_round_weights(plan->problem.scorer, &search->rounded) : CHD_OK;
    search->problem = plan->problem;
    search->problem.scorer = search->rounded.scorer ? search->rounded.scorer : plan->problem.scorer;
    status = status ? status : chd_space_init(&search->space, &search->problem);
    status = status ? status : start_driver(search, plan);
    status = status ? status : chd_space_caches(&search->space, driver->workers, &search->caches);
    status = status ? status : make_chains(search);
    status = status ? status : search->strategy->make(&search->run, &search->state);
    if (!status && (is_random || plan->top > 1)) {
        driver->timer.stage = "screening pairs";
        status = chd_find_partners(&search->space, driver->pool, search->caches, driver->workers,
                                   &driver->timer);
        driver->timer.stage = "searching";
        search->run.finished = is_random && search->space.variables < 2;
    }
    driver->timer.cancelled |= search->run.is_cancelled;
    driver->finished = search->run.finished;
    return status ? status : extend_trace(search, leader(&search->run)->best.score);
}

/* Scores every record under the true weights, and lets the best one settle under them. The scores
 * noted so far move by as much as the leader's does. */
static chd_status restore_weights(graph_search *search) {
    chd_run *run = &search->run;
    const chd_plan *plan = run->plan;
    chd_chain *first = leader(run);
    double shift = -first->best.score;
    search->problem.scorer = plan->problem.scorer;
    chd_forget_partner_gains(&search->space);
    chd_cache_clear(search->caches);
    chd_status status = chd_space_cache(&search->space, search->driver.workers, search->caches);
    if (status) {
        return status;
    }
    for (int i = 0; i < run->chain_count; i++) {
        chd_chain_restart(&run->chains[i]);
    }
    shift += first->best.score;
    for (int i = 0; i < run->chain_count; i++) {
        run->attempts[i] += shift;
    }
    for (size_t i = 0; i < search->outcome->trace_count; i++) {
        search->outcome->trace[i].score += shift;
    }
    for (size_t i = 0; i < plan->start_count; i++) {
        chd_chain_assign(first, &plan->starts[i]);
    }
    chd_chain_assign(first, chd_chain_best(first));
    chd_turn turn = {.steps = chd_quench_steps(&search->space), .timer = &search->driver.timer};
    while (chd_turn_continues(&turn)) {
        chd_walk(first, &(chd_heat){0}, &turn);
    }
    return first_failure(run);
}

/* A random search can miss a rare flip, so its best graph is climbed to a true local optimum. Under
 * a time limit this gets a little more. */
static chd_status polish(graph_search *search) {
    chd_chain *chain = leader(&search->run);
    chd_chain_assign(chain, chd_chain_best(chain));
    chd_climb climb;
    chd_status status = chd_climb_init(&climb, chain, CHD_CLIMB_BOTH_WAYS);
    if (!status) {
        chd_climb_advance(&climb, &(chd_turn){.steps = UINT64_MAX, .timer = &search->driver.timer});
    }
    chd_climb_clear(&climb);
    return status ? status : chain->status;
}

static chd_status conclude(graph_search *search) {
    chd_run *run = &search->run;
    chd_outcome *outcome = search->outcome;
    if (search->strategy->conclude) {
        search->strategy->conclude(search->state);
    }
    if (!run->has_attempts) {
        chd_note_attempts(run);
    }
    search->driver.timer.limit *= 1.05;
    chd_status status = first_failure(run);
    status = status || !search->rounded.scorer ? status : restore_weights(search);
    status = status || !search->strategy->traits.is_random ? status : polish(search);
    status = status ? status : chd_collect_graphs(run, leader(run), &search->driver.timer, outcome);
    status = status ? status : extend_trace(search, outcome->graphs[0].score);
    outcome->ending = search->driver.timer.cancelled ? CHD_ENDED_CANCELLED : search->driver.ending;
    outcome->strategy = search->strategy->traits.name;
    outcome->proven |= run->proven;
    outcome->steps = search->driver.budget.used;
    outcome->seconds = chd_timer_seconds(&search->driver.timer);
    outcome->chains = run->chain_count;
    for (int i = 0; i < run->chain_count && outcome->steps > 0; i++) {
        outcome->chains_at_best +=
            run->attempts[i] >= search->driver.timer.best_score - CHD_SAME_SCORE;
    }
    return status;
}

static void clear_search(graph_search *search) {
    search->strategy->free(search->state);
    chd_driver_clear(&search->driver);
    chd_chains_free(search->run.chains, search->run.chain_count);
    chd_caches_free(search->caches, search->driver.workers);
    free(search->run.attempts);
    chd_space_clear(&search->space);
    chd_rounded_clear(&search->rounded);
}

chd_status chd_search(const chd_plan *plan, chd_outcome *outcome) {
    *outcome = (chd_outcome){.log_total = NAN};
    graph_search search = {.strategy = chd_choose_strategy(plan), .outcome = outcome};
    if (!search.strategy) {
        return CHD_ERROR_OPTION;
    }
    chd_status status = prepare(&search, plan);
    status = status ? status : chd_driver_run(&search.driver);
    status = status ? status : conclude(&search);
    clear_search(&search);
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
