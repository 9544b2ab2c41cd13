/* One chain of the search for groups. A trial merges some neighbouring groups, splits the pool
 * afresh, and improves the pieces by moves and merges. The chain keeps it if the score rose. */
#ifndef CHD_SEARCH_GROUPS_TRIALS_H
#define CHD_SEARCH_GROUPS_TRIALS_H

#include "base/timer.h"
#include "search/groups/regroup.h"
#include "search/groups/scatter.h"

/* What moving a point to its best other group is forecast to gain. */
typedef struct chd_prospect {
    double leaving, joining;
    int from, to;
} chd_prospect;

/* Borrows the plan and the timer. */
typedef struct chd_group_chain {
    const chd_group_plan *plan;
    chd_timer *timer;
    int worker;
    uint64_t steps, budget;

    chd_grouping best, trial;
    double score; /* of the best; −∞ before the first trial */
    int failures; /* since the score last rose */
    chd_scatterer *scatterer;
    chd_prospect *prospects; /* this and the next by point, if the variables are many */
    double *forecasts;
    chd_random random;
} chd_group_chain;

/* The caller clears the chain, also on failure. */
chd_status chd_group_chain_init(const chd_group_plan *plan, chd_timer *timer, int index,
                                chd_group_chain *chain);
void chd_group_chain_clear(chd_group_chain *chain);

/* Whether steps and time remain. */
bool chd_group_chain_may_work(chd_group_chain *chain);

/* After the first, however soon the budget ends, `best` has a number of groups that the plan
 * allows. */
void chd_group_trial(chd_group_chain *chain);

/* Gives `best` the finish that trials are spared: no move or merge then raises its score. */
void chd_group_polish(chd_group_chain *chain);

#endif
