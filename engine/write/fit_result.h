/* The outputs of `learn` and `score`. */
#ifndef CHD_ENGINE_WRITE_FIT_RESULT_H
#define CHD_ENGINE_WRITE_FIT_RESULT_H

#include "search/learn/fit.h"

/* Takes over `fit`, also on failure. */
chd_status chd_fit_result(chd_context *context, chd_fit *fit, chd_result **result);

#endif
