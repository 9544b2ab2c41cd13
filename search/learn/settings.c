#include "search/learn/settings.h"

#include <stdlib.h>

bool chd_searches_all_graphs(const chd_learn_settings *settings) {
    return !settings->is_decomposable_only &&
           !chd_score_named(settings->setup.score.name)->decomposable_only;
}

chd_problem chd_setup_problem(const chd_setup *setup) {
    return (chd_problem){.scorer = setup->scorer,
                         .max_clique = setup->max_clique,
                         .required = setup->given->required,
                         .forbidden = setup->given->forbidden,
                         .cache_bytes = setup->given->cache_bytes};
}

chd_plan chd_search_plan(const chd_reporter *reporter, const chd_learn_settings *settings,
                         const chd_setup *setup, const chd_completions *starts) {
    chd_plan plan = settings->plan;
    plan.problem = chd_setup_problem(setup);
    plan.starts = starts->graphs;
    plan.start_count = starts->count;
    plan.seed = settings->setup.seed;
    plan.progress = reporter->on_progress;
    plan.user = reporter->progress_user;
    return plan;
}

/* From experiment: enough to leave greedy search far behind. More trades time for a better score.
 */
uint64_t chd_short_steps(int variables) {
    const uint64_t per_variable = 3000, min = 100000;
    return per_variable * variables > min ? per_variable * variables : min;
}

chd_learn_settings chd_replicate_settings(const chd_learn_settings *settings, int variables,
                                          int workers) {
    chd_learn_settings each = *settings;
    each.setup.start = (chd_edges){0};
    each.setup.cache_bytes /= workers;
    each.plan.keep_start = false;
    each.is_replicate = true;
    each.plan.threads /= workers;
    if (each.strategy->is_random && !each.plan.steps && each.plan.seconds == 0) {
        each.plan.steps = chd_short_steps(variables) * (chd_searches_all_graphs(settings) ? 3 : 1);
    }
    return each;
}

void chd_resamples_free(chd_resample *resamples, int count) {
    for (int b = 0; resamples && b < count; b++) {
        chd_edges_clear(&resamples[b].graph);
        chd_edges_clear(&resamples[b].decomposable);
        free(resamples[b].strengths);
    }
    free(resamples);
}
