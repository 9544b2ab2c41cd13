/* Whether a job on graphs fits in memory, estimated from its settings and the data's shape alone.
 */
#ifndef CHD_SEARCH_LEARN_MEMORY_ESTIMATE_H
#define CHD_SEARCH_LEARN_MEMORY_ESTIMATE_H

#include "base/memory_budget.h"
#include "search/learn/settings.h"
#include "search/sample/sample.h"

/* Each fails with CHD_ERROR_LIMIT, and the size that is needed. `copies` is how many times the
 * state of the run is held at once. */

/* For one search and its bootstrap or, if `replicates` is not 0, for so many of both. */
chd_status chd_check_learning_fits(chd_reporter *reporter, chd_memory_budget budget,
                                   const chd_data *data, const chd_learn_settings *settings,
                                   int replicates, int copies);

/* With no plan it is for a stated graph, or an enumeration. */
chd_status chd_check_sampling_fits(chd_reporter *reporter, chd_memory_budget budget,
                                   const chd_data *data, const chd_sampling_plan *plan, int copies);

/* For any other job on these data, whose own work takes `bytes`. */
chd_status chd_check_work_fits(chd_reporter *reporter, chd_memory_budget budget,
                               const chd_data *data, double bytes, const char *cure);

/* The most that the caches of scores may take, over all threads. */
double chd_cache_allowance(chd_memory_budget budget);

#endif
