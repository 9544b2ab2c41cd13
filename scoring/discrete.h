/* The part of f that belongs to a set's discrete variables: the fit to their table of counts. */
#ifndef CHD_SCORING_DISCRETE_H
#define CHD_SCORING_DISCRETE_H

#include "scoring/cell_terms.h"
#include "scoring/counter.h"
#include "scoring/partition.h"

/* One thread's scratch space. */
typedef struct chd_discrete {
    const chd_scorer *scorer;
    chd_term_store terms;
    chd_partition partition;
    chd_counter counter;    /* this and the next only if there are bit planes */
    uint32_t *whole_counts; /* a table's counts, as integers */
} chd_discrete;

/* Fills a zeroed struct, which borrows the scorer and is to be released even on failure. */
chd_status chd_discrete_init(chd_discrete *discrete, const chd_scorer *scorer);
void chd_discrete_release(chd_discrete *discrete);

/* The fit of a set with that many cells, before the cost of its parameters. The formula need not
 * be the scorer's. May change the partition. */
double chd_discrete_fit(chd_discrete *discrete, const chd_formula *formula, const uint16_t *set,
                        int size, double cells);

/* The same, from the counts of the occupied cells. */
double chd_table_fit(chd_discrete *discrete, const chd_formula *formula, const double *counts,
                     size_t occupied, double cells);

#endif
