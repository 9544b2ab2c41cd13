/* The job `learn`: pose the problem, search, and fit the best graph. */
#include "engine/learn/learn.h"

#include <math.h>
#include <stdlib.h>

#include "engine/checkpoint/checkpoint.h"
#include "engine/checkpoint/ranks.h"
#include "engine/context.h"
#include "engine/learn/allowed.h"
#include "engine/learn/em.h"
#include "engine/learn/memory_estimate.h"
#include "engine/learn/warnings.h"
#include "engine/write/fit_result.h"

static chd_status refuse_size(chd_context *context, const chd_strategy_traits *strategy,
                              int count) {
    return CHD_FAIL(&context->reporter, CHD_ERROR_LIMIT,
                    "%d variables are too many for --strategy %s, which is sure to manage %d; "
                    "choose fewer with --columns, or use --strategy auto",
                    count, strategy->name, strategy->max_variables);
}

static bool stop_at_once(void *user, const char *stage, double done, double best_score) {
    (void)user, (void)stage, (void)done, (void)best_score;
    return false;
}

typedef struct errand {
    chd_plan plan;
    chd_outcome *outcome;
} errand;

static chd_status run_search(void *job, const chd_hooks *hooks) {
    errand *work = job;
    work->plan.hooks = *hooks;
    if (hooks->resumed && !hooks->resumed->inner) {
        work->plan.starts = hooks->resumed->graphs;
        work->plan.start_count = (size_t)hooks->resumed->chains;
        work->plan.keep_start = true;
    }
    return chd_search(&work->plan, work->outcome);
}

/* Processes that work apart may not all have seen an interruption. */
static chd_status agree_on_stopping(chd_context *context, bool *is_stopped) {
    return chd_explain_ranks(context, chd_ranks_take_any(&context->ranks, is_stopped));
}

static chd_status search_from(chd_context *context, const chd_chosen_plan *chosen,
                              const chd_completions *starts, bool is_stopped,
                              chd_checkpoint *checkpoint, chd_outcome *outcome) {
    errand work = {chosen->plan, outcome};
    work.plan.problem = chd_setup_problem(checkpoint->setup);
    work.plan.starts = starts->graphs;
    work.plan.start_count = starts->count;
    if (is_stopped) { /* a search that ends at once returns its start */
        work.plan.progress = stop_at_once;
        work.plan.strategy = "greedy";
        work.plan.setting_count = 0;
    }
    chd_status status = is_stopped ? chd_search(&work.plan, outcome)
                                   : chd_checkpoint_run(checkpoint, run_search, &work);
    switch (status) {
    case CHD_ERROR_LIMIT:
        return refuse_size(context, chosen->strategy, checkpoint->setup->data->count);
    case CHD_ERROR_CANCELLED:
        return CHD_FAIL(&context->reporter, status, "stopped before the search had any graph");
    case CHD_ERROR_GRAPH:
    case CHD_ERROR_OPTION:
        return CHD_FAIL(&context->reporter, status,
                        "--strategy %s cannot search under these options", work.plan.strategy);
    default:
        return status;
    }
}

static chd_status search(chd_context *context, const chd_chosen_plan *chosen,
                         chd_imputation *imputation, chd_checkpoint *checkpoint,
                         chd_outcome *outcome) {
    chd_setup *setup = checkpoint->setup;
    chd_completions starts;
    chd_status status = chd_find_starts(context, setup, &starts);
    if (!status) {
        chd_warn_score(context, setup);
        status = imputation ? chd_run_em(context, chosen, setup, imputation, &starts) : CHD_OK;
    }
    bool is_stopped = status == CHD_ERROR_CANCELLED;
    status = status && !is_stopped ? status : agree_on_stopping(context, &is_stopped);
    status =
        status ? status : search_from(context, chosen, &starts, is_stopped, checkpoint, outcome);
    chd_completions_clear(&starts);
    is_stopped = outcome->ending == CHD_ENDED_CANCELLED;
    status = status ? status : agree_on_stopping(context, &is_stopped);
    if (!status) {
        outcome->ending = is_stopped ? CHD_ENDED_CANCELLED : outcome->ending;
        chd_note_idle_ranks(context, outcome->chains);
    }
    return status;
}

