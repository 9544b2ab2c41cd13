/* The commands, and the outputs they can write. A new one of either is a row in commands.c. */
#ifndef CHD_ENGINE_CLI_COMMANDS_H
#define CHD_ENGINE_CLI_COMMANDS_H

#include "chordata.h"

typedef struct cli_output {
    const char *name; /* its flag, and its name in the library */
    const char *help;
    const char *shaped_by; /* options and groups that need an output which lists them; or NULL */
} cli_output;

/* Lists are words with spaces between. */
typedef struct cli_command {
    const char *name;
    const char *operands;
    const char *help;
    const char *example;
    const char *option_groups; /* and single options */
    const char *but_not;       /* options of those groups that it cannot use */
    const char *outputs;
    const char *default_output; /* on standard output, unless another output is there */

    bool is_shared;               /* among the processes that mpirun starts */
    const char *streamed_outputs; /* written by the job as it goes, and so set as options */

    /* The operands pick the job: DATA, none, MODEL, or MODEL DATA. */
    chd_status (*job_on_data)(chd_context *context, const chd_data *data, chd_result **result);
    chd_status (*job)(chd_context *context, chd_result **result);
    chd_status (*job_on_model)(chd_context *context, const chd_model *model, chd_result **result);
    chd_status (*job_on_rows)(chd_context *context, const chd_model *model, const char *path,
                              chd_result **result);
} cli_command;

/* Each returns NULL past the last. */
const cli_command *cli_command_at(size_t index);
const cli_output *cli_output_at(size_t index);

/* Whether the word is in the list, which may be NULL. */
bool cli_is_listed(const char *list, const char *word);

/* Whether the command takes the library's option number `option`. */
bool cli_takes_option(const cli_command *command, size_t option);

#endif
