/* The weighted mean and sum of squares of one column. */
#ifndef CHD_DATA_COLUMN_MOMENTS_H
#define CHD_DATA_COLUMN_MOMENTS_H

#include "base/moments.h"
#include "data/data.h"

/* `values` has one for each of the data's rows. Those that are missing take no part. */
static inline chd_running_moments chd_column_moments(const chd_data *data, const double *values) {
    chd_running_moments sums = {0};
    for (size_t row = 0; row < data->rows; row++) {
        if (chd_weight_of(data, row) > 0 && !isnan(values[row])) {
            chd_add_observation(&sums, values[row], chd_weight_of(data, row));
        }
    }
    return sums;
}

#endif
