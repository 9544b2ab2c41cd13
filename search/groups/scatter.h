/* A first guess at how some points divide: k-means under a random metric. */
#ifndef CHD_SEARCH_GROUPS_SCATTER_H
#define CHD_SEARCH_GROUPS_SCATTER_H

#include "base/random.h"
#include "search/groups/grouping.h"

/* Room for the work on one cloud. */
typedef struct chd_scatterer chd_scatterer;

/* NULL if memory runs out. */
chd_scatterer *chd_scatterer_new(const chd_cloud *cloud, int capacity);
void chd_scatterer_free(chd_scatterer *scatterer);

/* Divides the last group into exactly `parts`, for which it has the members and the grouping has
 * the capacity. Returns the comparisons made between a point and a centre. */
uint64_t chd_scatter(chd_scatterer *scatterer, chd_grouping *grouping, int parts,
                     chd_random *random);

#endif
