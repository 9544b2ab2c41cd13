/* How much work a search gets, and how it is dealt out in rounds. */
#ifndef CHD_SEARCH_BUDGET_H
#define CHD_SEARCH_BUDGET_H

#include "search/strategy.h"

typedef struct chd_budget {
    uint64_t steps; /* UINT64_MAX if there is no limit on them */
    double expected_steps;
    uint64_t used;

    double progress;    /* at the end of the last round dealt */
    double first_dealt; /* in seconds; the rest is about the last round, for a budget of time */
    double last_dealt;
    uint64_t last_used;
} chd_budget;

/* `is_endless` says that the strategy would never finish by itself. */
chd_budget chd_budget_of(const chd_plan *plan, int variables, bool is_endless);

/* How many chains suit the budget. It never depends on the threads. */
int chd_budget_chains(const chd_budget *budget, int variables);

/* Deals the next round. Unless the budget is time, it depends on the steps used alone, and not on
 * `now`, the seconds so far. */
void chd_budget_deal(chd_budget *budget, chd_timer *timer, double now, chd_turn *turns, int count);

#endif
