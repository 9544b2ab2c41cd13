/* The bound that the option "memory" sets. Sizes are in bytes, and a megabyte is a million. */
#ifndef CHD_ENGINE_MEMORY_H
#define CHD_ENGINE_MEMORY_H

#include "base/memory_budget.h"

/* Reads a size such as "750M" or "2 GB", or a bare number of megabytes. NaN if it is none. */
double chd_parse_size(const char *text);

/* The option, or else the machine's memory or the limit of the control group, whichever is less. */
chd_memory_budget chd_option_memory(const chd_context *context);

#endif
