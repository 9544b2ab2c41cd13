/* The library's predictives, on cells of the generators' variables. */
#ifndef CHD_BENCH_STUDIES_LOSSES_H
#define CHD_BENCH_STUDIES_LOSSES_H

#include "bench/studies/generators.h"

typedef enum predictive {
    MAPU,
    EVU,
    EVJ,
    HALF,
    PREDICTIVES
} predictive;

/* Minus the log probability of each cell: +∞ where it is impossible, and NaN throughout for a
 * predictive that the network does not have. */
typedef struct losses {
    double of[PREDICTIVES][CELLS];
} losses;

/* Fits the network to a count for each cell. */
losses losses_after(const network *shape, const int counts[static CELLS]);

#endif
