/* One thread's way to the correlations. It reads them from their matrix or, for wide data, computes
 * them from the columns and remembers the latest. */
#ifndef CHD_SCORING_CORRELATIONS_H
#define CHD_SCORING_CORRELATIONS_H

#include "scoring/cross_products.h"
#include "scoring/determinant.h"

typedef struct chd_known_pair {
    uint32_t key; /* the lesser variable · 2¹⁶ + the greater; 0 in an empty slot */
    double correlation;
} chd_known_pair;

/* Borrows `products` and owns the rest, which serves only wide data. */
typedef struct chd_correlations {
    const chd_cross_products *products;
    chd_known_pair *known;
    uint32_t slots;
    double *gathered;   /* the latest block */
    uint16_t *identity; /* its index */
} chd_correlations;

/* Fills a zeroed struct, which is to be released even on failure. */
chd_status chd_correlations_init(chd_correlations *correlations, const chd_cross_products *products,
                                 size_t largest_block);
void chd_correlations_release(chd_correlations *correlations);

/* The wide cases of the next two. */
double chd_recall_correlation(chd_correlations *correlations, int u, int v);
chd_block chd_gather_correlations(chd_correlations *correlations, const uint16_t *set, int size);

/* Equal to chd_correlation, to the bit. */
static inline double chd_pair_correlation(chd_correlations *correlations, int u, int v) {
    const chd_cross_products *products = correlations->products;
    return products->matrix ? chd_correlation(products, u, v)
                            : chd_recall_correlation(correlations, u, v);
}

/* The block borrows the set, and lasts until the next is asked for. */
static inline chd_block chd_correlation_block(chd_correlations *correlations, const uint16_t *set,
                                              int size) {
    const chd_cross_products *products = correlations->products;
    return products->matrix ? (chd_block){products->matrix, products->count, set, size}
                            : chd_gather_correlations(correlations, set, size);
}

#endif
