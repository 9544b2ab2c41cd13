/* Observations drawn at random, as weights on the rows. In a contingency table the observations
 * are the counted individuals; otherwise they are the rows, which keep their survey weights. */
#ifndef CHD_DATA_DRAWS_H
#define CHD_DATA_DRAWS_H

#include "base/random.h"
#include "base/reporter.h"
#include "data/data.h"

/* Draws as many observations as there are, with replacement, and fills one weight for each row. */
void chd_draw_resample(const chd_data *data, chd_random *random, double *weights);

/* The same without replacement, for that proportion of them. */
void chd_draw_subsample(const chd_data *data, double proportion, chd_random *random,
                        double *weights);

/* Deals the observations into folds, and fills the weights that the rows have in one of them. The
 * same seed gives the same deal, so over all the folds a row's weights add up to its own. */
void chd_draw_fold(const chd_data *data, uint64_t seed, int fold, int folds, double *weights);

/* A view of the data in which rows weigh otherwise. It borrows everything, and is not freed. */
chd_data chd_reweighted(const chd_data *data, double *weights);

/* Fails with CHD_ERROR_DATA if a continuous column has one value in all the rows that weigh
 * anything, so that no graph has a score, or if it was cut into only one bin. */
chd_status chd_check_columns_vary(chd_reporter *reporter, const chd_data *view);

#endif
