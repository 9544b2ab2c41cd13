#include "engine/cli/request.h"

#include <stdlib.h>
#include <string.h>

#include "engine/cli/spelling.h"
#include "engine/cli/terminal.h"

#define BAD_USAGE(...) (cli_tell("error", __VA_ARGS__), CLI_BAD_USAGE)

cli_exit cli_report(const chd_context *context, chd_status status) {
    if (status == CHD_OK) {
        return CLI_SUCCESS;
    }
    cli_tell("error", "%s", chd_message(context));
    return status == CHD_ERROR_OPTION ? CLI_BAD_USAGE : CLI_FAILURE;
}

static bool is_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static const cli_flag *find_flag(const cli_flag *flags, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(flags[i].name, name) == 0) {
            return &flags[i];
        }
    }
    return NULL;
}

static cli_exit find_command(const char *word, const cli_command **command) {
    cli_guess guess = {.typed = word};
    for (size_t i = 0; (*command = cli_command_at(i)); i++) {
        if (strcmp((*command)->name, word) == 0) {
            return CLI_SUCCESS;
        }
        cli_guess_offer(&guess, (*command)->name);
    }
    if (guess.best) {
        return BAD_USAGE("there is no command '%s'; did you mean '%s'?", word, guess.best);
    }
    return BAD_USAGE("there is no command '%s'; the command comes first, as in 'chordata learn "
                     "DATA', and 'chordata --help' lists them",
                     word);
}

typedef struct known_flag {
    cli_flag flag;
    bool is_output, repeats;
    const char *argument; /* NULL for a switch */
} known_flag;

/* Looks for guess->typed among the command's flags, and offers the others to the guess. */
static bool look_up(const cli_command *command, cli_guess *guess, known_flag *known) {
    const char *name = NULL;
    for (size_t i = 0; (name = chd_describe_option(i, CHD_FIELD_NAME)); i++) {
        if (cli_takes_option(command, i) && strcmp(name, guess->typed) == 0) {
            *known = (known_flag){.flag = {name, "true", i},
                                  .repeats = chd_describe_option(i, CHD_FIELD_REPEATS) != NULL,
                                  .argument = chd_describe_option(i, CHD_FIELD_ARGUMENT)};
            return true;
        }
        if (cli_takes_option(command, i)) {
            cli_guess_offer(guess, name);
        }
    }
    const cli_output *output = NULL;
    for (size_t i = 0; (output = cli_output_at(i)); i++) {
        if (!cli_is_listed(command->outputs, output->name)) {
            continue;
        }
        if (strcmp(output->name, guess->typed) == 0) {
            *known = (known_flag){.flag.name = output->name, .is_output = true, .argument = "FILE"};
            return true;
        }
        cli_guess_offer(guess, output->name);
    }
    cli_guess_offer(guess, "json");
    cli_guess_offer(guess, "help");
    *known = (known_flag){.flag = {.name = "json", .value = "-"}, .is_output = true};
    return strcmp(guess->typed, "json") == 0;
}

static cli_exit identify(const cli_command *command, const char *word, known_flag *known) {
    char name[64];
    size_t dashes = strspn(word, "-"), length = strcspn(word, "=");
    snprintf(name, sizeof name, "%.*s", (int)(length - dashes), word + dashes);
    cli_guess guess = {.typed = name};
    if (look_up(command, &guess, known)) {
        return dashes == 2 ? CLI_SUCCESS : BAD_USAGE("write --%s, with two dashes", name);
    }
    const cli_command *other = NULL;
    for (size_t i = 0; (other = cli_command_at(i)); i++) {
        if (look_up(other, &(cli_guess){.typed = name}, known)) {
            return BAD_USAGE("--%s does not apply to '%s'; it is an option of '%s'", name,
                             command->name, other->name);
        }
    }
    if (guess.best) {
        return BAD_USAGE("there is no option %.*s; did you mean --%s?", (int)length, word,
                         guess.best);
    }
    return BAD_USAGE("there is no option %.*s; 'chordata %s --help' lists them", (int)length, word,
                     command->name);
}

/* Takes the flag at **words, and leaves *words at the last word it used. */
static cli_exit take_flag(chd_context *context, cli_request *request, char ***words) {
    const char *word = **words, *equals = strchr(word, '='), *next = (*words)[1];
    known_flag known;
    cli_exit verdict = identify(request->command, word, &known);
    if (verdict) {
        return verdict;
    }
    cli_flag flag = known.flag;
    if (!known.argument && equals) {
        return BAD_USAGE("--%s takes no value", flag.name);
    }
    if (known.argument && !equals && (!next || strncmp(next, "--", 2) == 0)) {
        return BAD_USAGE("--%s needs a value, as in --%s %s", flag.name, flag.name, known.argument);
    }
    if (known.argument) {
        flag.value = equals ? equals + 1 : *++*words;
    }
    if (known.is_output && strcmp(flag.value, "/dev/stdout") == 0) {
        flag.value = "-";
    }
    cli_flag *flags = known.is_output ? request->outputs : request->options;
    size_t *count = known.is_output ? &request->output_count : &request->option_count;
    const cli_flag *earlier = known.repeats ? NULL : find_flag(flags, *count, flag.name);
    if (earlier && strcmp(earlier->value, flag.value) != 0) {
        return BAD_USAGE("--%s is given twice, as '%s' and as '%s'; keep one", flag.name,
                         earlier->value, flag.value);
    }
    if (!earlier) {
        flags[(*count)++] = flag;
    }
    return cli_report(context, known.is_output ? CHD_OK : chd_set(context, flag.name, flag.value));
}