/* exp(score) over its sum across all graphs if that is known, or else across those returned. */
static chd_status share_out(chd_fit *fit) {
    const chd_outcome *outcome = &fit->outcome;
    fit->shares = calloc(outcome->graph_count, sizeof *fit->shares);
    if (!fit->shares) {
        return CHD_ERROR_MEMORY;
    }
    double best = outcome->graphs[0].score, sum = 0;
    for (size_t i = 0; i < outcome->graph_count; i++) {
        sum += fit->shares[i] = exp(outcome->graphs[i].score - best);
    }
    double total = isnan(outcome->log_total) ? sum : fmax(sum, exp(outcome->log_total - best));
    for (size_t i = 0; i < outcome->graph_count; i++) {
        fit->shares[i] /= total;
    }
    return CHD_OK;
}

/* Takes over `outcome` once there is a fit. */
static chd_status fit_best(chd_context *context, chd_setup *setup, chd_outcome *outcome,
                           chd_fit **fit) {
    chd_status status = chd_fit_graph(setup, &outcome->graphs[0].edges, fit);
    if (status) {
        return status;
    }
    (*fit)->searched = true;
    (*fit)->outcome = *outcome;
    *outcome = (chd_outcome){0};
    chd_warn_rounding(context, *fit);
    status = share_out(*fit);
    return status ? status : chd_warn_limits(context, setup, *fit);
}

chd_status chd_learn_fit(chd_context *context, const chd_data *data, chd_setup *setup,
                         chd_fit **fit) {
    *fit = NULL;
    chd_chosen_plan chosen = {0};
    chd_outcome outcome = {0};
    chd_imputation *imputation = NULL;
    chd_checkpoint checkpoint = {0};
    chd_status status = chd_choose_plan(context, &chosen);
    status = status ? status : chd_check_bootstrap(context, data);
    status =
        status ? status : chd_setup_with_missing(context, data, CHD_FOR_SEARCH, setup, &imputation);
    status = status ? status : chd_checkpoint_open(context, "learn", data, setup, &checkpoint);
    status = status ? status : search(context, &chosen, imputation, &checkpoint, &outcome);
    status = status ? status : fit_best(context, setup, &outcome, fit);
    if (!status && imputation) {
        status = chd_adopt_imputation(context, &(*fit)->outcome.graphs[0].edges, *fit, &imputation);
    }
    chd_imputation_free(imputation);
    chd_outcome_clear(&outcome);
    chd_chosen_plan_clear(&chosen);
    if (!status && chd_option_given(context, "bootstrap")) {
        if ((*fit)->outcome.ending == CHD_ENDED_CANCELLED) {
            chd_warn(&context->reporter, "The search was interrupted, so there is no bootstrap.");
        } else {
            status = chd_run_bootstrap(context, data, &checkpoint, &(*fit)->bootstrap);
        }
    }
    chd_checkpoint_clear(&checkpoint);
    return status;
}

chd_status chd_learn(chd_context *context, const chd_data *data, chd_result **result) {
    *result = NULL;
    chd_setup setup = {0};
    chd_fit *fit = NULL;
    chd_status status = chd_refuse_options(context, &chd_stated_graph_options, "learn");
    int resamples = (int)chd_option_or(context, "bootstrap", 0);
    status = status ? status : chd_check_learning_fits(context, data, resamples);
    status = status ? status : chd_learn_fit(context, data, &setup, &fit);
    status = status ? status : chd_fit_nodes(context, &setup, fit);
    chd_setup_clear(&setup);
    if (status) {
        chd_fit_free(fit);
    } else {
        status = chd_fit_result(context, fit, result);
    }
    return chd_finish(&context->reporter, status);
}
