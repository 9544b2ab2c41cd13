/* What makes the rows of several groups exchangeable, and their exchange. A row whose group is −1
 * takes no part. */
#ifndef CHD_DATA_WITHIN_GROUPS_H
#define CHD_DATA_WITHIN_GROUPS_H

#include "base/random.h"
#include "data/data.h"

/* Makes a view in which each continuous column has mean 0 and variance 1 in every group. That
 * changes no group's network, but a mixture of unequal means would have edges of its own.
 * The caller clears the view, which starts as zeros, also on failure. */
chd_status chd_standardise_within(const chd_data *data, const int *groups, int group_count,
                                  chd_data *view);
void chd_standardised_clear(chd_data *view);

/* Shuffles the groups among each subject's rows, or if `subjects` is NULL among all the rows. */
chd_status chd_permute_groups(size_t rows, const int *subjects, int subject_count,
                              chd_random *random, int *groups);

#endif
