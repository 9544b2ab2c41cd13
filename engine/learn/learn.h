/* The job `learn` short of its report, for procedures that repeat it. */
#ifndef CHD_ENGINE_LEARN_LEARN_H
#define CHD_ENGINE_LEARN_LEARN_H

#include "engine/learn/fit.h"

/* Does all that the options ask, but leaves the fit without `nodes`. The caller clears `setup`,
 * which comes in as zeros, and frees `fit`, also on failure. */
chd_status chd_learn_fit(chd_context *context, const chd_data *data, chd_setup *setup,
                         chd_fit **fit);

#endif
