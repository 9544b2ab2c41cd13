#include "engine/cli/help.h"

#include <ctype.h>
#include <string.h>

#include "engine/cli/terminal.h"

enum {
    HELP_COLUMN = 26,
    HELP_WIDTH = 80,
    ENTRY_SIZE = 512
};

/* `argument` and `fallback` may be NULL. */
static void print_entry(const char *prefix, const char *name, const char *argument,
                        const char *help, const char *fallback) {
    int column = printf("  %s%s%s%s", prefix, name, argument ? " " : "", argument ? argument : "");
    if (column > HELP_COLUMN - 2) {
        putchar('\n');
        column = 0;
    }
    printf("%*s", HELP_COLUMN - column, "");
    char text[ENTRY_SIZE];
    if (fallback) {
        snprintf(text, sizeof text, "%s (default: %s)", help, fallback);
    }
    cli_print_wrapped(stdout, fallback ? text : help, HELP_COLUMN, HELP_COLUMN, HELP_WIDTH);
}

/* Those of all the command's jobs, by group. An option that names a stream is listed as an output.
 */
static void print_options(const char *command) {
    const char *name = NULL, *previous = NULL;
    for (size_t i = 0; (name = chd_describe_option(i, CHD_FIELD_NAME)); i++) {
        cli_entry option = cli_find_option(command, name);
        const char *group = cli_field(option, CHD_FIELD_GROUP);
        if (!group || cli_find_output(command, name).job) {
            continue;
        }
        if (!cli_is(group, previous)) {
            printf("\n%c%s:\n", toupper((unsigned char)group[0]), group + 1);
            previous = group;
        }
        print_entry("--", name, cli_field(option, CHD_FIELD_ARGUMENT),
                    cli_field(option, CHD_FIELD_HELP), cli_field(option, CHD_FIELD_DEFAULT));
    }
}

static void print_outputs(const char *command) {
    puts("\nOutputs (the FILE - is standard output):");
    print_entry("--", "json", NULL, "everything as one JSON object, on standard output", NULL);
    const char *job = NULL, *name = NULL;
    for (size_t j = 0; (job = cli_job_at(command, j)); j++) {
        for (size_t i = 0; (name = chd_describe_job_output(job, i, CHD_FIELD_NAME)); i++) {
            if (!cli_is(name, "json") && !cli_is(name, "summary") &&
                cli_is(cli_find_output(command, name).job, job)) {
                print_entry("--", name, "FILE", chd_describe_job_output(job, i, CHD_FIELD_HELP),
                            NULL);
            }
        }
    }
}

static void print_strategies(void) {
    puts("\nStrategies, and their settings for --set NAME=VALUE:");
    const char *strategy = NULL, *owner = NULL;
    for (size_t s = 0; (strategy = chd_describe_strategy(s, CHD_FIELD_NAME)); s++) {
        print_entry("", strategy, NULL, chd_describe_strategy(s, CHD_FIELD_HELP), NULL);
        for (size_t i = 0; (owner = chd_describe_setting(i, CHD_FIELD_GROUP)); i++) {
            if (strcmp(owner, strategy) == 0) {
                print_entry("  ", chd_describe_setting(i, CHD_FIELD_NAME), NULL,
                            chd_describe_setting(i, CHD_FIELD_HELP),
                            chd_describe_setting(i, CHD_FIELD_DEFAULT));
            }
        }
    }
}

static void print_commands(void) {
    puts("chordata learns undirected graphical models from data.\n\nUsage: chordata COMMAND "
         "[OPTIONS]\n\nCommands:");
    const char *command = NULL;
    for (size_t i = 0; (command = cli_command_at(i)); i++) {
        print_entry("", command,
                    cli_job_on(command, "data") ? "DATA"
                                                : cli_command_field(command, CHD_FIELD_ARGUMENT),
                    cli_command_field(command, CHD_FIELD_HELP), NULL);
    }
    puts("\n'chordata COMMAND --help' lists its options; --version prints the version.");
}

void cli_print_help(const char *command) {
    if (!command) {
        print_commands();
        return;
    }
    const char *help = cli_command_field(command, CHD_FIELD_HELP);
    printf("Usage: chordata %s %s [OPTIONS]\n\n%c%s.\n", command,
           cli_command_field(command, CHD_FIELD_ARGUMENT), toupper((unsigned char)help[0]),
           help + 1);
    if (cli_job_on(command, "model")) {
        puts("MODEL is a file that --model wrote.");
    }
    if (cli_job_on(command, "data") || cli_job_on(command, "model and rows")) {
        puts("DATA is a file such as CSV, perhaps gzipped; - is standard input.");
    }
    printf("\n  chordata %s %s\n", command, cli_command_field(command, CHD_FIELD_EXAMPLE));
    print_options(command);
    print_outputs(command);
    if (cli_find_option(command, "strategy").job) {
        print_strategies();
    }
}
