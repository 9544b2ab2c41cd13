/* The most memory that work may take, which it checks before it allocates. Sizes are in bytes, and
 * a megabyte is a million. */
#ifndef CHD_BASE_MEMORY_BUDGET_H
#define CHD_BASE_MEMORY_BUDGET_H

#include "base/reporter.h"

/* All zeros is no bound. */
typedef struct chd_memory_budget {
    double limit;
    const char *holder; /* static, such as "the machine"; NULL if the user stated the limit */
} chd_memory_budget;

/* Rounded up, in a form that --memory takes. */
const char *chd_text_add_size(chd_text *text, double bytes);
#define CHD_SIZE_TEXT(bytes) chd_text_add_size(CHD_FIXED_TEXT(48), bytes)

static inline bool chd_fits_memory(chd_memory_budget budget, double bytes) {
    return budget.limit == 0 || bytes <= budget.limit;
}

/* Fails with CHD_ERROR_LIMIT unless the bytes fit. `demand` is as in "this job needs about", and
 * `cure` says how to need less. */
chd_status chd_require_memory(chd_reporter *reporter, chd_memory_budget budget, double bytes,
                              const char *demand, const char *cure);

#endif
