#include "search/learn/learn.h"

#include <math.h>
#include <stdlib.h>

#include "data/draws.h"
#include "model/fit/any_graph.h"
#include "search/learn/em.h"
#include "search/learn/factors.h"
#include "search/learn/two_stages.h"
#include "search/learn/warnings.h"

typedef struct search_job {
    chd_stages stages;
    bool has_second_stage;
    chd_outcome outcome;
    chd_general_outcome second; /* with a score of NaN unless that stage ran */
} search_job;

static chd_status run_search(void *job, const chd_hooks *hooks) {
    search_job *work = job;
    chd_plan *plan = &work->stages.plan;
    plan->hooks = *hooks;
    if (hooks->resumed && !hooks->resumed->inner) {
        plan->starts = hooks->resumed->graphs;
        plan->start_count = (size_t)hooks->resumed->chains;
        plan->keep_start = true;
    }
    chd_outcome_clear(&work->outcome);
    chd_general_outcome_clear(&work->second);
    work->second.fit.score = NAN;
    return work->has_second_stage
               ? chd_search_in_stages(&work->stages, &work->outcome, &work->second)
               : chd_search(plan, &work->outcome);
}

static bool stop_at_once(void *user, const char *stage, double done, double best_score) {
    (void)user, (void)stage, (void)done, (void)best_score;
    return false;
}

/* A search that ends at once returns its start. */
static chd_status return_start(search_job *work) {
    chd_plan *plan = &work->stages.plan;
    plan->progress = stop_at_once;
    plan->strategy = "greedy";
    plan->setting_count = 0;
    return chd_search(plan, &work->outcome);
}

