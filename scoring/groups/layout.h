/* Where a group keeps its numbers, for scoring/groups/ alone. */
#ifndef CHD_SCORING_GROUPS_LAYOUT_H
#define CHD_SCORING_GROUPS_LAYOUT_H

#include "scoring/groups/group.h"

/* The cloud is standardised, so Φ is this times I. */
#define CHD_GROUP_RIDGE 0.1

/* Where each array starts in a group's numbers, after the mean. Triangles are lower, row by row. */
typedef struct chd_group_layout {
    size_t blur;      /* the diagonal of n_g H */
    size_t precision; /* the diagonal of M⁻¹ */
    size_t scatter;   /* A */
    size_t root;      /* L⁻¹, where M = L Lᵀ */
    size_t end;
} chd_group_layout;

static inline size_t chd_row_start(int i) {
    return (size_t)i * (i + 1) / 2;
}

static inline chd_group_layout chd_layout_for(int k) {
    size_t line = k, triangle = chd_row_start(k);
    return (chd_group_layout){line, 2 * line, 3 * line, 3 * line + triangle,
                              3 * line + 2 * triangle};
}

/* chd_group_forecast, from the point's squared distance dᵀM⁻¹d and the trace of M⁻¹ times its blur.
 */
double chd_forecast_at(const chd_group *group, double weight, double distance, double trace);

/* Sets L⁻¹ and the diagonal of M⁻¹ by LAPACK, and returns log|M|. */
double chd_invert_by_blocks(int k, chd_group *group, double *work);

#endif
