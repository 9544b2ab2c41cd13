/* No output may land on an input or on another output, by whatever name it is reached. */
#ifndef CHD_ENGINE_CLI_CLASHES_H
#define CHD_ENGINE_CLI_CLASHES_H

#include "engine/cli/request.h"

/* Tells the user of the first clash. */
cli_exit cli_check_clashes(const cli_request *request);

#endif
