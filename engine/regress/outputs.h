#include "engine/result.h"
#include "search/subsets/predictors.h"
json_t *chd_regression_json(const chd_regression *regression);
chd_writer chd_write_regression_summary, chd_write_coefficients;
