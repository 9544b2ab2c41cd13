/* The groups among the rows of some data, by their continuous variables. */
#ifndef CHD_SEARCH_GROUPS_CLUSTERING_H
#define CHD_SEARCH_GROUPS_CLUSTERING_H

#include "data/data.h"
#include "search/groups/regroup.h"

/* Owns everything it points to, but for `data`. Groups are numbered from the largest down. */
typedef struct chd_clustering {
    const chd_data *data;
    int *columns; /* of the data, one for each variable of the cloud */
    chd_cloud cloud;
    chd_group_scorer scorer;
    chd_group_outcome outcome;
    double *group_rows; /* how many rows each group has, or how much they weigh */
    double *agreements; /* of each discrete column with the groups; NaN for the others */
} chd_clustering;

/* Makes the cloud, from rows with no missing values. The caller clears `clustering`, also on
 * failure, and must not move it. */
chd_status chd_clustering_init(chd_reporter *reporter, const chd_data *data,
                               chd_clustering *clustering);
void chd_clustering_clear(chd_clustering *clustering);

/* Fills in the rest. The plan needs no scorer, and a `cost` of NaN is the default. */
chd_status chd_find_groups(const chd_reporter *reporter, chd_clustering *clustering, double cost,
                           chd_group_plan plan);

/* About the most memory that both take, beside the data's own. */
double chd_clustering_bytes(const chd_data *data, const chd_group_plan *plan);

static inline int chd_group_of_row(const chd_clustering *clustering, size_t row) {
    return clustering->outcome.best.labels[clustering->cloud.point_of[row]];
}

/* In the variables' own units. The covariance has the divisor n_g. */
double chd_group_mean(const chd_clustering *clustering, int group, int variable);
double chd_group_covariance(const chd_clustering *clustering, int group, int u, int v);

/* Sets `chosen` to the `max` variables, or all, that part the groups best, and returns how many.
 */
int chd_telling_variables(const chd_clustering *clustering, int max, int *chosen);

/* The adjusted Rand index of Hubert and Arabie (1985) between the groups and a discrete column. */
chd_status chd_agreement(const chd_clustering *clustering, const chd_column *column, double *index);

/* The probability of a point's own group, among all that it could move to alone; NaN if it is its
 * group's only point. */
double chd_membership_probability(const chd_clustering *clustering, int point);

#endif
