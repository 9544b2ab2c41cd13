/* The centred sums of squares and products A of the continuous variables. They are held as
 * correlations and spreads, A[u][v] = R[u][v] · spread(u) · spread(v), so that no factorisation
 * ever sees a column's units. A discrete or constant variable has spread 0, and zeros throughout
 * its row of R. */
#ifndef CHD_SCORING_CROSS_PRODUCTS_H
#define CHD_SCORING_CROSS_PRODUCTS_H

#include "scoring/determinant.h"
#include "scoring/statistics.h"

/* A value x has the deviation (x − origin) − offset from its mean. The origin is one of the
 * column's own values, so the first subtraction loses nothing to a large mean. */
typedef struct chd_moments {
    double origin, offset;
    double spread, log_spread;
} chd_moments;

typedef struct chd_cross_products {
    size_t count;
    chd_moments *moments;
    double *correlations; /* read through the functions below */
} chd_cross_products;

/* Each fills a zeroed struct, which is to be released even on failure. */
chd_status chd_cross_products_from_rows(chd_cross_products *products, const chd_variable *variables,
                                        int count, size_t rows, const double *weights);
chd_status chd_cross_products_from_sums(chd_cross_products *products, const double *sums,
                                        int count);
void chd_cross_products_release(chd_cross_products *products);

static inline double chd_deviation(const chd_moments *moments, double value) {
    return (value - moments->origin) - moments->offset;
}

static inline double chd_correlation(const chd_cross_products *products, int u, int v) {
    return products->correlations[u * products->count + v];
}

/* The block borrows the products and the set. */
static inline chd_block chd_correlation_block(const chd_cross_products *products,
                                              const uint16_t *set, int size) {
    return (chd_block){products->correlations, products->count, set, size};
}

#endif
