/* The centred sums of squares and products A of the continuous variables. They are held as
 * correlations and spreads, A[u][v] = R[u][v] · spread(u) · spread(v), so that no factorisation
 * ever sees a column's units. A discrete or constant variable has spread 0, and zeros throughout
 * its row of R.
 *
 * Wide data have no matrix R. They keep their standardised columns Z, and an entry of R = Zᵀ Z is
 * computed when it is wanted. */
#ifndef CHD_SCORING_CROSS_PRODUCTS_H
#define CHD_SCORING_CROSS_PRODUCTS_H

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
    double *matrix;  /* R, or NULL for wide data */
    double *columns; /* Z, or NULL for other data */
    size_t length;   /* of each column, which is padded with zeros */
} chd_cross_products;

/* Each fills a zeroed struct, which is to be released even on failure. */
chd_status chd_cross_products_from_rows(chd_reporter *reporter, chd_cross_products *products,
                                        const chd_variable *variables, int count, size_t rows,
                                        const double *weights);
chd_status chd_cross_products_from_sums(chd_cross_products *products, const double *sums,
                                        int count);
/* See chd_statistics_of_residuals. */
chd_status chd_cross_products_of_residuals(chd_cross_products *products,
                                           const chd_cross_products *whole, int regressors,
                                           const double *slopes);
void chd_cross_products_release(chd_cross_products *products);

static inline double chd_deviation(const chd_moments *moments, double value) {
    return (value - moments->origin) - moments->offset;
}

/* The wide case of the next. It depends on the pair alone, to the bit. */
double chd_column_product(const chd_cross_products *products, int u, int v);

static inline double chd_correlation(const chd_cross_products *products, int u, int v) {
    if (products->matrix) {
        return products->matrix[u * products->count + v];
    }
    return u == v ? products->moments[u].spread > 0 : chd_column_product(products, u, v);
}

#endif
