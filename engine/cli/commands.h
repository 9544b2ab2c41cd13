/* The commands, as the library's table of jobs gives them. A command is the jobs of one group, and
 * its operands pick among them. Every string is static. */
#ifndef CHD_ENGINE_CLI_COMMANDS_H
#define CHD_ENGINE_CLI_COMMANDS_H

#include "chordata.h"

/* Each returns NULL past the last. */
const char *cli_command_at(size_t index);
const char *cli_job_at(const char *command, size_t index);

/* A field of the command's first job. */
const char *cli_command_field(const char *command, chd_field field);

/* The command's job that runs on `input`, such as "data"; NULL if it has none. */
const char *cli_job_on(const char *command, const char *input);

/* An option or an output of some job. */
typedef struct cli_entry {
    const char *(*describe)(const char *job, size_t index, chd_field field);
    const char *job; /* NULL if it was not found */
    size_t index;
} cli_entry;

/* Each looks among the jobs of a command or, for NULL, among all. */
cli_entry cli_find_option(const char *command, const char *name);
cli_entry cli_find_output(const char *command, const char *name);

/* NULL for an entry that was not found. */
const char *cli_field(cli_entry entry, chd_field field);

/* Whether two strings are equal and not NULL. */
bool cli_is(const char *text, const char *word);

#endif
