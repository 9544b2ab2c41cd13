/* The correlation of two standard normal variables of which one or both are seen only as ordered
 * levels: by maximum likelihood, with the thresholds held fixed (the two-step estimator). */
#ifndef CHD_DATA_POLYCHORIC_H
#define CHD_DATA_POLYCHORIC_H

enum {
    CHD_MAX_ORDINAL_LEVELS = 40
};

typedef struct chd_latent_correlation {
    double correlation; /* within ±0.999 */
    double deviance;    /* twice the log-likelihood ratio against independence */
} chd_latent_correlation;

/* The levels of one variable. It borrows the `levels` − 1 thresholds, which do not fall. */
typedef struct chd_cuts {
    int levels;
    const double *thresholds;
} chd_cuts;

/* table[i · stride + j] weighs the rows with level i of `rows` and level j of `columns`. An empty
 * cell of a 2 × 2 table would give ±1, so it gains half a row from its neighbours, or half of what
 * independence expects there if that is less. */
chd_latent_correlation chd_polychoric(const double *table, int stride, chd_cuts rows,
                                      chd_cuts columns);

/* The continuous variable is standardised, and grouped into `bins` narrow bins. Level j in bin i
 * weighs weights[i · stride + j], and `sums` has the weighted sum of the values there. */
chd_latent_correlation chd_polyserial(const double *weights, const double *sums, int stride,
                                      int bins, chd_cuts columns);

#endif
