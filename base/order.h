/* Sorting and searching. The comparisons are for qsort and bsearch; none takes NaN. */
#ifndef CHD_BASE_ORDER_H
#define CHD_BASE_ORDER_H

#include <stddef.h>

int chd_compare_numbers(const void *left, const void *right);  /* of double */
int chd_compare_vertices(const void *left, const void *right); /* of uint16_t */

typedef struct chd_keyed {
    double key;
    size_t index;
} chd_keyed;

/* By rising key, and then by rising index. */
void chd_sort_keyed(chd_keyed *items, size_t count);

/* How many of the rising numbers lie below `value`: its bin, or its rank. */
size_t chd_count_below(const double *numbers, size_t count, double value);

#endif
