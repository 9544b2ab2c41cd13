#include "engine/resample/replicates.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/random.h"
#include "base/thread_pool.h"
#include "base/timer.h"
#include "engine/checkpoint/ranks.h"
#include "engine/context.h"
#include "engine/learn/plan.h"
#include "engine/memory.h"

static chd_status hold_edges(chd_context *context, const char *name, const chd_data *data,
                             const chd_edges *edges) {
    chd_status status = chd_set(context, name, NULL);
    for (size_t e = 0; e < edges->count && !status; e++) {
        status = chd_add_edge(context, name, data->columns[edges->items[e].u].name,
                              data->columns[edges->items[e].v].name);
    }
    return status;
}

chd_context *chd_inner_context(const chd_context *context, const chd_setup *setup) {
    chd_context *inner = chd_context_copy(context);
    if (!inner || hold_edges(inner, "require", setup->data, &setup->required) ||
        hold_edges(inner, "forbid", setup->data, &setup->forbidden) ||
        chd_set(inner, "start", NULL) || chd_set(inner, "checkpoint", NULL) ||
        chd_set(inner, "checkpoint-every", NULL)) {
        chd_context_free(inner);
        return NULL;
    }
    return inner;
}

chd_status chd_set_whole(chd_context *context, const char *name, uint64_t value) {
    char digits[sizeof "18446744073709551615"];
    snprintf(digits, sizeof digits, "%" PRIu64, value);
    return chd_set(context, name, digits);
}

chd_status chd_shorten_search(chd_context *context, int variables) {
    chd_chosen_plan chosen;
    chd_status status = chd_choose_plan(context, &chosen);
    if (!status && chosen.strategy->is_random && !chosen.plan.steps && chosen.plan.seconds == 0) {
        status = chd_set_whole(context, "steps", chd_short_steps(variables));
    }
    chd_chosen_plan_clear(&chosen);
    return status;
}

chd_data chd_reweighted(const chd_data *data, double *weights) {
    chd_data view = *data;
    view.weights = weights;
    view.n = 0;
    for (size_t row = 0; row < data->rows; row++) {
        view.n += weights[row];
    }
    return view;
}

chd_status chd_check_columns_vary(chd_context *context, const chd_data *view) {
    for (const chd_column *column = view->columns; column < view->columns + view->count; column++) {
        double first = NAN;
        bool varies = column->levels > 1;
        for (size_t row = 0; row < view->rows && !varies; row++) {
            double value = chd_cell_of(column, row);
            if (view->weights[row] > 0 && !isnan(value)) {
                first = isnan(first) ? value : first;
                varies = value != first;
            }
        }
        if (!varies) {
            return CHD_FAIL(&context->reporter, CHD_ERROR_DATA,
                            "'%s' is constant, since so few of its values differ from the rest; "
                            "leave it out with --exclude, or make it discrete with --type",
                            column->name);
        }
    }
    return CHD_OK;
}

/* Replicates run in shifts, between which they are shared among the processes and saved. */
typedef struct shift {
    const chd_context *inner;
    const chd_replication *work;
    chd_hooks hooks;
    int workers, threads; /* the threads are for each replicate */
    chd_timer timer;
    atomic_int begun; /* in this shift */
    atomic_int ended;
    atomic_bool is_closed, has_failed;
    struct report {
        bool is_finished, is_news;
        chd_status status;
        chd_context *failed; /* which has the message */
    } * reports;
} shift;

typedef struct post {
    shift *shared;
    int worker;
} post;

static bool may_go_on(shift *shared, int worker) {
    if (worker == 0) {
        shared->timer.done = fmin((double)shared->ended / shared->work->count, 1);
    }
    return chd_timer_allows(&shared->timer, worker);
}

static bool on_inner_progress(void *user, const char *stage, double done, double best_score) {
    (void)stage, (void)done, (void)best_score;
    const post *at = user;
    return may_go_on(at->shared, at->worker);
}

static void poll_timer(void *job) {
    may_go_on(job, 0);
}

