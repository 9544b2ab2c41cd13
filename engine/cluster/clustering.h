/* The result of `cluster`, and its outputs. */
#ifndef CHD_ENGINE_CLUSTER_CLUSTERING_H
#define CHD_ENGINE_CLUSTER_CLUSTERING_H

#include "data/data.h"
#include "engine/result.h"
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

static inline int chd_group_of_row(const chd_clustering *clustering, size_t row) {
    return clustering->outcome.best.labels[clustering->cloud.point_of[row]];
}

/* In the variables' own units. The covariance has the divisor n_g. */
double chd_group_mean(const chd_clustering *clustering, int group, int variable);
double chd_group_covariance(const chd_clustering *clustering, int group, int u, int v);

/* Sets `chosen` to the `most` variables, or all, that part the groups best, and returns how many.
 */
int chd_telling_variables(const chd_clustering *clustering, int max, int *chosen);

/* The adjusted Rand index of Hubert and Arabie (1985) between the groups and a discrete column. */
chd_status chd_agreement(const chd_clustering *clustering, const chd_column *column, double *index);

/* NULL if memory runs out. */
json_t *chd_clustering_json(const chd_clustering *clustering);

chd_writer chd_write_cluster_summary, chd_write_assignments, chd_write_cluster_plot;

#endif
