/* One column, from plain numbers or categories to ordered levels and back. */
#ifndef CHD_DATA_RECODE_H
#define CHD_DATA_RECODE_H

#include "data/data.h"

/* Puts a column's distinct numbers in `levels`, rising, and counts them. 0 if there are more than
 * `max`. */
int chd_distinct_numbers(const chd_column *column, size_t rows, int max, double *levels);

/* A column of numbers becomes ordinal, with these as its levels. */
chd_status chd_order_numbers(chd_column *column, const double *levels, int count);

/* A discrete column becomes ordinal, with level k at places[k]; these must differ. Labels that
 * spell their places become those numbers, and others are numbered from 1. */
chd_status chd_order_labels(chd_column *column, size_t rows, const double *places);

/* An ordinal column becomes discrete, with its levels in their order. */
chd_status chd_make_categories(chd_column *column, size_t rows);

#endif
