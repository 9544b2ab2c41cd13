/* The distinct values of a continuous column, and the weight of the rows that have each. */
#ifndef CHD_DATA_FREQUENCIES_H
#define CHD_DATA_FREQUENCIES_H

#include "data/data.h"

typedef struct chd_frequency {
    double value, weight;
} chd_frequency;

typedef struct chd_frequencies {
    chd_frequency *items; /* rising */
    size_t count;
    double total; /* weight */
} chd_frequencies;

/* `values` has one for each of the data's rows. `found` is all zeros but for its items, which are
 * the caller's and have room for as many. It can be cancelled. */
chd_status chd_count_values(chd_reporter *reporter, const chd_data *data, const double *values,
                            chd_frequencies *found);

#endif
