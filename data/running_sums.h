/* The means and centred cross products of rows that come one at a time and are not kept.
 *
 * Rows are centred and multiplied in blocks of a fixed size, so the result depends on the rows
 * alone. A block of m rows whose mean lies d from that of the n before it adds its own products and
 * d dᵀ nm / (n + m). A column that overflows spoils no other. */
#ifndef CHD_DATA_RUNNING_SUMS_H
#define CHD_DATA_RUNNING_SUMS_H

#include "chordata.h"

/* Owns its arrays. */
typedef struct chd_running_sums {
    size_t count, rows;
    double *origins; /* the first row, which is taken from all so that a large mean costs nothing */
    double *offsets; /* of the means from the origins */
    double *products; /* the lower triangle of count × count */
    double *block;    /* the rows that wait */
    size_t waiting;
} chd_running_sums;

/* Clear the sums even if this fails. */
chd_status chd_running_sums_init(chd_running_sums *sums, size_t count);
void chd_running_sums_clear(chd_running_sums *sums);

void chd_running_sums_add(chd_running_sums *sums, const double *row);

/* Takes in the rows that wait. Means and products are of all rows only after this. */
void chd_running_sums_flush(chd_running_sums *sums);

static inline double chd_running_mean(const chd_running_sums *sums, size_t v) {
    return sums->origins[v] + sums->offsets[v];
}

static inline double chd_running_product(const chd_running_sums *sums, size_t u, size_t v) {
    return sums->products[u > v ? u * sums->count + v : v * sums->count + u];
}

#endif
