/* Counts the cells of a set of discrete variables from their bit planes: by popcount when the
 * cells are few, and by indexing a table with each row when they are many. */
#ifndef CHD_SCORING_COUNTER_H
#define CHD_SCORING_COUNTER_H

#include "scoring/kernels.h"

/* One thread's scratch space. */
typedef struct chd_counter {
    const chd_bit_planes *rows;
    const chd_kernels *kernels;
    uint32_t n;
    int max_tiled, max_indexed; /* planes in a set that each method takes */
    uint64_t *masks;            /* one for each plane above a tile */
    uint32_t *table;            /* to index; all zeros between calls */
    uint32_t *counts;           /* the result */
} chd_counter;

/* Fills a zeroed struct, which is to be released even on failure. It borrows the statistics, which
 * must have bit planes. */
chd_status chd_counter_init(chd_counter *counter, const chd_statistics *statistics,
                            const chd_kernels *kernels);
void chd_counter_release(chd_counter *counter);

/* Leaves in `counts` the count of every occupied cell, in no fixed order and perhaps among zeros,
 * and returns how many numbers that is. Returns 0 if the set has too many cells. */
size_t chd_count_cells(chd_counter *counter, const uint16_t *set, int size);

#endif
