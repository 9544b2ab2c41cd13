/* The result of cross-validation. */
#ifndef CHD_ENGINE_RESAMPLE_VALIDATION_H
#define CHD_ENGINE_RESAMPLE_VALIDATION_H

#include "search/learn/validation.h"

chd_status chd_validation_result(chd_context *context, const chd_validation *validation,
                                 chd_result **result);

#endif
