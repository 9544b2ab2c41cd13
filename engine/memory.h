/* The bound that the option "memory" sets. Sizes are in bytes, and a megabyte is a million. */
#ifndef CHD_ENGINE_MEMORY_H
#define CHD_ENGINE_MEMORY_H

#include "base/memory_budget.h"
#include "base/snippet.h"

/* Reads a size such as "750M" or "2 GB", or a bare number of megabytes. NaN if it is none. */
double chd_parse_size(const char *text);

/* The option, or else the machine's memory or the limit of the control group, whichever is less. */
chd_memory_budget chd_option_memory(const chd_context *context);

/* Rounded up, in a form that the option takes. */
chd_snippet chd_size_text(double bytes);

/* The option, or else all the machine's memory. */
double chd_memory_limit(const chd_context *context);

/* Fails with CHD_ERROR_LIMIT. `demand` is as in "this job needs about", and `cure` says how to need
 * less. */
chd_status chd_refuse_size(chd_context *context, const char *demand, double bytes,
                           const char *cure);

#endif
