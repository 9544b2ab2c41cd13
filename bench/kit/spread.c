#include "bench/kit/spread.h"

#include <math.h>
#include <stdlib.h>

static int ascending(const void *a, const void *b) {
    double x = *(const double *)a;
    double y = *(const double *)b;
    return (x > y) - (x < y);
}

spread spread_of(double *values, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (!isnan(values[i])) {
            values[kept++] = values[i];
        }
    }
    if (kept == 0) {
        return (spread){NAN, NAN, NAN, 0};
    }
    qsort(values, kept, sizeof *values, ascending);
    double median = (values[(kept - 1) / 2] + values[kept / 2]) / 2;
    return (spread){median, values[0], values[kept - 1], kept};
}