static cli_exit take_operand(cli_request *request, const char *word) {
    const char *command = request->command->name;
    if (request->command->job_on_model && !request->model_path) {
        request->model_path = word;
        return CLI_SUCCESS;
    }
    if (!request->command->job_on_data && !request->command->job_on_rows) {
        return BAD_USAGE("'%s' reads no data, but was given '%s'; see 'chordata %s --help'",
                         command, word, command);
    }
    if (request->data_path) {
        return BAD_USAGE("'%s' reads one data file, but was given '%s' and '%s'; put quotes round "
                         "a value with spaces in it%s",
                         command, request->data_path, word,
                         find_flag(request->outputs, request->output_count, "json")
                             ? ", and note that --json takes no file: use --json > FILE"
                             : "");
    }
    request->data_path = word;
    return CLI_SUCCESS;
}

/* An option that shapes certain outputs does not apply without one of them. */
static cli_exit check_applies(const cli_request *request, const cli_flag *option) {
    const char *group = chd_describe_option(option->option, CHD_FIELD_GROUP);
    const cli_output *output = NULL, *first = NULL;
    for (size_t i = 0; (output = cli_output_at(i)); i++) {
        if (cli_is_listed(output->shaped_by, group) ||
            cli_is_listed(output->shaped_by, option->name)) {
            if (find_flag(request->outputs, request->output_count, output->name)) {
                return CLI_SUCCESS;
            }
            first = first ? first : output;
        }
    }
    return first ? BAD_USAGE("--%s shapes an output that was not asked for; add one, such as "
                             "--%s FILE",
                             option->name, first->name)
                 : CLI_SUCCESS;
}

static cli_exit check_operands(const cli_request *request) {
    const cli_command *command = request->command;
    if (command->job_on_data && !request->data_path) {
        return BAD_USAGE("name the data file, as in: chordata %s %s", command->name,
                         command->example);
    }
    if (command->job_on_rows && !request->model_path) {
        return BAD_USAGE("name the model file, as in: chordata %s %s", command->name,
                         command->example);
    }
    if (request->model_path && request->data_path && strcmp(request->model_path, "-") == 0 &&
        strcmp(request->data_path, "-") == 0) {
        return BAD_USAGE("the model and the data cannot both come from standard input");
    }
    if (request->model_path && find_flag(request->outputs, request->output_count, "edges")) {
        return BAD_USAGE("--edges does not apply to a saved model; 'learn' writes its edges");
    }
    for (size_t i = 0; command->job_on_model && !request->data_path && i < request->option_count;
         i++) {
        const cli_flag *option = &request->options[i];
        const char *group = chd_describe_option(option->option, CHD_FIELD_GROUP);
        if (cli_is_listed(request->model_path ? "file" : "predictive score", group)) {
            return BAD_USAGE("--%s does not apply without a %s file", option->name,
                             request->model_path ? "data" : "model");
        }
    }
    return CLI_SUCCESS;
}

static void add_default_output(cli_request *request) {
    const char *name = request->command->default_output;
    for (size_t i = 0; i < request->output_count; i++) {
        if (strcmp(request->outputs[i].value, "-") == 0) {
            return;
        }
    }
    bool has_its_file = find_flag(request->outputs, request->output_count, name);
    request->outputs[request->output_count++] =
        (cli_flag){.name = has_its_file ? "summary" : name, .value = "-"};
}

static cli_exit parse_arguments(chd_context *context, char **words, cli_request *request) {
    for (char **word = words; *word && strcmp(*word, "--") != 0; word++) {
        request->wants_help |= is_help(*word);
        request->wants_version |= strcmp(*word, "--version") == 0;
    }
    if (request->wants_help || request->wants_version) {
        return CLI_SUCCESS;
    }
    cli_exit verdict = CLI_SUCCESS;
    for (bool flags_ended = false; !verdict && *words; words++) {
        if (flags_ended || (*words)[0] != '-' || strcmp(*words, "-") == 0) {
            verdict = take_operand(request, *words);
        } else if (strcmp(*words, "--") == 0) {
            flags_ended = true;
        } else {
            verdict = take_flag(context, request, &words);
        }
    }
    verdict = verdict ? verdict : check_operands(request);
    for (size_t i = 0; !verdict && i < request->option_count; i++) {
        verdict = check_applies(request, &request->options[i]);
    }
    add_default_output(request);
    return verdict;
}

cli_exit cli_request_parse(chd_context *context, int argc, char **argv, cli_request *request) {
    *request = (cli_request){0};
    if (argc < 2) {
        return BAD_USAGE("name a command, as in 'chordata learn DATA'; 'chordata --help' lists "
                         "them");
    }
    if (strcmp(argv[1], "--version") == 0) {
        request->wants_version = true;
        return CLI_SUCCESS;
    }
    if (is_help(argv[1]) || strcmp(argv[1], "help") == 0) {
        request->wants_help = true;
        return argc > 2 ? find_command(argv[2], &request->command) : CLI_SUCCESS;
    }
    *request = (cli_request){.options = calloc((size_t)argc, sizeof(cli_flag)),
                             .outputs = calloc((size_t)argc, sizeof(cli_flag))};
    if (!request->options || !request->outputs) {
        cli_tell("error", "out of memory");
        return CLI_FAILURE;
    }
    cli_exit verdict = find_command(argv[1], &request->command);
    return verdict ? verdict : parse_arguments(context, argv + 2, request);
}

void cli_request_clear(cli_request *request) {
    free(request->options);
    free(request->outputs);
    *request = (cli_request){0};
}
