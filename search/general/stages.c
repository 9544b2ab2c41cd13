/* A snapshot has the graphs of the first stage, and the inner states of both. A run that resumes in
 * the second stage thus passes through the first, which finds that it has nothing left to do. */
#include "search/general/stages.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "search/strategies/strategy.h"

/* From experiment: the first stage's part of a stated budget. The second repairs most of what a
 * short first stage leaves undone. */
static const double first_part = 0.3;

/* In steps: about a second and a half. */
static const double short_first_stage = 6e6;

/* From experiment. On mixed data each new set takes a pass over the rows, so past this many the
 * first stage's steps fall in proportion, but not below so many for each variable. */
static const double cheap_mixed_rows = 2000, min_sweeps = 5e3;

typedef struct staged_run {
    const chd_hooks *hooks; /* the caller's */
    double edge_probability;
    chd_snapshot latest[2]; /* of each stage; they own what they point to */
    int stage;
    chd_screened screened; /* by the first stage, for the second */
    chd_status status;     /* of saving */
} staged_run;

static void clear_snapshot(chd_snapshot *snapshot) {
    for (int c = 0; snapshot->graphs && c < snapshot->chains; c++) {
        chd_edges_clear(&snapshot->graphs[c]);
    }
    free(snapshot->graphs);
    free(snapshot->inner);
    *snapshot = (chd_snapshot){0};
}

static void archive_stage(chd_archive *archive, chd_snapshot *snapshot) {
    CHD_ARCHIVE(archive, snapshot->steps);
    CHD_ARCHIVE(archive, snapshot->seconds);
    snapshot->inner = chd_archive_array(archive, snapshot->inner, 1, &snapshot->inner_size, NULL);
}

static void archive_run(chd_archive *archive, staged_run *run) {
    CHD_ARCHIVE(archive, run->edge_probability);
    archive_stage(archive, &run->latest[0]);
    archive_stage(archive, &run->latest[1]);
}

static chd_status copy_snapshot(const chd_snapshot *from, chd_snapshot *to) {
    clear_snapshot(to);
    *to = *from;
    to->graphs = calloc((size_t)from->chains, sizeof *to->graphs);
    to->inner = malloc(from->inner_size);
    chd_status status = to->graphs && to->inner ? CHD_OK : CHD_ERROR_MEMORY;
    if (!status) {
        memcpy(to->inner, from->inner, from->inner_size);
    }
    for (int c = 0; c < from->chains && !status; c++) {
        status = chd_edges_append(&to->graphs[c], &from->graphs[c]);
    }
    return status;
}

static void save(void *user, const chd_snapshot *snapshot) {
    staged_run *run = user;
    chd_archive inner = {.status = run->status ? run->status
                                               : copy_snapshot(snapshot, &run->latest[run->stage])};
    archive_run(&inner, run);
    chd_snapshot both = run->latest[0];
    both.steps += run->latest[1].steps;
    both.seconds += run->latest[1].seconds;
    both.inner = inner.bytes;
    both.inner_size = inner.size;
    run->status = inner.status;
    if (!run->status) {
        run->hooks->save(run->hooks->user, &both);
    }
    chd_archive_clear(&inner);
}

static bool is_due(void *user) {
    const chd_hooks *hooks = ((staged_run *)user)->hooks;
    return hooks->is_due && hooks->is_due(hooks->user);
}

static chd_hooks hooks_of_stage(staged_run *run, int stage) {
    run->stage = stage;
    const chd_snapshot *resumed = run->hooks->resumed;
    bool is_foreign = stage == 0 && resumed && !resumed->inner;
    return (chd_hooks){run->hooks->ranks,
                       is_foreign                 ? resumed
                       : run->latest[stage].inner ? &run->latest[stage]
                                                  : NULL,
                       is_due, run->hooks->save ? save : NULL, run};
}

