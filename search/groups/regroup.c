#include "search/groups/regroup.h"

#include <math.h>
#include <stdlib.h>

#include "search/groups/trials.h"

enum {
    FAILURES = 24, /* in a row end a chain that has no stated budget, with… */
    FAILURES_PER_GROUP = 8
};

/* What such a chain gets at most, and the part of any budget that is kept for the polish. From
 * experiment: more steps find more of the small groups, and make a default run slower. */
static const double max_steps = 1.5e7, max_steps_per_point = 300, polish_fraction = 0.1;

typedef struct regrouping {
    const chd_group_plan *plan;
    chd_group_chain *chains;
    int count;
    chd_driver driver;
    double chain_steps; /* of the steps, for each chain */
} regrouping;

static bool goes_on(const chd_group_plan *plan, chd_group_chain *chain) {
    bool is_budgeted = plan->run.steps || plan->run.seconds > 0;
    return plan->max > 1 && chd_group_chain_may_work(chain) &&
           (is_budgeted || chain->failures < FAILURES + FAILURES_PER_GROUP * chain->best.count);
}

static void polish(const regrouping *job, chd_group_chain *chain) {
    chain->budget = (uint64_t)job->chain_steps;
    if (chd_timer_allows(chain->timer, chain->worker)) {
        chd_group_polish(chain);
    }
}

/* Without a limit on time each chain runs to its end. With one, they take turns at a trial. */
static void run_chain(void *user, int index, int worker) {
    regrouping *job = user;
    chd_group_chain *chain = &job->chains[index];
    chain->worker = worker;
    if (index > 0 && !chd_timer_allows(chain->timer, worker)) {
        return; /* the first chain gives a result however soon the search is stopped */
    }
    do {
        chain->budget = (uint64_t)(job->chain_steps * (1 - polish_fraction));
        double before = chain->score;
        chd_group_trial(chain);
        if (job->plan->run.seconds > 0 && chain->score > before) {
            polish(job, chain);
        }
        if (worker == 0) {
            job->driver.timer.best_score = fmax(job->driver.timer.best_score, chain->score);
        }
    } while (job->plan->run.seconds == 0 && goes_on(job->plan, chain));
    if (job->plan->run.seconds == 0) {
        polish(job, chain);
    }
}

static chd_status run_round(void *user) {
    regrouping *job = user;
    chd_driver_for_chains(&job->driver, run_chain, job);
    job->driver.timer.done = chd_timer_seconds(&job->driver.timer) / job->driver.timer.limit;
    job->chains->worker = 0;
    job->driver.finished = job->plan->run.seconds == 0 || !goes_on(job->plan, job->chains);
    return CHD_OK;
}

static void collect(regrouping *job, chd_group_outcome *outcome) {
    chd_group_chain *best = job->chains;
    bool is_spent = false;
    for (int i = 0; i < job->count; i++) {
        best = job->chains[i].score > best->score ? &job->chains[i] : best;
        outcome->steps += job->chains[i].steps;
        is_spent |= (double)job->chains[i].steps >= floor(job->chain_steps * (1 - polish_fraction));
    }
    for (int i = 0; i < job->count; i++) {
        outcome->chains_at_best += job->chains[i].score >= best->score - 1e-9 * fabs(best->score);
    }
    outcome->best = best->best;
    best->best = (chd_grouping){0};
    outcome->score = best->score;
    outcome->chains = job->count;
    outcome->seconds = chd_timer_seconds(&job->driver.timer);
    outcome->ending = job->driver.timer.cancelled                   ? CHD_ENDED_CANCELLED
                      : outcome->seconds >= job->driver.timer.limit ? CHD_ENDED_SECONDS
                      : is_spent                                    ? CHD_ENDED_STEPS
                                                                    : CHD_ENDED_FINISHED;
}

static chd_status start_chains(regrouping *job, chd_group_outcome *outcome) {
    chd_status status = job->chains ? CHD_OK : CHD_ERROR_MEMORY;
    for (int i = 0; i < job->count && !status; i++) {
        chd_group_chain *chain = &job->chains[i];
        status = chd_group_chain_init(job->plan, &job->driver.timer, i, chain);
        outcome->one_group_score = status ? NAN : chd_grouping_score(&chain->best);
    }
    return status;
}

chd_status chd_regroup(const chd_group_plan *plan, chd_group_outcome *outcome) {
    *outcome = (chd_group_outcome){0};
    regrouping job = {plan,
                      .count = plan->run.chains ? plan->run.chains : CHD_DEFAULT_GROUP_CHAINS};
    job.chains = calloc(job.count, sizeof *job.chains);
    job.chain_steps = plan->run.steps ? (double)plan->run.steps / job.count
                      : plan->run.seconds > 0
                          ? 1e18
                          : fmax(max_steps, max_steps_per_point * plan->scorer->cloud->count);
    static const chd_method method = {.round = run_round};
    chd_run_settings settings = plan->run;
    settings.chains = job.count;
    chd_status status = chd_driver_init(&job.driver, &method, &job, &settings);
    status = status ? status : start_chains(&job, outcome);
    status = status ? status : chd_driver_run(&job.driver);
    if (!status) {
        collect(&job, outcome);
    }
    chd_driver_clear(&job.driver);
    for (int i = 0; job.chains && i < job.count; i++) {
        chd_group_chain_clear(&job.chains[i]);
    }
    free(job.chains);
    return status;
}
