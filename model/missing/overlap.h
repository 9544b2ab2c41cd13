/* How much of the sample observed both variables of a pair. The evidence for an edge rests on it.
 */
#ifndef CHD_MODEL_MISSING_OVERLAP_H
#define CHD_MODEL_MISSING_OVERLAP_H

#include "data/data.h"

/* The proportion of the observations that have both u and v, which may be equal. O(rows). */
double chd_overlap(const chd_data *data, int u, int v);

/* The count × count matrix of them, for free(); NULL if memory ran out. */
double *chd_overlaps(const chd_data *data);

/* Over all pairs: their mean, and a bound below which none lies. O(rows · count). */
double chd_mean_overlap(const chd_data *data);
double chd_overlap_bound(const chd_data *data);

#endif
