/* A partition of a cloud's points, with the statistics of its groups. */
#ifndef CHD_SEARCH_GROUPS_GROUPING_H
#define CHD_SEARCH_GROUPS_GROUPING_H

#include "scoring/groups/blocks.h"

/* Owns its arrays, and borrows the scorer. No group below `count` is empty. */
typedef struct chd_grouping {
    const chd_group_scorer *scorer;
    int count, capacity;
    int *labels; /* of each point */
    void *groups;
    double *work; /* NULL unless there are CHD_MANY_VARIABLES */
} chd_grouping;

/* All points start in one group. The caller clears the grouping, also on failure. */
chd_status chd_grouping_init(const chd_group_scorer *scorer, int capacity, chd_grouping *grouping);
void chd_grouping_clear(chd_grouping *grouping);

/* Both have the same scorer and capacity. */
void chd_grouping_copy(chd_grouping *to, const chd_grouping *from);

chd_group *chd_grouping_at(const chd_grouping *grouping, int group);

/* Makes the groups from `first` on afresh, from the labels. */
void chd_grouping_tally(chd_grouping *grouping, int first);

/* Exchanges the numbers of two groups. */
void chd_grouping_swap(chd_grouping *grouping, int a, int b);

double chd_grouping_score(const chd_grouping *grouping);

/* What merging two groups would add to the score, and the merge itself, for a < b. The last group
 * takes the number b. */
double chd_grouping_merge_gain(chd_grouping *grouping, int a, int b);
void chd_grouping_merge(chd_grouping *grouping, int a, int b);

/* Moves a point that is not alone in its group, if that raises the score. */
bool chd_grouping_try_move(chd_grouping *grouping, int point, int to);

#endif
