#include "search/driver.h"

#include <math.h>
#include <stdlib.h>

chd_status chd_driver_init(chd_driver *driver, const chd_method *method, void *state,
                           const chd_run_settings *settings) {
    *driver = (chd_driver){.method = method,
                           .state = state,
                           .chains = settings->chains,
                           .workers = (int)fmax(fmin(settings->threads, settings->chains), 1),
                           .hooks = settings->hooks,
                           .budget = chd_budget_new(settings->steps, settings->seconds),
                           .turns = calloc((size_t)settings->chains, sizeof *driver->turns)};
    if (!method->archive_chain) {
        driver->hooks.ranks = (chd_ranks){0};
        driver->hooks.resumed = NULL;
    }
    chd_timer_start(&driver->timer, settings->seconds, settings->progress, settings->user);
    return driver->turns ? chd_thread_pool_new(driver->workers, &driver->pool) : CHD_ERROR_MEMORY;
}

void chd_driver_clear(chd_driver *driver) {
    chd_thread_pool_free(driver->pool);
    free(driver->turns);
}

static void archive_chain(void *job, int chain, chd_archive *archive) {
    chd_driver *driver = job;
    if (driver->method->advance) {
        CHD_ARCHIVE(archive, driver->turns[chain].used);
    }
    driver->method->archive_chain(driver->state, chain, archive);
}

static void archive_all(chd_driver *driver, chd_archive *archive) {
    if (driver->method->archive) {
        driver->method->archive(driver->state, archive);
    }
    for (int c = 0; c < driver->chains && driver->method->archive_chain; c++) {
        archive_chain(driver, c, archive);
    }
}

chd_status chd_driver_gather(chd_driver *driver) {
    return chd_ranks_share(&driver->hooks.ranks, archive_chain, driver, driver->chains);
}

/* A method with its own schedule also decides what a snapshot with no inner state leaves of it. */
static chd_status resume(chd_driver *driver) {
    const chd_snapshot *resumed = driver->hooks.resumed;
    if (resumed && (resumed->inner || !driver->method->round)) {
        chd_timer_set(&driver->timer, resumed->seconds);
        driver->budget.used = resumed->steps;
    }
    if (!resumed || !resumed->inner) {
        return CHD_OK;
    }
    chd_archive inner = chd_archive_to_load(resumed->inner, resumed->inner_size);
    archive_all(driver, &inner);
    chd_archive_note(&inner, inner.place == inner.size ? CHD_OK : CHD_ERROR_DATA);
    return inner.status;
}

static chd_status save(chd_driver *driver) {
    if (!driver->hooks.save || !driver->method->describe) {
        return CHD_OK;
    }
    chd_snapshot snapshot = {.steps = driver->budget.used,
                             .seconds = chd_timer_seconds(&driver->timer),
                             .chains = driver->chains,
                             .graphs = calloc((size_t)driver->chains, sizeof(chd_edges))};
    chd_archive inner = {.status = snapshot.graphs
                                       ? driver->method->describe(driver->state, &snapshot)
                                       : CHD_ERROR_MEMORY};
    if (!inner.status && snapshot.chains > 0) {
        archive_all(driver, &inner);
        snapshot.inner = inner.bytes;
        snapshot.inner_size = inner.size;
    }
    chd_status status = inner.status;
    if (!status && snapshot.chains > 0) {
        driver->hooks.save(driver->hooks.user, &snapshot);
    }
    chd_archive_clear(&inner);
    free(snapshot.graphs);
    return status;
}

typedef struct chain_job {
    chd_driver *driver;
    chd_task *task;
    void *job;
} chain_job;

static void run_if_owned(void *argument, int chain, int worker) {
    const chain_job *work = argument;
    if (chd_ranks_owns(&work->driver->hooks.ranks, chain)) {
        work->task(work->job, chain, worker);
    }
}

static void poll_timer(void *argument) {
    chd_timer_allows(&((chain_job *)argument)->driver->timer, 0);
}

void chd_driver_for_chains(chd_driver *driver, chd_task *task, void *job) {
    chd_thread_pool_run(driver->pool, run_if_owned, poll_timer, &(chain_job){driver, task, job},
                        driver->chains);
}

static void take_turn(void *job, int chain, int worker) {
    chd_driver *driver = job;
    chd_turn turn = driver->turns[chain]; /* a copy, off the cache lines of other threads' turns */
    turn.worker = worker;
    driver->method->advance(driver->state, chain, &turn);
    driver->turns[chain] = turn;
}

static chd_status run_turns(chd_driver *driver) {
    chd_budget_deal(&driver->budget, &driver->timer, driver->agreed.seconds, driver->turns,
                    driver->chains);
    chd_driver_for_chains(driver, take_turn, driver);
    chd_status status = chd_driver_gather(driver);
    for (int c = 0; c < driver->chains; c++) {
        driver->budget.used += driver->turns[c].used;
    }
    driver->timer.done = driver->budget.progress;
    return status || !driver->method->exchange ? status : driver->method->exchange(driver->state);
}

chd_status chd_driver_run(chd_driver *driver) {
    const chd_method *method = driver->method;
    const chd_round_status *agreed = &driver->agreed;
    chd_status status = resume(driver);
    while (!status) {
        status = chd_agree_on_round(&driver->hooks, &driver->timer, &driver->agreed);
        bool is_spent = agreed->is_over || driver->budget.used >= driver->budget.steps;
        bool is_last = driver->finished || (is_spent && !method->round);
        if (!status && (agreed->saves || (is_last && !agreed->is_cancelled))) {
            status = save(driver);
        }
        if (status || is_last) {
            break;
        }
        status = method->round ? method->round(driver->state) : run_turns(driver);
    }
    driver->ending = agreed->is_cancelled ? CHD_ENDED_CANCELLED
                     : driver->finished   ? CHD_ENDED_FINISHED
                     : agreed->is_over    ? CHD_ENDED_SECONDS
                                          : CHD_ENDED_STEPS;
    return status;
}
