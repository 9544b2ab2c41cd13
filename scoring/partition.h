/* The rows divided among the occupied cells of a set of discrete variables. It takes any weights
 * and any number of cells, in memory that follows the rows. */
#ifndef CHD_SCORING_PARTITION_H
#define CHD_SCORING_PARTITION_H

#include "scoring/statistics.h"

/* Cells are numbered in the order of their first rows. Rows of no weight occupy none: they get
 * the number `occupied`. */
typedef struct chd_partition {
    uint32_t occupied;
    uint32_t *cells; /* of each row */
    double *counts;  /* of each cell */

    const chd_statistics *statistics;
    uint64_t *keys;  /* of each row */
    uint32_t *slots; /* a table from key to 1 + the first row that has it */
    int slot_bits;
} chd_partition;

/* Fills a zeroed struct, which borrows the statistics and is to be released even on failure. */
chd_status chd_partition_init(chd_partition *partition, const chd_statistics *statistics);
void chd_partition_release(chd_partition *partition);

void chd_partition_by(chd_partition *partition, const uint16_t *set, int size);

/* Sets `occupied` and `counts` alone, with the cells in any order, which is several times faster.
 */
void chd_partition_count(chd_partition *partition, const uint16_t *set, int size);

#endif
