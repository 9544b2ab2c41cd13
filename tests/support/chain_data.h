/* Data from memory whose graph is a path, with names of the test's choosing, and its outputs. */
#ifndef CHD_TESTS_SUPPORT_CHAIN_DATA_H
#define CHD_TESTS_SUPPORT_CHAIN_DATA_H

#include "chordata.h"

typedef struct fitted_chain {
    chd_context *context;
    chd_data *data;
    chd_result *result;
} fitted_chain;

/* Each column follows the one before it, the first `discrete` as labels. NULL names are v0, v1 and
 * so on. The result is that of scoring the path. */
fitted_chain fit_chain(const char *const *names, int count, int discrete);
void free_chain(fitted_chain *chain);

/* Writes the output to a scratch file of that name, and returns its path. */
const char *chain_output(const fitted_chain *chain, const char *output, const char *file);

#endif
