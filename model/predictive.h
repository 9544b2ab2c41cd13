/* A model under one of its predictive distributions. It never changes, so threads share it. */
#ifndef CHD_MODEL_PREDICTIVE_H
#define CHD_MODEL_PREDICTIVE_H

#include "model/model.h"

typedef struct chd_predictive chd_predictive;

/* `name` is half, map, evu, evj, bdeu or evidence, and `ess` is the prior's equivalent sample size,
 * usually 1. It borrows the model. CHD_ERROR_OPTION is for a predictive that does not suit the
 * model, and CHD_ERROR_DATA for a singular covariance. */
chd_status chd_predictive_new(chd_context *context, const chd_model *model, const char *name,
                              double ess, chd_predictive **predictive);
void chd_predictive_free(chd_predictive *predictive);

#endif
