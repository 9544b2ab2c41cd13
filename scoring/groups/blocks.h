/* Groups of many variables, by BLAS on blocks of points. */
#ifndef CHD_SCORING_GROUPS_BLOCKS_H
#define CHD_SCORING_GROUPS_BLOCKS_H

#include "scoring/groups/group.h"

enum {
    CHD_MANY_VARIABLES = 32, /* from experiment: with fewer, plain loops are about as fast */
    CHD_BLOCK_POINTS = 128
};

/* In four sums, which need not wait for each other. A call of BLAS would take longer. */
static inline double chd_long_dot(int length, const double *x, const double *y) {
    double sums[4] = {0};
    int i = 0;
    for (; i + 4 <= length; i += 4) {
        for (int lane = 0; lane < 4; lane++) {
            sums[lane] += x[i + lane] * y[i + lane];
        }
    }
    for (; i < length; i++) {
        sums[0] += x[i] * y[i];
    }
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

/* How many numbers `work` holds, here and for chd_group_refresh. */
size_t chd_group_work_size(int k);

/* Adds the points that have this label to an empty group, and leaves its fit stale. */
void chd_group_add_all(const chd_cloud *cloud, chd_group *group, const int *labels, int label,
                       double *work);

/* Sets forecasts[i], for each point whose label is at least `first`, to chd_group_forecast of its
 * leaving if it has the group's label, and otherwise of its joining. */
void chd_group_forecast_all(const chd_cloud *cloud, const chd_group *group, const int *labels,
                            int label, int first, double *work, double *forecasts);

#endif
