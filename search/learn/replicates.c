#include "search/learn/replicates.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "base/thread_pool.h"
#include "base/timer.h"

/* Replicates run in rounds, between which they are shared among the processes and saved. */
typedef struct runner {
    chd_learn_settings settings; /* of each replicate, but for the seed */
    chd_speller *spell;
    const chd_replication *work;
    chd_hooks hooks;
    int workers;
    chd_timer timer;
    atomic_int begun; /* in this runner */
    atomic_int ended;
    atomic_bool is_closed, has_failed;
    struct report {
        bool is_finished, is_new;
        chd_status status;
        char *message; /* of a failure */
    } * reports;
} runner;

typedef struct worker_place {
    runner *shared;
    int worker;
} worker_place;

static bool may_go_on(runner *shared, int worker) {
    if (worker == 0) {
        shared->timer.done = fmin((double)shared->ended / shared->work->count, 1);
    }
    return chd_timer_allows(&shared->timer, worker);
}

static bool on_inner_progress(void *user, const char *stage, double done, double best_score) {
    (void)stage, (void)done, (void)best_score;
    const worker_place *at = user;
    return may_go_on(at->shared, at->worker);
}

static void poll_timer(void *job) {
    may_go_on(job, 0);
}

/* A round closes only when all workers have begun equally many, so that few wait for its end. */
static bool may_begin(runner *shared, int index, int worker) {
    const chd_hooks *hooks = &shared->hooks;
    if (shared->reports[index].is_finished || !chd_ranks_owns(&hooks->ranks, index) ||
        shared->is_closed || shared->has_failed || !may_go_on(shared, worker)) {
        return false;
    }
    int begun = shared->begun++;
    if (begun > 0 && begun % shared->workers == 0 && hooks->is_due && hooks->is_due(hooks->user)) {
        shared->is_closed = true;
        return false;
    }
    return true;
}

static void run_one(void *job, int index, int worker) {
    runner *shared = job;
    if (!may_begin(shared, index, worker)) {
        return;
    }
    chd_learn_settings settings = shared->settings;
    chd_random random = chd_random_stream(settings.setup.seed, ~(uint64_t)index);
    settings.setup.seed = chd_random_bits(&random) >> 12;
    chd_reporter reporter = {.on_progress = on_inner_progress,
                             .progress_user = &(worker_place){shared, worker},
                             .spell = shared->spell};
    chd_status status = shared->work->run(&reporter, &settings, shared->work->job, index);
    shared->ended += shared->hooks.ranks.count > 1 ? shared->hooks.ranks.count : 1;
    if (status && status != CHD_ERROR_CANCELLED) {
        shared->has_failed = true;
        shared->reports[index] =
            (struct report){.status = status, .message = strdup(reporter.message)};
    } else {
        shared->reports[index].is_new = !shared->timer.cancelled;
    }
}

static void archive_if_new(void *job, int index, chd_archive *archive) {
    runner *shared = job;
    if (CHD_ARCHIVE(archive, shared->reports[index].is_new) && shared->reports[index].is_new) {
        shared->work->archive(shared->work->job, index, archive);
    }
}

/* Returns how many are still to do. */
static int take_in_new(runner *shared) {
    chd_resample *saved = shared->work->persistence.resamples;
    int left = 0;
    for (int i = 0; i < shared->work->count; i++) {
        struct report *report = &shared->reports[i];
        report->is_finished |= report->is_new || (saved && saved[i].is_finished);
        report->is_new = false;
        left += !report->is_finished;
        if (saved) {
            saved[i].is_finished = report->is_finished;
        }
    }
    shared->ended = shared->work->count - left;
    return left;
}

static chd_status run_rounds(runner *shared, chd_thread_pool *pool) {
    const chd_persistence *persistence = &shared->work->persistence;
    chd_round_status agreed = {0};
    for (int left = take_in_new(shared); left > 0 && !agreed.is_cancelled;) {
        shared->begun = 0;
        shared->is_closed = false;
        chd_thread_pool_run(pool, run_one, poll_timer, shared, shared->work->count);
        if (shared->has_failed) {
            break;
        }
        chd_status status =
            chd_ranks_share(&shared->hooks.ranks, archive_if_new, shared, shared->work->count);
        status = status ? status : chd_agree_on_round(&shared->hooks, &shared->timer, &agreed);
        if (!status) {
            left = take_in_new(shared);
            status = persistence->save_resamples ? persistence->save_resamples(shared->hooks.user)
                                                 : CHD_OK;
        }
        if (status) {
            return status;
        }
    }
    return CHD_OK;
}

chd_status chd_run_replicates(chd_reporter *reporter, const chd_learn_settings *settings,
                              const chd_replication *work, int *finished) {
    int workers = settings->plan.threads < work->count ? settings->plan.threads : work->count;
    runner shared = {.settings = chd_replicate_settings(settings, work->variables, workers),
                     .spell = reporter->spell,
                     .work = work,
                     .hooks = work->persistence.hooks,
                     .workers = workers,
                     .reports = calloc(work->count, sizeof *shared.reports)};
    chd_thread_pool *pool = NULL;
    *finished = 0;
    if (!shared.reports || chd_thread_pool_new(workers, &pool)) {
        free(shared.reports);
        return CHD_ERROR_MEMORY;
    }
    chd_timer_start(&shared.timer, 0, reporter->on_progress, reporter->progress_user);
    shared.timer.stage = work->stage;
    chd_status status = run_rounds(&shared, pool);
    chd_thread_pool_free(pool);
    for (int i = 0; i < work->count; i++) {
        const struct report *report = &shared.reports[i];
        *finished += *finished == i && report->is_finished;
        if (!status && report->status) {
            status = report->message ? CHD_FAIL(reporter, report->status, "%s", report->message)
                                     : CHD_ERROR_MEMORY;
        }
        free(report->message);
    }
    free(shared.reports);
    return status;
}

/* From experiment: the score that the shorter search loses is far less than resamples differ by. */
chd_learn_settings chd_resampling_settings(const chd_learn_settings *settings,
                                           const chd_data *data) {
    const double per_variable = 2000, min = 50000;
    chd_learn_settings each = *settings;
    bool is_short = chd_searches_all_graphs(settings) && each.strategy->is_random &&
                    !each.plan.steps && each.plan.seconds == 0;
    for (int v = 0; v < data->count; v++) {
        is_short = is_short && !data->columns[v].levels;
    }
    each.plan.steps = is_short ? (uint64_t)fmax(per_variable * data->count, min) : each.plan.steps;
    each.plan.top = 1;
    each.resamples = 0;
    return each;
}
