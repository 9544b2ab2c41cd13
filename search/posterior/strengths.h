/* Each pair's strength, averaged over graphs: its probability, times its mean strength in the kept
 * graphs that hold it. A pair that none holds is measured as an addition to the best graph. */
#ifndef CHD_SEARCH_POSTERIOR_STRENGTHS_H
#define CHD_SEARCH_POSTERIOR_STRENGTHS_H

#include "base/limits.h"
#include "search/sample/sample.h"

typedef struct chd_averaged_strength {
    double strength; /* as chd_nodewise_strength */
    int sign;        /* as chd_edge_signs, in most of those graphs */
} chd_averaged_strength;

/* Fills in one for each of the distribution's pairs. The limits may cancel it. */
chd_status chd_average_strengths(const chd_statistics *statistics, const chd_distribution *found,
                                 chd_limits *limits, chd_averaged_strength *averages);

#endif
