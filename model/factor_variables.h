/* Hidden factors as the last variables of a model, for model/ alone. */
#ifndef CHD_MODEL_FACTOR_VARIABLES_H
#define CHD_MODEL_FACTOR_VARIABLES_H

#include "model/model.h"

/* The name gains underscores until no column of the data has it. */
chd_status chd_name_factor(const chd_data *data, int factor, chd_column *column);

/* Follows the sums of the observed variables, and sets the factors' expected ones: they are
 * standard, uncorrelated, and have no slopes. */
chd_status chd_take_factor_sums(const chd_factors *factors, chd_model *model);

#endif
