/* How finely a column was recorded, decided by its ties. */
#ifndef CHD_SCORING_GROUPS_RECORDING_H
#define CHD_SCORING_GROUPS_RECORDING_H

#include "chordata.h"

typedef struct chd_recorded_value {
    double value, weight;
    double blur; /* the variance of the true values that it stands for */
} chd_recorded_value;

/* Owns its array. */
typedef struct chd_recording {
    chd_recorded_value *values; /* distinct and rising */
    size_t count;
    double step;
    bool has_heap;
} chd_recording;

/* Reads column[i · stride], of weight weights[i], for i < count; it has two values or more.
 *
 * The step h is the median spacing between neighbouring values, which a few values off the grid do
 * not change, and a value's blur is h²/12. For a tie where the grid is coarser, h is the step
 * there, and for values that repeat off any grid it is several steps. A heap is a value far
 * commoner than its neighbours, such as an imputed mean. It stands for a wider range: its blur is
 * the variance of twice as many of the nearest other observations. The caller frees `values`, also
 * on failure. */
chd_status chd_recording_of(const double *column, size_t stride, const double *weights, int count,
                            chd_recording *recording);

/* The place in `values` of one of the column's values. */
size_t chd_recording_find(const chd_recording *recording, double value);

#endif
