/* A command line, understood. */
#ifndef CHD_ENGINE_CLI_REQUEST_H
#define CHD_ENGINE_CLI_REQUEST_H

#include "engine/cli/commands.h"

typedef enum cli_exit {
    CLI_SUCCESS = 0,
    CLI_FAILURE = 1, /* bad input, or anything else that went wrong */
    CLI_BAD_USAGE = 2,
    CLI_STOPPED = 128 /* plus the number of the signal */
} cli_exit;

/* An output and its path, or an option and its value. The strings are static or from argv. */
typedef struct cli_flag {
    const char *name, *value;
    const char *argument; /* what the help calls its value; NULL for a switch */
    bool is_output, repeats;
} cli_flag;

/* Owns its two arrays. */
typedef struct cli_request {
    const char *command; /* NULL for the general help and the version */
    const char *job;     /* the one that the operands pick */
    bool wants_help, wants_version;
    const char *model_path, *data_path;
    cli_flag *options, *outputs; /* the outputs include the command's default */
    size_t option_count, output_count;
} cli_request;

/* Sets the options on the context, and tells the user of any fault. Clear the request either way.
 */
cli_exit cli_request_parse(chd_context *context, int argc, char **argv, cli_request *request);
void cli_request_clear(cli_request *request);

bool cli_gives_option(const cli_request *request, const char *name);

/* Tells the user why a call of the library failed, if it did. */
cli_exit cli_report(const chd_context *context, chd_status status);

#endif
