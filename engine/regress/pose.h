/* The choice of predictors that the options pose on some data. */
#ifndef CHD_ENGINE_REGRESS_POSE_H
#define CHD_ENGINE_REGRESS_POSE_H

#include "engine/regress/regression.h"

/* Fills a zeroed regression up to its selection, and makes `fit` for its design. The caller
 * releases both, also on failure. */
chd_status chd_pose_regression(chd_context *context, const chd_data *data,
                               chd_regression *regression, chd_least_squares *fit);

#endif
