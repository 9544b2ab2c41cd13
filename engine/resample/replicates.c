#include "engine/resample/replicates.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "engine/context.h"
#include "engine/learn/plan.h"
#include "search/crew.h"
#include "search/random.h"
#include "search/watch.h"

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
        chd_set(inner, "start", NULL)) {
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
            return CHD_FAIL(context, CHD_ERROR_DATA,
                            "'%s' is constant, since so few of its values differ from the rest; "
                            "leave it out with --exclude, or make it discrete with --type",
                            column->name);
        }
    }
    return CHD_OK;
}

typedef struct shift {
    const chd_context *inner;
    const chd_replication *work;
    int threads; /* for each replicate */
    chd_watch watch;
    atomic_int ended;
    atomic_bool has_failed;
    struct report {
        bool is_finished;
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
        shared->watch.done = (double)shared->ended / shared->work->count;
    }
    return chd_watch_allows(&shared->watch, worker);
}

static bool on_inner_progress(void *user, const char *stage, double done, double best_score) {
    (void)stage, (void)done, (void)best_score;
    const post *at = user;
    return may_go_on(at->shared, at->worker);
}

static void keep_watch(void *job) {
    may_go_on(job, 0);
}

static void run_one(void *job, int index, int worker) {
    shift *shared = job;
    if (shared->has_failed || !may_go_on(shared, worker)) {
        return;
    }
    chd_random random =
        chd_random_stream((uint64_t)chd_option_number(shared->inner, "seed"), ~(uint64_t)index);
    post at = {shared, worker};
    chd_context *context = chd_context_copy(shared->inner);
    chd_status status = CHD_ERROR_MEMORY;
    if (context && !chd_set_whole(context, "seed", chd_random_bits(&random) >> 12) &&
        !chd_set_whole(context, "threads", (uint64_t)shared->threads)) {
        chd_on_progress(context, on_inner_progress, &at);
        status = shared->work->run(context, shared->work->job, index);
    }
    shared->ended++;
    if (status && status != CHD_ERROR_CANCELLED) {
        shared->has_failed = true;
        shared->reports[index] = (struct report){.status = status, .failed = context};
    } else {
        shared->reports[index].is_finished = !shared->watch.cancelled;
        chd_context_free(context);
    }
}

chd_status chd_run_replicates(chd_context *context, const chd_context *inner,
                              const chd_replication *work, int *finished) {
    int threads = chd_option_threads(context);
    int workers = threads < work->count ? threads : work->count;
    shift shared = {.inner = inner,
                    .work = work,
                    .threads = threads / workers,
                    .reports = calloc(work->count, sizeof *shared.reports)};
    chd_crew *crew = NULL;
    *finished = 0;
    if (!shared.reports || chd_crew_new(workers, &crew)) {
        free(shared.reports);
        return CHD_ERROR_MEMORY;
    }
    chd_watch_start(&shared.watch, 0, context->on_progress, context->progress_user);
    shared.watch.stage = work->stage;
    chd_crew_run(crew, run_one, keep_watch, &shared, work->count);
    chd_crew_free(crew);
    chd_status status = CHD_OK;
    for (int i = 0; i < work->count; i++) {
        const struct report *report = &shared.reports[i];
        *finished += *finished == i && report->is_finished;
        if (!status && report->status) {
            status = CHD_FAIL(context, report->status, "%s",
                              report->failed ? chd_message(report->failed) : "");
        }
        chd_context_free(report->failed);
    }
    free(shared.reports);
    return status;
}