/* A shift closes only when all workers have begun equally many, so that few wait for its end. */
static bool may_begin(shift *shared, int index, int worker) {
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
    shift *shared = job;
    if (!may_begin(shared, index, worker)) {
        return;
    }
    chd_random random =
        chd_random_stream((uint64_t)chd_option_number(shared->inner, "seed"), ~(uint64_t)index);
    post at = {shared, worker};
    chd_context *context = chd_context_copy(shared->inner);
    chd_status status = CHD_ERROR_MEMORY;
    if (context && !chd_set_whole(context, "seed", chd_random_bits(&random) >> 12) &&
        !chd_set_whole(context, "memory",
                       (uint64_t)ceil(chd_memory_limit(context) / shared->workers / 1e6)) &&
        !chd_set_whole(context, "threads", (uint64_t)shared->threads)) {
        chd_on_progress(context, on_inner_progress, &at);
        status = shared->work->run(context, shared->work->job, index);
    }
    shared->ended += shared->hooks.ranks.count > 1 ? shared->hooks.ranks.count : 1;
    if (status && status != CHD_ERROR_CANCELLED) {
        shared->has_failed = true;
        shared->reports[index] = (struct report){.status = status, .failed = context};
    } else {
        shared->reports[index].is_news = !shared->timer.cancelled;
        chd_context_free(context);
    }
}

static void archive_news(void *job, int index, chd_archive *archive) {
    shift *shared = job;
    if (CHD_ARCHIVE(archive, shared->reports[index].is_news) && shared->reports[index].is_news) {
        shared->work->archive(shared->work->job, index, archive);
    }
}

/* Returns how many are still to do. */
static int take_in_news(shift *shared) {
    chd_checkpoint *checkpoint = shared->work->checkpoint;
    int left = 0;
    for (int i = 0; i < shared->work->count; i++) {
        struct report *report = &shared->reports[i];
        report->is_finished |= report->is_news || (checkpoint && checkpoint->is_finished[i]);
        report->is_news = false;
        left += !report->is_finished;
        if (checkpoint) {
            checkpoint->is_finished[i] = report->is_finished;
        }
    }
    shared->ended = shared->work->count - left;
    return left;
}

static chd_status run_shifts(shift *shared, chd_thread_pool *pool) {
    chd_checkpoint *checkpoint = shared->work->checkpoint;
    chd_round_status agreed = {0};
    for (int left = take_in_news(shared); left > 0 && !agreed.is_cancelled;) {
        shared->begun = 0;
        shared->is_closed = false;
        chd_thread_pool_run(pool, run_one, poll_timer, shared, shared->work->count);
        if (shared->has_failed) {
            break;
        }
        chd_status status =
            chd_ranks_share(&shared->hooks.ranks, archive_news, shared, shared->work->count);
        status = status ? status : chd_agree_on_round(&shared->hooks, &shared->timer, &agreed);
        if (!status) {
            left = take_in_news(shared);
            status = checkpoint ? chd_checkpoint_save_resamples(checkpoint) : CHD_OK;
        }
        if (status) {
            return status;
        }
    }
    return CHD_OK;
}

chd_status chd_run_replicates(chd_context *context, const chd_context *inner,
                              const chd_replication *work, int *finished) {
    int threads = chd_option_threads(context);
    int workers = threads < work->count ? threads : work->count;
    shift shared = {.inner = inner,
                    .work = work,
                    .workers = workers,
                    .threads = threads / workers,
                    .reports = calloc(work->count, sizeof *shared.reports)};
    chd_thread_pool *pool = NULL;
    *finished = 0;
    if (!shared.reports || chd_thread_pool_new(workers, &pool)) {
        free(shared.reports);
        return CHD_ERROR_MEMORY;
    }
    if (work->checkpoint) {
        shared.hooks = work->checkpoint->hooks;
    }
    chd_timer_start(&shared.timer, 0, context->reporter.on_progress,
                    context->reporter.progress_user);
    shared.timer.stage = work->stage;
    chd_status status = chd_explain_ranks(context, run_shifts(&shared, pool));
    chd_thread_pool_free(pool);
    for (int i = 0; i < work->count; i++) {
        const struct report *report = &shared.reports[i];
        *finished += *finished == i && report->is_finished;
        if (!status && report->status) {
            status = CHD_FAIL(&context->reporter, report->status, "%s",
                              report->failed ? chd_message(report->failed) : "");
        }
        chd_context_free(report->failed);
    }
    free(shared.reports);
    return status;
}
