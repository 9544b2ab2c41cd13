/* What a model keeps of the data's columns: names, levels and transforms, but no rows. */
#ifndef CHD_MODEL_COLUMNS_H
#define CHD_MODEL_COLUMNS_H

#include "model/model.h"

/* Fills in the variables, so many hidden factors, the covariates and the sample size of a model
 * that is all zeros. The caller frees the model, also on failure. */
chd_status chd_copy_columns(const chd_data *data, int factors, chd_model *model);

#endif
