#include "engine/cli/help.h"

#include <ctype.h>
#include <string.h>

#include "engine/cli/terminal.h"

enum {
    HELP_COLUMN = 26,
    HELP_WIDTH = 80,
    ENTRY_SIZE = 512
};

/* An option that means something else to these commands than it does to `learn`. The help states
 * any default. */
typedef struct rewording {
    const char *commands, *option, *argument, *help;
} rewording;

static const rewording rewordings[] = {
    {"sample regress cluster", "missing", "drop|level",
     "drop the rows with gaps, or make a gap a level of its discrete column (default: drop)"},
    {"sample regress", "top", "K", "report the K best, with their shares (default: 10)"},
    {"regress", "covariates", "A,B", "columns that every subset holds, numbers or factors"},
    {"regress", "score", "ebec|bec|bic|ebic|aic", "what to maximise (default: ebec)"},
    {"regress", "chains", "N", "how many chains, past 20 candidates (default: 4)"},
    {"regress", "steps", "N", "the budget past 20 candidates, in proposals over all chains"},
    {"cluster", "cost", "hq|aic|bic|NUMBER",
     "the cost per parameter; more gives fewer groups (default: log log n, or more if the rows are "
     "few)"},
    {"cluster", "chains", "N", "how many independent searches (default: 4)"},
    {"cluster", "steps", "N",
     "the budget, in comparisons of a row with a group (default: until no chain improves)"},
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

static void print_option(const cli_command *command, size_t option) {
    const char *name = chd_describe_option(option, CHD_FIELD_NAME);
    for (size_t i = 0; i < sizeof rewordings / sizeof rewordings[0]; i++) {
        const rewording *own = &rewordings[i];
        if (strcmp(own->option, name) == 0 && cli_is_listed(own->commands, command->name)) {
            print_entry("--", name, own->argument, own->help, NULL);
            return;
        }
    }
    print_entry("--", name, chd_describe_option(option, CHD_FIELD_ARGUMENT),
                chd_describe_option(option, CHD_FIELD_HELP),
                chd_describe_option(option, CHD_FIELD_DEFAULT));
}

static void print_options(const cli_command *command) {
    const char *group = NULL, *previous = "";
    for (size_t i = 0; (group = chd_describe_option(i, CHD_FIELD_GROUP)); i++) {
        if (!cli_takes_option(command, i)) {
            continue;
        }
        if (strcmp(group, previous) != 0) {
            printf("\n%c%s:\n", toupper((unsigned char)group[0]), group + 1);
            previous = group;
        }
        print_option(command, i);
    }
}

static void print_outputs(const cli_command *command) {
    puts("\nOutputs (the FILE - is standard output):");
    print_entry("--", "json", NULL, "everything as one JSON object, on standard output", NULL);
    const cli_output *output = NULL;
    for (size_t i = 0; (output = cli_output_at(i)); i++) {
        if (cli_is_listed(command->outputs, output->name)) {
            print_entry("--", output->name, "FILE", output->help, NULL);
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
    puts("chordata learns decomposable graphical models from data.\n\n"
         "Usage: chordata COMMAND [OPTIONS]\n\nCommands:");
    const cli_command *command = NULL;
    for (size_t i = 0; (command = cli_command_at(i)); i++) {
        print_entry("", command->name, command->job_on_data ? "DATA" : command->operands,
                    command->help, NULL);
    }
    puts("\n'chordata COMMAND --help' lists its options; --version prints the version.");
}

void cli_print_help(const cli_command *command) {
    if (!command) {
        print_commands();
        return;
    }
    printf("Usage: chordata %s %s%s[OPTIONS]\n\n%c%s.\n", command->name, command->operands,
           *command->operands ? " " : "", toupper((unsigned char)command->help[0]),
           command->help + 1);
    if (command->job_on_model) {
        puts("MODEL is a file that --model wrote.");
    }
    if (command->job_on_data || command->job_on_rows) {
        puts("DATA is a file such as CSV, perhaps gzipped; - is standard input.");
    }
    printf("\n  chordata %s %s\n", command->name, command->example);
    print_options(command);
    print_outputs(command);
    if (cli_is_listed(command->option_groups, "search")) {
        print_strategies();
    }
}
