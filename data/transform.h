/* Normal scores and quantile bins: fitting them to rows, and putting other numbers through them. */
#ifndef CHD_DATA_TRANSFORM_H
#define CHD_DATA_TRANSFORM_H

#include "data/data.h"

/* Makes columns for a reweighted view of data, with each transform fitted anew to the rows that
 * weigh anything and applied to all. They borrow from the view's own columns. The caller frees
 * them with chd_refitted_columns_free, also on failure. */
chd_status chd_refit_transforms(const chd_data *view, chd_column **columns);
void chd_refitted_columns_free(chd_column *columns, int count);

/* A number's normal score or bin, or the number itself if the transform is none. Scores run in
 * straight lines between the values, and level beyond the first and the last. */
double chd_transformed(const chd_transform *transform, double number);

/* Undoes normal scores, or gives the ordinal level that the score stands for. */
double chd_untransformed(const chd_transform *transform, double score);

/* Fills the values and scores of `smooth`, a transform that is close to the normal scores of
 * `exact` but tells of no single row: each of its points is a mean over several. The caller clears
 * it, also on failure. */
chd_status chd_smooth_scores(const chd_transform *exact, chd_transform *smooth);

#endif
