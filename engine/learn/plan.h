/* How to search, as the options say it. */
#ifndef CHD_ENGINE_LEARN_PLAN_H
#define CHD_ENGINE_LEARN_PLAN_H

#include "search/search.h"

/* Owns `settings`, which the plan borrows. */
typedef struct chd_chosen_plan {
    chd_plan plan; /* all but its problem and its starts */
    const chd_strategy_traits *strategy;
    chd_setting_value *settings;
} chd_chosen_plan;

/* The caller clears `chosen`, also on failure. */
chd_status chd_choose_plan(chd_context *context, chd_chosen_plan *chosen);
void chd_chosen_plan_clear(chd_chosen_plan *chosen);

/* The seed, the budget, the threads and the callback. */
chd_run_settings chd_read_run_settings(const chd_context *context);

/* The budget of a search that is repeated many times. */
uint64_t chd_short_steps(int variables);

#endif
