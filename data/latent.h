/* Binary and ordinal columns as latent normal variables that were cut at thresholds. The Gaussian
 * scores then see them, and any continuous columns beside them, through one correlation matrix. */
#ifndef CHD_DATA_LATENT_H
#define CHD_DATA_LATENT_H

#include "data/data.h"

/* Whether the data are modelled so: some variable is ordinal, and none is discrete. */
bool chd_is_latent(const chd_data *data);

/* Owns its arrays, and borrows `observed` and all that the view shares with it. */
typedef struct chd_latent {
    const chd_data *observed;
    /* Like streamed Gaussian data: no rows and none missing, but means and a positive definite
     * covariance matrix, with the effective sample size as n. An ordinal variable is standard
     * normal, and its transform holds its thresholds and the mean of each level. The regressors
     * are all numbers: a factor has become an indicator for each level but its first. */
    chd_data view;
    double *margins; /* the thresholds and scores of the view's columns */
} chd_latent;

/* Estimates all that from the rows, as they are weighted. It can be cancelled.
 * O(rows · columns²), and O(columns³) besides. */
chd_status chd_latent_new(chd_reporter *reporter, const chd_data *data, chd_latent **latent);
void chd_latent_free(chd_latent *latent);

#endif
