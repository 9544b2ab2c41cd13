/* The order of levels and of groups, which does not depend on that of the rows. */
#ifndef CHD_DATA_LABEL_ORDER_H
#define CHD_DATA_LABEL_ORDER_H

#include <math.h>
#include <string.h>

typedef struct chd_coded_label {
    const char *label; /* borrowed */
    double value;      /* NaN for text */
    int code;          /* in the table */
} chd_coded_label;

/* For qsort: numbers by value, and then text. */
static inline int chd_compare_labels(const void *left, const void *right) {
    const chd_coded_label *a = left, *b = right;
    int order = isnan(a->value) || isnan(b->value) ? !!isnan(a->value) - !!isnan(b->value)
                                                   : (a->value > b->value) - (a->value < b->value);
    return order ? order : strcmp(a->label, b->label);
}

#endif
