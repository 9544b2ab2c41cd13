/* An SPSS, Stata or SAS file as a table, with the types that the file declares. */
#ifndef CHD_ENGINE_CLI_LABELLED_TABLE_H
#define CHD_ENGINE_CLI_LABELLED_TABLE_H

#include "engine/cli/request.h"

/* Makes a table, which the caller frees, if the request's data are such a file, and otherwise
 * leaves it NULL. Tells the user of any fault. */
cli_exit cli_read_labelled_table(chd_context *context, const cli_request *request,
                                 chd_table **table);

#endif
