/* The entropy criterion for a partition of the rows into Gaussian groups. A group of n_g rows, with
 * centred sums of squares and products A, has the fit
 *
 *     −(n_g/2) [ k (1 + log π) + log|A + Φ + n_g H| − Σ_{i<k} ψ((n_g + k + 1 − i)/2) ]
 *
 * and k + k(k + 1)/2 parameters. The labels add the score of one discrete variable; without it,
 * halving any cloud would pay. Φ, a tenth of the whole columns' variances, keeps a few nearly
 * collinear rows from making a group. n_g H, the sum of the rows' blurs, does the same for ties. */
#ifndef CHD_SCORING_GROUPS_GROUP_H
#define CHD_SCORING_GROUPS_GROUP_H

#include "scoring/groups/cloud.h"

/* Borrows the cloud, and never changes. */
typedef struct chd_group_scorer {
    const chd_cloud *cloud;
    double cost;       /* per parameter */
    double *constants; /* the fit less its determinant, for whole sizes below `tabulated` */
    int tabulated;
} chd_group_scorer;

/* A `cost` of NaN is the default. The caller clears the scorer, also on failure. */
chd_status chd_group_scorer_init(const chd_cloud *cloud, double cost, chd_group_scorer *scorer);
void chd_group_scorer_clear(chd_group_scorer *scorer);

/* One block of chd_group_bytes, with no pointers, so it is copied as bytes. All zeros is the empty
 * group. */
typedef struct chd_group {
    int members; /* points */
    double size; /* their weight, n_g */

    /* From chd_group_refresh, with M = A + Φ + n_g H: */
    double fit, log_determinant;
    double joining, leaving; /* what a row's coming or going adds, apart from its effect on M */

    double numbers[]; /* the mean first */
} chd_group;

size_t chd_group_bytes(int k);

/* Each leaves the fit stale. A `sign` of −1 takes a member out, but never the last. */
void chd_group_add(const chd_cloud *cloud, chd_group *group, int point, int sign);
void chd_group_absorb(int k, chd_group *group, const chd_group *other);

/* O(k³). The fit is −∞ if rounding has spoiled M. `work` is as in blocks.h, or NULL for few
 * variables. */
void chd_group_refresh(const chd_group_scorer *scorer, chd_group *group, double *work);

/* About what chd_group_add would add to the score, labels included, in O(k²). It is exact in A, and
 * right to first order in the blurs and the sizes. */
double chd_group_forecast(const chd_cloud *cloud, const chd_group *group, int point, int sign);

/* Entry (i, j) of A, and of M⁻¹. */
double chd_group_scatter(int k, const chd_group *group, int i, int j);
double chd_group_precision(int k, const chd_group *group, int i, int j);

/* Whether Φ outweighs the group's own spread in variable j, and so hides any groups within it. */
bool chd_group_is_swamped(int k, const chd_group *group, int j);

/* A partition into `count` groups scores chd_partition_term, plus chd_group_term for each. */
double chd_partition_term(const chd_group_scorer *scorer, int count);
double chd_group_term(const chd_group_scorer *scorer, const chd_group *group, int count);

#endif