static chd_status load(staged_run *run) {
    const chd_snapshot *resumed = run->hooks->resumed;
    if (!resumed || !resumed->inner) {
        return CHD_OK;
    }
    chd_archive inner = chd_archive_to_load(resumed->inner, resumed->inner_size);
    archive_run(&inner, run);
    chd_archive_note(
        &inner, inner.place == inner.size && run->latest[0].inner_size ? CHD_OK : CHD_ERROR_DATA);
    if (run->latest[1].inner_size == 0) {
        clear_snapshot(&run->latest[1]);
    }
    return inner.status;
}

bool chd_saved_edge_probability(const chd_snapshot *snapshot, double *probability) {
    if (!snapshot || !snapshot->inner) {
        return false;
    }
    chd_archive inner = chd_archive_to_load(snapshot->inner, snapshot->inner_size);
    return CHD_ARCHIVE(&inner, *probability) &&
           (isnan(*probability) || (*probability > 0 && *probability <= 0.5));
}

static chd_status search_second(const chd_stages *stages, staged_run *run, const chd_outcome *first,
                                chd_general_outcome *second) {
    const chd_plan *plan = &stages->plan;
    chd_problem problem = plan->problem;
    problem.required = stages->required;
    problem.screened = &run->screened;
    chd_general_plan general = {&problem, &first->graphs[0].edges, stages->stated,
                                CHD_RUN_SETTINGS_OF(plan), stages->favours_chordal};
    general.run.hooks = hooks_of_stage(run, 1);
    general.run.steps = (uint64_t)ceil((1 - first_part) * (double)plan->steps);
    general.run.seconds = fmax(plan->seconds - first->seconds, plan->seconds / 10);
    chd_status status = chd_ranks_take_max(&plan->hooks.ranks, &general.run.seconds, 1);
    return status ? status : chd_search_general(&general, second);
}

/* Without a stated budget a long first stage is cut down likewise on Gaussian data. For others its
 * graph is the one that is saved as a model, so it is cut only where the steps are dear. */
static uint64_t first_steps(const chd_plan *plan) {
    const chd_statistics *statistics = chd_scorer_statistics(plan->problem.scorer);
    const chd_strategy *strategy = chd_choose_strategy(plan);
    if (plan->steps || plan->seconds > 0 || !strategy) {
        return (uint64_t)ceil(first_part * (double)plan->steps);
    }
    int variables = chd_statistics_variables(statistics);
    double whole = (double)chd_search_steps(plan, strategy, variables), part = whole;
    if (chd_statistics_kind(statistics) == CHD_GAUSSIAN) {
        part = fmax(first_part * whole, short_first_stage);
    } else if (chd_statistics_kind(statistics) == CHD_MIXED) {
        part =
            fmax(whole * cheap_mixed_rows / chd_statistics_n(statistics), min_sweeps * variables);
    }
    return part < whole ? (uint64_t)part : 0;
}

chd_status chd_search_in_stages(const chd_stages *stages, chd_outcome *first,
                                chd_general_outcome *second) {
    *first = (chd_outcome){0};
    *second = (chd_general_outcome){.fit.score = NAN};
    staged_run run = {&stages->plan.hooks, .edge_probability = stages->edge_probability};
    chd_status status = load(&run);
    chd_plan plan = stages->plan;
    plan.hooks = hooks_of_stage(&run, 0);
    plan.problem.screened = &run.screened;
    plan.steps = first_steps(&plan);
    plan.seconds *= first_part;
    status = status ? status : chd_search(&plan, first);
    first->seconds += stages->seconds_spent;
    for (size_t i = 0; i < first->trace_count; i++) {
        first->trace[i].seconds += stages->seconds_spent;
    }
    bool is_cancelled = first->ending == CHD_ENDED_CANCELLED;
    status = status ? status : chd_ranks_take_any(&plan.hooks.ranks, &is_cancelled);
    if (!status && !is_cancelled) {
        status = search_second(stages, &run, first, second);
    }
    first->ending = is_cancelled ? CHD_ENDED_CANCELLED : first->ending;
    clear_snapshot(&run.latest[0]);
    clear_snapshot(&run.latest[1]);
    free(run.screened.partners);
    return status ? status : run.status;
}
