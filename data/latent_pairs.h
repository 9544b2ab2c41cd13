/* The margins of columns on the latent normal scale, and the correlation of each pair from the rows
 * that have both. */
#ifndef CHD_DATA_LATENT_PAIRS_H
#define CHD_DATA_LATENT_PAIRS_H

#include "data/data.h"
#include "data/polychoric.h"

/* A column, coded for counting. Owns its arrays. */
typedef struct chd_latent_column {
    int levels;       /* or bins, if it is continuous */
    uint8_t *codes;   /* of each row; `levels` for a missing value */
    double *standard; /* of each row if it is continuous, with 0 for a missing value; else NULL */
    double thresholds[CHD_MAX_ORDINAL_LEVELS - 1];
    double scores[CHD_MAX_ORDINAL_LEVELS]; /* the mean of the latent variable within each level */
    double mean, deviation;                /* on the modelled scale, with divisor n − 1 */
    double reliability; /* the proportion of the latent variance that the levels keep */
    double observed;    /* the proportion of the sample that has a value */
} chd_latent_column;

/* `values` has one for each of the data's rows. `margin` gives the levels of an ordinal column, and
 * has no thresholds otherwise. The caller clears `column`, also on failure. */
chd_status chd_latent_column_init(chd_latent_column *column, const chd_data *data,
                                  const double *values, const chd_transform *margin);
void chd_latent_column_clear(chd_latent_column *column);

enum {
    CHD_SERIAL_BINS = 128, /* over ±4 deviations: the grouping moves a correlation by 0.0002 */
    CHD_PAIR_WORK = 2 * (CHD_SERIAL_BINS + 1) * (CHD_MAX_ORDINAL_LEVELS + 1)
};

/* Polychoric, polyserial or Pearson's, as the columns require. `work` has room for CHD_PAIR_WORK
 * numbers. O(rows). */
chd_latent_correlation chd_estimate_pair(const chd_data *data, const chd_latent_column *a,
                                         const chd_latent_column *b, double *work);

#endif
