/* Writing the outputs that a command line asks for. */
#ifndef CHD_ENGINE_CLI_OUTPUTS_H
#define CHD_ENGINE_CLI_OUTPUTS_H

#include "engine/cli/request.h"

/* Finds out that each could be written, and tells the context of those that the job writes. */
chd_status cli_prepare_outputs(chd_context *context, const cli_request *request);

/* A search may have taken hours, so one output that fails does not cost the others. The result of
 * a run that was stopped replaces no file, but goes beside it. */
cli_exit cli_write_outputs(chd_context *context, const cli_request *request,
                           const chd_result *result, bool was_stopped);

#endif
