/* The means of continuous variables within the cells of a discrete set. They take a pass over the
 * rows, and a search meets the same few discrete sets again and again, so they are remembered, in
 * bounded memory. */
#ifndef CHD_SCORING_CELL_MEANS_H
#define CHD_SCORING_CELL_MEANS_H

#include "scoring/formula.h"
#include "scoring/partition.h"

/* One thread's means. */
typedef struct chd_mean_store {
    chd_partition *partition;
    struct chd_cell_grouping *slots;
    char *arena;
    size_t arena_used;
    const double **chosen; /* the means last asked for */
} chd_mean_store;

/* Fills a zeroed struct, which is to be released even on failure. It borrows the partition as
 * scratch space. */
chd_status chd_mean_store_init(chd_mean_store *store, chd_partition *partition, int largest_set);
void chd_mean_store_release(chd_mean_store *store);

/* The means of k continuous variables in the cells of `size` discrete ones. They belong to the
 * store, and last until the next call. */
chd_cell_means chd_means_within(chd_mean_store *store, const uint16_t *numbers, int k,
                                const uint16_t *labels, int size);

#endif
