/* The order of labels on the usual rating scales, in English. */
#ifndef CHD_DATA_SCALES_H
#define CHD_DATA_SCALES_H

#include <stdbool.h>

/* Whether the labels are distinct points of one scale: agreement, frequency, intensity, quality and
 * the like, or labels that each begin with a number. If so, places[k] rises along the scale. At
 * most CHD_MAX_ORDINAL_LEVELS labels. */
bool chd_place_on_scale(char *const *labels, int count, double *places);

#endif