static chd_status explain_search(chd_reporter *reporter, const chd_strategy_traits *strategy,
                                 int variables, chd_status status) {
    switch (status) {
    case CHD_ERROR_LIMIT:
        return CHD_FAIL(reporter, status,
                        "%d variables are too many for --strategy %s, which takes %d; "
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

/* If no allowed decomposable graph holds the stated edges, a first stage does without them, under
 * the `relaxed` settings, and leaves them to the second. */
static chd_status find_starts(chd_reporter *reporter, bool has_second_stage, chd_setup *setup,
                              chd_setup_settings *relaxed, chd_completions *starts) {
    chd_edges stated = {0};
    bool is_decomposable = true;
    chd_status status = CHD_OK;
    if (has_second_stage) {
        status = chd_edges_append(&stated, &setup->given->start);
        status = status ? status
                        : chd_check_not_forbidden(reporter, setup, &stated, "the starting graph");
        status = status ? status : chd_edges_append(&stated, &setup->given->required);
        status = status ? status : chd_is_decomposable(setup, &stated, &is_decomposable);
        chd_edges_clear(&stated);
    }
    if (status || is_decomposable) {
        return status ? status : chd_find_starts(reporter, setup, starts);
    }
    chd_reporter quiet = {.on_progress = reporter->on_progress,
                          .progress_user = reporter->progress_user};
    relaxed->start = (chd_edges){0};
    setup->given = relaxed;
    status = chd_find_starts(&quiet, setup, starts);
    if (status == CHD_ERROR_GRAPH || status == CHD_ERROR_LIMIT) {
        chd_completions_clear(starts);
        relaxed->required = (chd_edges){0};
        return chd_find_starts(reporter, setup, starts);
    }
    return status == CHD_ERROR_CANCELLED ? CHD_FAIL(reporter, status, "%s", quiet.message) : status;
}

/* Processes must agree on an interruption before they next work together. */
static chd_status impute(chd_reporter *reporter, const chd_learn_settings *settings,
                         const chd_hooks *hooks, chd_setup *setup, chd_completions *starts) {
    chd_status status = chd_run_em(reporter, settings, setup, starts);
    status = status || settings->plan.top < 2 ? status : chd_discount_missing(reporter, setup);
    bool is_stopped = status == CHD_ERROR_CANCELLED;
    status = status && !is_stopped ? status : chd_ranks_take_any(&hooks->ranks, &is_stopped);
    return !status && is_stopped ? CHD_ERROR_CANCELLED : status;
}

/* All that comes before the search proper. CHD_ERROR_CANCELLED leaves `starts` fit for use. */
static chd_status prepare(chd_reporter *reporter, const chd_learn_settings *settings,
                          const chd_hooks *hooks, chd_setup *setup, chd_setup_settings *relaxed,
                          chd_completions *starts, search_job *work) {
    chd_status status = find_starts(reporter, work->has_second_stage, setup, relaxed, starts);
    if (status) {
        return status;
    }
    chd_warn_score(reporter, setup);
    status = setup->imputation ? impute(reporter, settings, hooks, setup, starts) : CHD_OK;
    if (status || !work->has_second_stage || !settings->learns_edge_prior) {
        return status;
    }
    const chd_setup_settings *first_stage = setup->given;
    setup->given = &settings->setup;
    status = chd_learn_edge_prior(reporter, settings, hooks, setup, &work->stages);
    setup->given = first_stage;
    return status;
}

/* Processes that work apart may not all have seen an interruption, so they agree on it. */
static chd_status search(chd_reporter *reporter, const chd_learn_settings *settings,
                         const chd_persistence *persistence, chd_setup *setup, search_job *work) {
    const chd_hooks *hooks = &persistence->hooks;
    const chd_setup_settings *given = setup->given;
    chd_setup_settings relaxed = *given;
    chd_completions starts = {0};
    chd_status status = prepare(reporter, settings, hooks, setup, &relaxed, &starts, work);
    bool is_stopped = status == CHD_ERROR_CANCELLED;
    status = status && !is_stopped ? status : chd_ranks_take_any(&hooks->ranks, &is_stopped);
    if (!status) {
        work->stages.plan = chd_search_plan(reporter, settings, setup, &starts);
        work->stages.favours_chordal = settings->favours_chordal;
        work->stages.required = given->required;
        work->stages.stated = given->start.count ? &given->start : NULL;
        status = is_stopped            ? return_start(work)
                 : persistence->resume ? persistence->resume(hooks->user, run_search, work)
                                       : run_search(work, hooks);
        bool lacks_edges =
            isnan(work->second.fit.score) && relaxed.required.count < given->required.count;
        status = explain_search(reporter, settings->strategy, setup->data->count,
                                !status && lacks_edges ? CHD_ERROR_CANCELLED : status);
    }
    setup->given = given;
    chd_completions_clear(&starts);
    is_stopped = work->outcome.ending == CHD_ENDED_CANCELLED;
    status = status ? status : chd_ranks_take_any(&hooks->ranks, &is_stopped);
    work->outcome.ending = is_stopped ? CHD_ENDED_CANCELLED : work->outcome.ending;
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

/* Takes over the outcome once there is a fit. */
static chd_status fit_best(chd_reporter *reporter, const chd_learn_settings *settings,
                           chd_setup *setup, search_job *work, chd_fit **fit) {
    chd_outcome *outcome = &work->outcome;
    chd_status status =
        isnan(work->second.fit.score)
            ? chd_fit_best_decomposable(reporter, setup, outcome, fit)
            : chd_fit_better(reporter, setup, settings, outcome, &work->second, fit);
    if (status) {
        return status;
    }
    (*fit)->searched = true;
    (*fit)->outcome = *outcome;
    (*fit)->edge_probability = fmax(work->stages.edge_probability, 0);
    (*fit)->score_forgone = work->second.score_forgone;
    *outcome = (chd_outcome){0};
    chd_warn_rounding(reporter, *fit);
    status = normalise_scores(*fit);
    status = status || !work->has_second_stage ? status : chd_fit_signs(*fit);
    return status || (*fit)->is_general ? status : chd_warn_limits(reporter, setup, *fit);
}

/* Processes that work apart may not all have seen an interruption, so they agree on it. */
static chd_status find_factors(chd_reporter *reporter, const chd_learn_settings *settings,
                               const chd_ranks *ranks, chd_setup *setup,
                               chd_factor_search *factors) {
    chd_status status = chd_take_off_factors(reporter, settings, setup, factors);
    bool is_stopped = status == CHD_ERROR_CANCELLED;
    status = status && !is_stopped ? status : chd_ranks_take_any(ranks, &is_stopped);
    return !status && is_stopped ? CHD_FAIL(reporter, CHD_ERROR_CANCELLED,
                                            "stopped while the factors were being fitted")
                                 : status;
}

static bool may_hide_factor(const chd_learn_settings *settings, const chd_fit *fit) {
    return !settings->factors && !settings->is_replicate && fit->allows_any_graph &&
           fit->precision_diagonal && fit->outcome.ending != CHD_ENDED_CANCELLED &&
           fit->outcome.ending != CHD_ENDED_SECONDS;
}

chd_status chd_learn_fit(chd_reporter *reporter, const chd_learn_settings *settings,
                         const chd_persistence *persistence, chd_setup *setup, chd_fit **fit) {
    *fit = NULL;
    search_job work = {
        {.edge_probability = NAN}, chd_searches_all_graphs(settings), .second.fit.score = NAN};
    chd_factor_search factors = {0};
    chd_status status = settings->factors ? find_factors(reporter, settings,
                                                         &persistence->hooks.ranks, setup, &factors)
                                          : CHD_OK;
    status = status ? status : search(reporter, settings, persistence, setup, &work);
    status = status ? status : fit_best(reporter, settings, setup, &work, fit);
    chd_outcome_clear(&work.outcome);
    chd_general_outcome_clear(&work.second);
    if (!status && settings->factors) {
        status = chd_put_back_factors(&factors, setup, *fit);
    } else if (!status && may_hide_factor(settings, *fit)) {
        status = chd_look_for_factor(reporter, setup, *fit);
    }
    chd_factor_search_clear(&factors);
    status = status ? status : chd_fit_observed(reporter, setup, *fit);
    if (status || !settings->resamples) {
        return status;
    }
    if ((*fit)->outcome.ending == CHD_ENDED_CANCELLED) {
        chd_warn(reporter, "The search was interrupted, so there is no bootstrap.");
        return CHD_OK;
    }
    /* Resamples inflate weak edges, so each would overestimate the density. */
    chd_learn_settings fixed = *settings;
    fixed.learns_edge_prior = false;
    fixed.factors = (*fit)->factors.count;
    fixed.setup.score.edge_probability = setup->settings.edge_probability;
    return chd_run_bootstrap(reporter, &fixed, persistence, (*fit)->data, &(*fit)->bootstrap);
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

chd_status chd_learn_network(chd_reporter *reporter, const chd_learn_settings *settings,
                             const chd_data *view, chd_network *network) {
    chd_fit *fit = NULL;
    chd_status status = chd_learn_replicate(reporter, settings, view, &fit);
    status = status ? status : chd_fit_network(fit, network);
    chd_fit_free(fit);
    return status;
}
