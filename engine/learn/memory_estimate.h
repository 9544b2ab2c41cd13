/* Whether a job on graphs fits in memory, judged from the options and the data's shape alone. */
#ifndef CHD_ENGINE_LEARN_MEMORY_ESTIMATE_H
#define CHD_ENGINE_LEARN_MEMORY_ESTIMATE_H

#include "data/data.h"
#include "search/sample/sample.h"

/* Each fails with CHD_ERROR_LIMIT, and the size that is needed. */

/* For the option's search, repeated on `replicates` variants of the data, which may be 0. */
chd_status chd_check_learning_fits(chd_context *context, const chd_data *data, int replicates);

/* With no plan it is for a stated graph, or an enumeration. */
chd_status chd_check_sampling_fits(chd_context *context, const chd_data *data,
                                   const chd_sampling_plan *plan);

/* The most that the caches of scores may take, over all threads. */
double chd_cache_allowance(const chd_context *context);

/* For any other job, which needs `bytes` beside the data. */
chd_status chd_check_work_fits(chd_context *context, const chd_data *data, double bytes,
                               const char *cure);

#endif
