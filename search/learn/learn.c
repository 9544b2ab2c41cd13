#include "search/learn/learn.h"

#include <math.h>
#include <stdlib.h>

#include "data/draws.h"
#include "search/learn/em.h"
#include "search/learn/warnings.h"

typedef struct search_job {
    chd_plan plan;
    chd_outcome *outcome;
} search_job;

static chd_status run_search(void *job, const chd_hooks *hooks) {
    search_job *work = job;
    work->plan.hooks = *hooks;
    if (hooks->resumed && !hooks->resumed->inner) {
        work->plan.starts = hooks->resumed->graphs;
        work->plan.start_count = (size_t)hooks->resumed->chains;
        work->plan.keep_start = true;
    }
    return chd_search(&work->plan, work->outcome);
}

static bool stop_at_once(void *user, const char *stage, double done, double best_score) {
    (void)user, (void)stage, (void)done, (void)best_score;
    return false;
}

/* A search that ends at once returns its start. */
static chd_status return_start(search_job *work) {
    work->plan.progress = stop_at_once;
    work->plan.strategy = "greedy";
    work->plan.setting_count = 0;
    return chd_search(&work->plan, work->outcome);
}

static chd_status explain_search(chd_reporter *reporter, const chd_strategy_traits *strategy,
                                 int variables, chd_status status) {
    switch (status) {
    case CHD_ERROR_LIMIT:
        return CHD_FAIL(reporter, status,
                        "%d variables are too many for --strategy %s, which is sure to manage %d; "
                        "choose fewer with --columns, or use --strategy auto",
                        variables, strategy->name, strategy->max_variables);
    case CHD_ERROR_CANCELLED:
        return CHD_FAIL(reporter, status, "stopped before the search had any graph");
    case CHD_ERROR_GRAPH:
    case CHD_ERROR_OPTION:
        return CHD_FAIL(reporter, status, "--strategy %s cannot search under these options",
                        strategy->name);
    default:
        return status;
    }
}

/* Processes that work apart may not all have seen an interruption, so they agree on it. */
static chd_status search_decomposable(chd_reporter *reporter, const chd_learn_settings *settings,
                                      const chd_persistence *persistence, chd_setup *setup,
                                      chd_outcome *outcome) {
    const chd_hooks *hooks = &persistence->hooks;
    chd_completions starts;
    chd_status status = chd_find_starts(reporter, setup, &starts);
    if (!status) {
        chd_warn_score(reporter, setup);
        status = setup->imputation ? chd_run_em(reporter, settings, setup, &starts) : CHD_OK;
    }
    bool is_stopped = status == CHD_ERROR_CANCELLED;
    status = status && !is_stopped ? status : chd_ranks_take_any(&hooks->ranks, &is_stopped);
    if (!status) {
        search_job work = {chd_search_plan(reporter, settings, setup, &starts), outcome};
        status = is_stopped            ? return_start(&work)
                 : persistence->resume ? persistence->resume(hooks->user, run_search, &work)
                                       : run_search(&work, hooks);
        status = explain_search(reporter, settings->strategy, setup->data->count, status);
    }
    chd_completions_clear(&starts);
    is_stopped = outcome->ending == CHD_ENDED_CANCELLED;
    status = status ? status : chd_ranks_take_any(&hooks->ranks, &is_stopped);
    outcome->ending = is_stopped ? CHD_ENDED_CANCELLED : outcome->ending;
    return status;
}

/* exp(score) over its sum across all graphs if that is known, or else across those returned. */
static chd_status normalise_scores(chd_fit *fit) {
    const chd_outcome *outcome = &fit->outcome;
    fit->probabilities = calloc(outcome->graph_count, sizeof *fit->probabilities);
    if (!fit->probabilities) {
        return CHD_ERROR_MEMORY;
    }
    double best = outcome->graphs[0].score, sum = 0;
    for (size_t i = 0; i < outcome->graph_count; i++) {
        sum += fit->probabilities[i] = exp(outcome->graphs[i].score - best);
    }
    double total = isnan(outcome->log_total) ? sum : fmax(sum, exp(outcome->log_total - best));
    for (size_t i = 0; i < outcome->graph_count; i++) {
        fit->probabilities[i] /= total;
    }
    return CHD_OK;
}

/* Takes over `outcome` once there is a fit. */
static chd_status fit_best(chd_reporter *reporter, chd_setup *setup, chd_outcome *outcome,
                           chd_fit **fit) {
    chd_status status = chd_fit_graph(setup, &outcome->graphs[0].edges, fit);
    if (status) {
        return status;
    }
    (*fit)->searched = true;
    (*fit)->outcome = *outcome;
    *outcome = (chd_outcome){0};
    chd_warn_rounding(reporter, *fit);
    status = normalise_scores(*fit);
    return status ? status : chd_warn_limits(reporter, setup, *fit);
}

chd_status chd_learn_fit(chd_reporter *reporter, const chd_learn_settings *settings,
                         const chd_persistence *persistence, chd_setup *setup, chd_fit **fit) {
    *fit = NULL;
    chd_outcome outcome = {0};
    chd_status status = search_decomposable(reporter, settings, persistence, setup, &outcome);
    status = status ? status : fit_best(reporter, setup, &outcome, fit);
    chd_outcome_clear(&outcome);
    status =
        status ? status : chd_fit_observed(reporter, setup, &(*fit)->outcome.graphs[0].edges, *fit);
    if (status || !settings->resamples) {
        return status;
    }
    if ((*fit)->outcome.ending == CHD_ENDED_CANCELLED) {
        chd_warn(reporter, "The search was interrupted, so there is no bootstrap.");
        return CHD_OK;
    }
    return chd_run_bootstrap(reporter, settings, persistence, (*fit)->data, &(*fit)->bootstrap);
}

chd_status chd_learn_replicate(chd_reporter *reporter, const chd_learn_settings *settings,
                               const chd_data *view, chd_fit **fit) {
    *fit = NULL;
    chd_setup setup = {0};
    chd_status status = chd_check_columns_vary(reporter, view);
    status = status ? status : chd_setup_init(reporter, view, &settings->setup, &setup);
    status =
        status ? status : chd_learn_fit(reporter, settings, &(chd_persistence){0}, &setup, fit);
    chd_setup_clear(&setup);
    return status;
}
