/* Observations drawn at random, as weights on the rows. In a contingency table the observations
 * are the counted individuals; otherwise they are the rows, which keep their survey weights. */
#ifndef CHD_ENGINE_RESAMPLE_DRAWS_H
#define CHD_ENGINE_RESAMPLE_DRAWS_H

#include "base/random.h"
#include "data/data.h"

/* Draws as many observations as there are, with replacement, and fills one weight for each row. */
void chd_draw_resample(const chd_data *data, chd_random *random, double *weights);

/* Deals the observations into folds, and fills the weights that the rows have in one of them. The
 * same seed gives the same deal, so over all the folds a row's weights add up to its own. */
void chd_draw_fold(const chd_data *data, uint64_t seed, int fold, int folds, double *weights);

#endif
