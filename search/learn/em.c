#include "search/learn/em.h"

#include <string.h>

#include "base/random.h"

enum {
    MAX_ROUNDS = 25
};

/* Replaces `starts` by the best graph of a short search, and says whether that is a new one. */
static chd_status improve(const chd_reporter *reporter, const chd_learn_settings *settings,
                          const chd_setup *setup, chd_completions *starts, bool *is_new) {
    int round = setup->imputation->rounds++;
    chd_plan plan = chd_search_plan(reporter, settings, setup, starts);
    plan.keep_start |= round > 0;
    plan.seed = chd_scramble(plan.seed + (uint64_t)round);
    plan.seconds = 0;
    uint64_t steps = settings->strategy->is_random ? chd_short_steps(setup->data->count) : 0;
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
static chd_status check_start(chd_reporter *reporter, chd_setup *setup, chd_completions *starts) {
    while (starts->count > 1) {
        chd_edges_clear(&starts->graphs[--starts->count]);
    }
    chd_status status = chd_check_cliques(reporter, setup, &starts->graphs[0], "the graph so far");
    if (status == CHD_ERROR_GRAPH) {
        chd_completions_clear(starts);
        status = chd_find_starts(reporter, setup, starts);
    }
    return status;
}

chd_status chd_run_em(chd_reporter *reporter, const chd_learn_settings *settings, chd_setup *setup,
                      chd_completions *starts) {
    chd_imputation *imputation = setup->imputation;
    chd_edges first = {0};
    chd_status status = chd_edges_append(&first, &starts->graphs[0]);
    bool is_new = true;
    while (!status && is_new) {
        status = chd_complete_under(reporter, &starts->graphs[0], setup);
        if (!status || status == CHD_ERROR_CANCELLED) {
            chd_status checked = check_start(reporter, setup, starts);
            status = checked ? checked : status;
        }
        if (status || imputation->rounds == MAX_ROUNDS) {
            break;
        }
        status = improve(reporter, settings, setup, starts, &is_new);
    }
    imputation->has_converged &= !status && !is_new;
    if (status) {
        chd_edges_clear(&first);
    } else { /* chains that all set out from EM's graph would agree at once, and end the search */
        starts->graphs[1] = first;
        starts->count = 2;
    }
    return status;
}
