/* The rows of continuous variables as the partition model sees them: distinct points, each with a
 * weight and with the variance that its recording hides. A cloud never changes. */
#ifndef CHD_SCORING_GROUPS_CLOUD_H
#define CHD_SCORING_GROUPS_CLOUD_H

#include "scoring/statistics.h"

/* Owns its arrays. Points are in lexicographic order, so the order of the rows has no effect. */
typedef struct chd_cloud {
    int k, count;
    double *points;  /* count × k, standardised: (value − centre) / deviation */
    double *blurs;   /* count × k: h²/12 for a recording step h, on the same scale */
    double *weights; /* of each point */
    double n;        /* their sum */
    int *point_of;   /* each row */

    double *centres, *deviations, *steps; /* of each variable, in its own units */
    bool *has_heap;                       /* of each variable; see chd_recording_of */
    size_t copies;                        /* rows that were given no weight as copies of others */
} chd_cloud;

/* Every variable is continuous and varies. At most one of `counts` and `survey_weights` is given.
 * Counts are taken as they are. Otherwise, if equal rows are far too common to come from rounding,
 * the copies do not count. The caller clears the cloud, also on failure. CHD_ERROR_LIMIT is for
 * more than CHD_MAX_ROWS. With a reporter it may be cancelled. */
chd_status chd_cloud_init(chd_reporter *reporter, const chd_variable *variables, int k, size_t rows,
                          const double *counts, const double *survey_weights, chd_cloud *cloud);
void chd_cloud_clear(chd_cloud *cloud);

#endif
