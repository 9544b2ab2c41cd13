/* Help, on standard output. The options and strategies in it come from the library. */
#ifndef CHD_ENGINE_CLI_HELP_H
#define CHD_ENGINE_CLI_HELP_H

#include "engine/cli/commands.h"

/* For NULL, the list of commands. */
void cli_print_help(const char *command);

#endif
