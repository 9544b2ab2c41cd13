#include "engine/learn/em.h"

#include <math.h>
#include <string.h>

#include "base/random.h"
#include "engine/context.h"

enum {
    MAX_ROUNDS = 25
};

chd_status chd_setup_with_missing(chd_context *context, const chd_data *data, chd_purpose purpose,
                                  chd_setup *setup, chd_imputation **imputation) {
    *imputation = NULL;
    if (!data->missing_cells) {
        return chd_setup_init(context, data, purpose, setup);
    }
    if (chd_option_number(context, "top") > 1) {
        return CHD_FAIL(
            &context->reporter, CHD_ERROR_OPTION,
            "--top does not apply with --missing em, whose score favours the graph that "
            "filled the gaps; use --bootstrap to see how sure each edge is");
    }
    chd_status status =
        chd_imputation_new(data, (uint64_t)chd_option_number(context, "seed"), imputation);
    return status ? status : chd_setup_init(context, &(*imputation)->completed, purpose, setup);
}

chd_status chd_complete_under(chd_context *context, const chd_edges *graph, chd_setup *setup,
                              chd_imputation *imputation) {
    chd_status status = chd_impute(context, imputation, graph);
    if (status && status != CHD_ERROR_CANCELLED) {
        return status;
    }
    chd_status renewal = chd_setup_renew(context, setup);
    return renewal ? renewal : status;
}

/* Replaces `starts` by the best graph of a short search, and says whether that is a new one. */
static chd_status improve(const chd_chosen_plan *chosen, const chd_setup *setup, int round,
                          chd_completions *starts, bool *is_new) {
    chd_plan plan = chosen->plan;
    plan.problem = chd_setup_problem(setup);
    plan.starts = starts->graphs;
    plan.start_count = starts->count;
    plan.keep_start |= round > 0;
    plan.seed = chd_scramble(plan.seed + (uint64_t)round);
    plan.seconds = 0;
    uint64_t steps = chosen->strategy->is_random ? chd_short_steps(setup->data->count) : 0;
    plan.steps = steps && (!plan.steps || steps < plan.steps) ? steps : plan.steps;
    chd_outcome outcome;
    chd_status status = chd_search(&plan, &outcome);
    if (status) {
        return status;
    }
    const chd_edges *old = &starts->graphs[0];
    chd_edges *best = &outcome.graphs[0].edges;
    *is_new = best->count != old->count ||
              (old->count && memcmp(best->items, old->items, old->count * sizeof *old->items) != 0);
    chd_completions_clear(starts);
    starts->graphs[starts->count++] = *best;
    *best = (chd_edges){0};
    status = outcome.ending == CHD_ENDED_CANCELLED ? CHD_ERROR_CANCELLED : CHD_OK;
    chd_outcome_clear(&outcome);
    return status;
}

/* A new completion can make a clique singular, or too large for the sample. */
static chd_status check_start(chd_context *context, chd_setup *setup, chd_completions *starts) {
    while (starts->count > 1) {
        chd_edges_clear(&starts->graphs[--starts->count]);
    }
    chd_status status = chd_check_cliques(context, setup, &starts->graphs[0], "the graph so far");
    if (status == CHD_ERROR_GRAPH) {
        chd_completions_clear(starts);
        status = chd_find_starts(context, setup, starts);
    }
    return status;
}

chd_status chd_run_em(chd_context *context, const chd_chosen_plan *chosen, chd_setup *setup,
                      chd_imputation *imputation, chd_completions *starts) {
    chd_edges first = {0};
    chd_status status = chd_edges_append(&first, &starts->graphs[0]);
    bool is_new = true;
    while (!status && is_new) {
        status = chd_complete_under(context, &starts->graphs[0], setup, imputation);
        if (!status || status == CHD_ERROR_CANCELLED) {
            chd_status checked = check_start(context, setup, starts);
            status = checked ? checked : status;
        }
        if (status || imputation->rounds == MAX_ROUNDS) {
            break;
        }
        status = improve(chosen, setup, imputation->rounds++, starts, &is_new);
    }
    imputation->settled &= !status && !is_new;
    if (status) {
        chd_edges_clear(&first);
    } else { /* chains that all set out from EM's graph would agree at once, and end the search */
        starts->graphs[1] = first;
        starts->count = 2;
    }
    return status;
}

chd_status chd_adopt_imputation(chd_context *context, const chd_edges *graph, chd_fit *fit,
                                chd_imputation **imputation) {
    fit->imputation = *imputation;
    *imputation = NULL;
    fit->data = fit->imputation->observed;
    fit->deviance = fit->deviance_df = fit->deviance_p = NAN;
    if (fit->searched) {
        fit->outcome.proven = false;
        fit->outcome.log_total = fit->shares[0] = NAN;
    }
    if (!fit->imputation->settled && fit->outcome.ending != CHD_ENDED_CANCELLED) {
        chd_warn(&context->reporter,
                 "EM had not settled when it reached its limit. Columns that are mostly "
                 "gaps slow it down; consider leaving them out with --exclude.");
    }
    return chd_observed_log_likelihood(context, fit->imputation, graph, &fit->log_likelihood);
}
