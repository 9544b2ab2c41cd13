/* A model under one of its predictive distributions. It never changes, so threads share it. */
#ifndef CHD_MODEL_PREDICTIVE_H
#define CHD_MODEL_PREDICTIVE_H

#include "base/limits.h"
#include "model/model.h"

typedef struct chd_predictive chd_predictive;

typedef struct chd_predictive_settings {
    const char *name;   /* half, map, evu, evj, bdeu or evidence */
    double ess;         /* the prior's equivalent sample size, usually 1 */
    chd_limits *limits; /* on making it; or NULL */
} chd_predictive_settings;

/* It borrows the model. CHD_ERROR_OPTION is for a predictive that does not suit the model, and
 * CHD_ERROR_DATA for a singular covariance. */
chd_status chd_predictive_new(chd_reporter *reporter, const chd_model *model,
                              chd_predictive_settings settings, chd_predictive **predictive);
void chd_predictive_free(chd_predictive *predictive);

#endif
