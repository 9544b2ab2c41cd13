/* A formula's terms for tables of K cells, tabulated by count as they are met, in bounded memory.
 *
 * The terms are fixed-point numbers, so their sum is exact in any order. That leaves the counting
 * free to suit the processor without changing a bit of the score. */
#ifndef CHD_SCORING_CELL_TERMS_H
#define CHD_SCORING_CELL_TERMS_H

#include "scoring/formula.h"

typedef struct chd_cell_terms {
    double cells; /* K; 0 in a free slot */
    double lambda;
    chd_discrete_terms coefficients;
    double unit;       /* of the fixed-point terms; 0 if they would overflow */
    uint32_t length;   /* larger counts are not tabulated */
    int64_t *by_count; /* 2 · term + 1, or 0 until it is needed */
} chd_cell_terms;

/* One thread's terms for each K. */
typedef struct chd_term_store {
    const chd_scorer *scorer;
    chd_cell_terms *slots;
    int64_t *arena;
    size_t slots_used, arena_used;
} chd_term_store;

/* Fills a zeroed struct, which borrows the scorer and is to be released even on failure. */
chd_status chd_term_store_init(chd_term_store *store, const chd_scorer *scorer);
void chd_term_store_release(chd_term_store *store);

/* The terms belong to the store, and last until the next call. */
chd_cell_terms *chd_terms_for(chd_term_store *store, double cells);

/* The scorer's fit to a table of K cells with these counts, of which any may be 0. */
double chd_fit_of_counts(chd_term_store *store, double cells, const uint32_t *counts, size_t size);

#endif
