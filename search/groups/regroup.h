/* The search for the best partition of a cloud, and so for the number of groups. */
#ifndef CHD_SEARCH_GROUPS_REGROUP_H
#define CHD_SEARCH_GROUPS_REGROUP_H

#include "search/driver.h"
#include "search/groups/grouping.h"

enum {
    CHD_MAX_GROUPS = 1000,
    CHD_DEFAULT_GROUP_CHAINS = 4
};

/* Everything is borrowed. A count or a budget of zero leaves the choice to the search. */
typedef struct chd_group_plan {
    const chd_group_scorer *scorer;
    int min, max;         /* groups: 1 ≤ min ≤ max ≤ the points, and CHD_MAX_GROUPS */
    chd_run_settings run; /* a step compares a point with a group */
} chd_group_plan;

typedef struct chd_group_outcome {
    chd_grouping best;
    double score;
    double one_group_score;
    int chains, chains_at_best;
    uint64_t steps;
    double seconds;
    chd_ending ending;
} chd_group_outcome;

/* Unless the budget is time, the outcome does not depend on the threads. The caller clears
 * outcome->best, also on failure. */
chd_status chd_regroup(const chd_group_plan *plan, chd_group_outcome *outcome);

#endif
