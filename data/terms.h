/* A column as a term of a regression: a number, or an indicator for each level but the first. */
#ifndef CHD_DATA_TERMS_H
#define CHD_DATA_TERMS_H

#include "data/data.h"

static inline int chd_term_width(const chd_column *column) {
    return column->levels ? column->levels - 1 : 1;
}

/* For a `place` below that width. NaN for a missing value. */
static inline double chd_term_value(const chd_column *column, int place, size_t row) {
    double cell = chd_cell_of(column, row);
    return column->levels && !isnan(cell) ? (double)(cell == place + 1) : cell;
}

#endif
