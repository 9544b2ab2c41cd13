/* The median and range of repeated measurements. */
#ifndef CHD_BENCH_KIT_SPREAD_H
#define CHD_BENCH_KIT_SPREAD_H

#include <stddef.h>

typedef struct spread {
    double median, min, max; /* NaN if there is no value */
    size_t count;
} spread;

/* Leaves out NaN but not infinities. Overwrites `values`. */
spread spread_of(double *values, size_t count);

#endif
